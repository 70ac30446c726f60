package dev.kindling.site.results;

import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Turns a file's bytes into a run, or says what is wrong with them. */
final class RunParser {
  private static final int FORMAT = 1;

  // Far outside any real sample, and narrow enough that no ratio or axis overflows a double.
  private static final double SMALLEST_SAMPLE = 1e-30;
  private static final double LARGEST_SAMPLE = 1e30;

  private static final JsonMapper JSON =
      JsonMapper.builder().enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION).build();
  private static final Schema SCHEMA =
      SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
          .getSchema(RunParser.class.getResourceAsStream("/schema.json"));

  static final class BadFile extends Exception {
    private static final long serialVersionUID = 1;

    BadFile(String reason) {
      super(reason);
    }

    String reason() {
      return String.valueOf(getMessage());
    }
  }

  private RunParser() {}

  static Run parse(String id, byte[] bytes) throws BadFile {
    ObjectNode tree = tree(bytes);
    // Before the schema, whose complaints about a later format would mislead.
    JsonNode format = tree.path("format");
    if (format.isNumber() && format.doubleValue() > FORMAT) {
      throw new BadFile(
          "it has format %s, and this site reads format %s: update Kindling"
              .formatted(format, FORMAT));
    }
    var errors = SCHEMA.validate(tree);
    if (!errors.isEmpty()) {
      String place = errors.getFirst().getInstanceLocation().toString();
      throw new BadFile((place.isEmpty() ? "" : place + ": ") + errors.getFirst().getMessage());
    }
    Run run;
    try {
      run = JSON.treeToValue(tree.put("id", id).without("format"), Run.class);
    } catch (JacksonException e) {
      throw new BadFile(e.getOriginalMessage());
    }
    // The suite's name becomes a file's, and the schema's pattern sets no length.
    if (!run.suite().matches("[a-z0-9-]{1,100}")) {
      throw new BadFile("/suite: must be at most 100 letters, digits and hyphens");
    }
    checkCases(run.measurements());
    return run;
  }

  private static ObjectNode tree(byte[] bytes) throws BadFile {
    try {
      if (JSON.readTree(bytes) instanceof ObjectNode object) {
        return object;
      }
      throw new BadFile("it holds no JSON object");
    } catch (JacksonException e) {
      String line = e.getLocation() == null ? "" : " at line " + e.getLocation().getLineNr();
      throw new BadFile("it is not valid JSON" + line + ": " + e.getOriginalMessage());
    }
  }

  /** The rules that a JSON Schema cannot state. */
  private static void checkCases(List<Measurement> measurements) throws BadFile {
    record Key(Measurement.Case measuredCase, String variant) {}
    var variants = new HashSet<Key>();
    var units = new HashMap<Measurement.Case, Unit>();
    for (Measurement m : measurements) {
      if (!variants.add(new Key(m.measuredCase(), m.variant()))) {
        throw bad(m, "appears twice");
      }
      if (units.computeIfAbsent(m.measuredCase(), _ -> m.unit()) != m.unit()) {
        throw bad(m, "has another unit than the other variants");
      }
      if (!m.samples().stream().allMatch(RunParser::inRange)) {
        throw bad(m, "has a sample out of range");
      }
    }
    for (Measurement m : measurements) {
      if (m.baseline() != null && !variants.contains(new Key(m.measuredCase(), m.baseline()))) {
        throw bad(m, "names the baseline '" + m.baseline() + "', which was not measured");
      }
      if ((m.target() != null && !inRange(m.target()))
          || (m.limit() != null && !inRange(m.limit()))) {
        throw bad(m, "has a target out of range");
      }
    }
  }

  private static boolean inRange(double number) {
    return number == 0 || (number >= SMALLEST_SAMPLE && number <= LARGEST_SAMPLE);
  }

  private static BadFile bad(Measurement m, String what) {
    return new BadFile(
        "variant '%s' of '%s' %s %s".formatted(m.variant(), m.benchmark(), m.parameters(), what));
  }
}
