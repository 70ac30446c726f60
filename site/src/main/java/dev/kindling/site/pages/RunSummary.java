package dev.kindling.site.pages;

import static dev.kindling.site.pages.Markdown.text;

import dev.kindling.site.analysis.Change;
import dev.kindling.site.analysis.Reading;
import dev.kindling.site.analysis.Verdict;
import dev.kindling.site.results.Results;
import dev.kindling.site.results.Run;
import java.util.ArrayList;
import java.util.List;

/** New runs against the earlier ones, in Markdown, for the summary of a workflow run. */
public final class RunSummary {
  private final List<String> lines = new ArrayList<>();

  private RunSummary() {}

  public static String of(Results fresh, Results earlier) {
    var summary = new RunSummary();
    if (fresh.runs().isEmpty()) {
      summary.paragraph("No suite finished, so there is nothing to compare.");
    }
    fresh
        .problems()
        .forEach(p -> summary.paragraph("Left out " + text(p.file() + ": " + p.cause())));
    fresh.runs().forEach(run -> summary.run(run, earlier.runs()));
    return String.join("\n", summary.lines);
  }

  private void run(Run run, List<Run> earlier) {
    paragraph("## " + text(run.suite() + " on " + run.setting()));
    Change.predecessor(run, earlier)
        .ifPresentOrElse(
            before -> changes(before, run),
            () -> paragraph("There is no earlier run on this kind of machine to compare with."));
    List<Reading> readings = Reading.of(run);
    if (!Words.goals(readings).isEmpty()) {
      paragraph(Words.goals(readings) + ".");
    }
    readings.stream()
        .filter(Reading::missesGoal)
        .forEach(
            r ->
                paragraph(
                    "- Missed: "
                        + text(
                            "%s is %s; the target is %s"
                                .formatted(Words.name(r), Words.outcome(r), r.goal()))));
  }

  private void changes(Run before, Run after) {
    // A baseline that moves says something about the runner, and nothing about the commit.
    List<Change> changes =
        Change.between(before, after).stream()
            .filter(change -> change.after().isKindling())
            .toList();
    List<Change> worse = changes.stream().filter(c -> c.verdict() == Verdict.WORSE).toList();
    List<Change> better = changes.stream().filter(c -> c.verdict() == Verdict.BETTER).toList();
    long unknown = changes.stream().filter(c -> c.verdict() == Verdict.UNKNOWN).count();
    String regressions = Words.count(worse.size(), "regression");
    paragraph(
        "%s and %s beyond noise, in %s of Kindling%s, since %s (%s)."
            .formatted(
                worse.isEmpty() ? regressions : "⚠️ **" + regressions + "**",
                Words.count(better.size(), "improvement"),
                Words.count(changes.size(), "measurement"),
                unknown == 0 ? "" : " (" + unknown + " with too few samples to judge)",
                before.when(),
                before.revision()));
    if (!worse.isEmpty() || !better.isEmpty()) {
      lines.addAll(List.of("| change | measurement | before | after |", "|---|---|--:|--:|"));
      worse.forEach(change -> row("**regression**", change));
      better.forEach(change -> row("improvement", change));
      lines.add("");
    }
  }

  private void row(String kind, Change change) {
    lines.add(
        "| %s | %s | %s | %s |"
            .formatted(
                kind,
                text(Words.name(change.after())),
                amount(change.before()),
                amount(change.after())));
  }

  private void paragraph(String markdown) {
    lines.addAll(List.of(markdown, ""));
  }

  private static String amount(Reading reading) {
    return Words.median(reading)
        + (reading.ratio() == null ? "" : " (" + Words.ratio(reading) + ")");
  }
}
