package dev.kindling.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.expression.translate.Translation;
import dev.kindling.expression.translate.Translator;
import dev.kindling.testing.DocsTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

/** Makes the tables of docs/functions.md by asking the translator about each form and type. */
final class FunctionsPageTest {
  /** Each stands for its group, if all of them are taken. */
  private static final Map<String, List<String>> TYPES = new LinkedHashMap<>();

  static {
    TYPES.put("boolean", List.of("boolean"));
    TYPES.put("tinyint", List.of("tinyint"));
    TYPES.put("smallint", List.of("smallint"));
    TYPES.put("int", List.of("int"));
    TYPES.put("bigint", List.of("bigint"));
    TYPES.put("float", List.of("float"));
    TYPES.put("double", List.of("double"));
    TYPES.put("decimal", List.of("decimal(12, 2)", "decimal(38, 6)"));
    TYPES.put("date", List.of("date"));
    TYPES.put("timestamp", List.of("timestamp"));
    TYPES.put("timestamp_ntz", List.of("timestamp_ntz"));
    TYPES.put("time", List.of("time"));
    TYPES.put("year-month", List.of("interval year to month"));
    TYPES.put("day-time", List.of("interval day to second"));
    TYPES.put("string", List.of("string"));
  }

  @Test
  void thePageListsWhatTheTranslatorTakes() throws IOException {
    List<String> forms = Files.readAllLines(Path.of("src/test/resources/forms.txt"));
    Map<String, List<String>> taken = new LinkedHashMap<>();
    forms.forEach(form -> taken.put(form, new ArrayList<>()));
    TYPES.forEach(
        (name, types) -> {
          var tests = types.stream().map(FunctionsPageTest::takenFor).toList();
          forms.stream()
              .filter(form -> tests.stream().allMatch(test -> test.test(form)))
              .forEach(form -> taken.get(form).add(name));
        });
    assertThat(taken).allSatisfy((form, types) -> assertThat(types).as(form).isNotEmpty());

    Map<String, List<String>> byTypes = new LinkedHashMap<>();
    taken.forEach(
        (form, types) ->
            byTypes
                .computeIfAbsent(describe(types), _ -> new ArrayList<>())
                .add("`" + form.replace("|", "\\|") + "`"));
    StringBuilder table = new StringBuilder("| forms | types of `x` and `y` |\n|---|---|\n");
    byTypes.forEach(
        (types, same) -> table.append("| %s | %s |\n".formatted(String.join(", ", same), types)));
    DocsTable.assertCurrent("functions.md", table.toString());
  }

  private static Predicate<String> takenFor(String type) {
    String schema =
        "x %s, y %s, i int, ym interval year to month, dt interval day to second"
            .formatted(type, type);
    return form -> {
      try {
        Projection projection = Projection.of(schema, List.of(form));
        return !(new Translator(projection.columns()).translate(projection.outputs().getFirst())
            instanceof Translation.Declined);
      } catch (IllegalArgumentException _) {
        return false;
      }
    };
  }

  private static String describe(List<String> types) {
    return types.size() == TYPES.size()
        ? "all"
        : String.join(", ", types)
            .replace("tinyint, smallint, int, bigint", "integers")
            .replace("integers, float, double, decimal", "numbers")
            .replace("timestamp, timestamp_ntz", "timestamps")
            .replace("year-month, day-time", "intervals");
  }
}
