package dev.kindling.operator.generate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.testing.Comparison;
import dev.kindling.testing.Outcome;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Generators against Spark, in its order. */
class GenerateTest {
  private static final String COLUMNS =
      "b, y, h, i, l, f, x, p, w, d, s, binary(s), NULL, array(s, c), struct(i, s), map(id, w), make_interval(k)";

  /** Null, empty, or up to three of something. */
  private static final String SOME =
      "if(id % 5 = 4, NULL, slice(array(#, NULL, #), 1, int(id % 5)))";

  private final Comparison comparison = new Comparison();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "b",
        "y",
        "h",
        "i",
        "f",
        "x",
        "p",
        "w",
        "s",
        "NULL",
        "array(s, NULL)",
        "map(id, s)"
      })
  void elementsOfEveryTypeAreSparks(String element) {
    assertSame(
        "SELECT id, posexplode_outer("
            + SOME.replace("#", element)
            + ") FROM edge WHERE id % 7 = 0");
  }

  @ParameterizedTest
  @ValueSource(strings = {"explode", "explode_outer", "posexplode", "posexplode_outer"})
  void arraysAndMapsGiveSparksRows(String generator) {
    for (String collection :
        List.of(
            SOME.replace("#", "l"),
            "CASE id % 4 WHEN 0 THEN map(id, s, -1, NULL) WHEN 1 THEN map() WHEN 2 THEN map(7, c) END",
            "array(s, NULL, c)")) {
      assertSame(
          "SELECT s, w, %s(%s) FROM edge WHERE id %% 3 = 0".formatted(generator, collection));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"inline", "inline_outer"})
  void aStructsFieldsBecomeColumns(String generator) {
    String structs = SOME.replace("#", "struct(" + COLUMNS + ")");
    assertSame("SELECT %s(%s) FROM edge WHERE id %% 7 = 0".formatted(generator, structs));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id, stack(3, i, s, NULL, c, k) FROM edge WHERE id < 900",
        "SELECT id, json_tuple(if(b, to_json(struct(i, s, c AS A)), s), 'i', c, 's', 'i') FROM edge WHERE id % 5 = 0",
        "SELECT id, explode(sequence(0, id * 1500)) FROM edge WHERE id < 4",
        "SELECT count(*) FROM edge LATERAL VIEW explode(sequence(0, k)) AS v",
        "SELECT id, a, v FROM edge LATERAL VIEW explode(array(sequence(0, k), NULL)) AS a LATERAL VIEW OUTER explode(a) AS v WHERE id < 99",
        "SELECT explode(sequence(0, 9 div (id - 700))) FROM range(0, 2000, 1, 1) LIMIT 5",
        "SELECT explode(array(k <> 0 AND 1 / k > 0, k <> 0 AND 1 / k > 1)) FROM edge"
      })
  void rowsComeInSparksOrder(String sql) {
    assertThat(assertSame(sql).error()).isNull();
  }

  /** The last is in a column that is only repeated, of a row with no element. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT explode(sequence(0, 9 div k)) FROM edge",
        "SELECT stack(2, 1 / k, 0D) FROM edge",
        "SELECT q, explode(array_repeat(k, k)) FROM (SELECT 1 / k AS q, k FROM edge)"
      })
  void errorsAreSparks(String sql) {
    assertThat(assertSame(sql).error()).isNotNull();
  }

  @Test
  void anotherGeneratorSaysWhyItStays() {
    comparison.assertDeclined(
        "no kernel for variant_explode",
        "SELECT pos FROM edge, LATERAL variant_explode(to_variant_object(array(s)))");
  }

  private Outcome assertSame(String sql) {
    return comparison.assertSame("KindlingGenerate", sql);
  }
}
