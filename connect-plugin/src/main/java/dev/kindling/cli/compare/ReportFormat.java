package dev.kindling.cli.compare;

import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.kindling.cli.compare.QueryReport.Timing;
import dev.kindling.status.RootReasons;
import java.io.IOException;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The report, for people and for scripts. */
final class ReportFormat {
  private ReportFormat() {}

  static String table(List<QueryReport> reports) {
    int width = reports.stream().mapToInt(report -> report.name().length()).reduce(5, Math::max);
    String line = "%-" + width + "s %9s %9s %9s %12s   %s\n";
    StringBuilder text = new StringBuilder();
    text.append(line.formatted("query", "off ms", "on ms", "speed-up", "on Kindling", "answer"));
    for (QueryReport report : reports) {
      Timing timing = report.timing();
      text.append(row(line, report.name(), timing, label(report.verdict().kind())));
      if (!report.verdict().note().isEmpty()) {
        text.append("    ").append(printable(report.verdict().note())).append('\n');
      }
      if (timing != null) {
        RootReasons.of(timing.coverage().reasons())
            .forEach(
                reason -> text.append("    in Spark: ").append(printable(reason)).append('\n'));
      }
    }
    return text + row(line, "total", total(reports), tally(reports));
  }

  static String json(List<QueryReport> reports) throws IOException {
    ObjectMapper mapper = new ObjectMapper();
    ArrayNode list = mapper.createArrayNode();
    for (QueryReport report : reports) {
      Timing timing = report.timing();
      ObjectNode query = list.addObject();
      query.put("name", report.name());
      query.put("same", report.verdict().same());
      query.put("off_ms", timing == null ? null : tenths(timing.offMillis()));
      query.put("on_ms", timing == null ? null : tenths(timing.onMillis()));
      ServerStatus.Coverage coverage =
          timing == null ? ServerStatus.Coverage.NONE : timing.coverage();
      coverage.reasons().forEach(query.putArray("reasons")::add);
      query.put("operators", coverage.operators());
      query.put("operators_kindling", coverage.onKindling());
      query.put("answer", label(report.verdict().kind()));
      query.put("note", report.verdict().note());
    }
    // In ASCII, the text is the same whatever the terminal's encoding.
    return mapper
            .writerWithDefaultPrettyPrinter()
            .with(JsonWriteFeature.ESCAPE_NON_ASCII)
            .writeValueAsString(list)
        + "\n";
  }

  private static String row(String line, String name, @Nullable Timing timing, String answer) {
    if (timing == null) {
      return line.formatted(name, "", "", "", "", answer);
    }
    return line.formatted(
        name,
        String.format(Locale.ROOT, "%,.0f", timing.offMillis()),
        String.format(Locale.ROOT, "%,.0f", timing.onMillis()),
        String.format(Locale.ROOT, "%.1fx", timing.offMillis() / timing.onMillis()),
        timing.coverage().onKindling() + " of " + timing.coverage().operators(),
        answer);
  }

  private static @Nullable Timing total(List<QueryReport> reports) {
    return reports.stream()
        .map(QueryReport::timing)
        .filter(Objects::nonNull)
        .reduce(Timing::plus)
        .orElse(null);
  }

  private static String tally(List<QueryReport> reports) {
    Map<QueryVerdict.Kind, Integer> counts = new EnumMap<>(QueryVerdict.Kind.class);
    reports.forEach(report -> counts.merge(report.verdict().kind(), 1, Integer::sum));
    return counts.entrySet().stream()
        .map(count -> count.getValue() + " " + label(count.getKey()))
        .collect(Collectors.joining(", "));
  }

  private static String label(QueryVerdict.Kind kind) {
    return kind.name().toLowerCase(Locale.ROOT);
  }

  /** A note may quote the user's data, whose control characters a terminal would obey. */
  private static String printable(String text) {
    return text.replaceAll("\\p{Cc}", " ");
  }

  private static Double tenths(double millis) {
    return Math.round(millis * 10) / 10.0;
  }
}
