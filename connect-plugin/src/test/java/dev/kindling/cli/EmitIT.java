package dev.kindling.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class EmitIT {
  @TempDir Path scratch;

  @Test
  void printsJsonAndWritesClassesThatJavapOpens() throws Exception {
    Path out = scratch.resolve("new/folder");
    String[] args = {
      "emit", "--json", "--out", out.toString(), "date_add(d, 7)", "soundex(string(i))", "-i * 30"
    };
    try (Launch run = Launch.of(scratch, args)) {
      JsonNode json = new ObjectMapper().readTree(run.output());
      assertThat(run.errors()).isEmpty();
      assertThat(json.fieldNames())
          .toIterable()
          .containsExactly("shape", "hash", "slots", "methods", "declined");
      assertThat(json.get("slots")).map(JsonNode::asText).containsExactly("7", "30");
      assertThat(json.findValuesAsText("expression")).containsExactly("soundex(string(i))");
      assertThat(json.at("/declined/0/reason").asText()).isNotBlank();
      assertThat(json.get("methods"))
          .isNotEmpty()
          .allSatisfy(method -> assertThat(method.get("bytes").asInt()).isBetween(1, 8000));
      assertThat(javap(out))
          .contains("jdk/incubator/vector")
          .contains(json.get("methods").findValuesAsText("name"));
    }
  }

  @Test
  void refusesAMisspeltOptionInOneLine() throws Exception {
    try (Launch run = Launch.of(scratch, "emit", "--jsno", "year(d)")) {
      assertThat(run.refusal()).contains("Unknown option", "--jsno");
    }
  }

  private static String javap(Path folder) throws Exception {
    List<String> args = new ArrayList<>(List.of("-c", "-p"));
    try (Stream<Path> files = Files.list(folder)) {
      files.forEach(file -> args.add(file.toString()));
    }
    StringWriter text = new StringWriter();
    PrintWriter writer = new PrintWriter(text, true);
    ToolProvider javap = ToolProvider.findFirst("javap").orElseThrow();
    assertThat(javap.run(writer, writer, args.toArray(String[]::new))).isZero();
    return text.toString();
  }
}
