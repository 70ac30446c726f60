package dev.kindling.site.analysis;

import static java.util.Comparator.comparing;

import dev.kindling.site.results.Measurement;
import dev.kindling.site.results.Run;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Cases of one run that belong together. Each of the run's matchups is in one workload.
 *
 * @param shortName its name without its size, to go before the name of one of its cases
 * @param total what stands for a whole workload; null for the cases that are part of none
 * @param usual false if it has other than Spark's default partitions, or another scale than 1
 */
public record Workload(
    String name,
    String shortName,
    Run run,
    @Nullable Matchup total,
    List<Matchup> cases,
    boolean usual) {

  private static final String PARTITIONS_FLAG = "spark.sql.shuffle.partitions=";
  private static final String DEFAULT_PARTITIONS = "200";

  /** The suites in which a case that is in no total is a whole workload itself. */
  private static final Set<String> WHOLE_CASES = Set.of("dashboards", "young-server");

  private static final Map<String, String> SUBJECTS =
      Map.of(
          "the 22", "TPC-H",
          "the 103", "TPC-DS",
          "reports", "Web shop's reports",
          "etl", "Web shop's ETL jobs",
          "visits", "Grouping and shuffling",
          "panels", "Dashboard's panels");

  /** The run's whole workloads, the usual ones first, and then its other cases. */
  public static List<Workload> of(Run run) {
    List<Matchup> all = Matchup.of(run);
    var rest = new ArrayList<>(all);
    var workloads = new ArrayList<Workload>();
    for (Matchup total : all) {
      Measurement measurement = total.kindling().measurement();
      if (Totals.isTotal(measurement)) {
        Predicate<Measurement> isPart = Totals.partOf(measurement);
        List<Matchup> parts =
            rest.stream().filter(it -> isPart.test(it.kindling().measurement())).toList();
        rest.removeAll(parts);
        rest.remove(total);
        workloads.add(ofTotal(run, total, parts));
      }
    }
    String suite = Suites.title(run);
    if (WHOLE_CASES.contains(run.suite())) {
      rest.forEach(
          it ->
              workloads.add(
                  new Workload(
                      suite + ": " + it.kindling().label(), suite, run, it, List.of(it), true)));
      rest.clear();
    }
    workloads.sort(comparing(workload -> !workload.usual));
    if (!rest.isEmpty()) {
      String name = workloads.isEmpty() ? suite : suite + ", other cases";
      workloads.add(new Workload(name, suite, run, null, List.copyOf(rest), true));
    }
    return workloads;
  }

  /** Its cases that the engine also ran, from Kindling's worst to its best. */
  public List<Reading> against(Engine engine) {
    return cases.stream()
        .flatMap(matchup -> matchup.against(engine).stream())
        .sorted(Reading.BY_RATIO)
        .toList();
  }

  /** What tells one of its cases from the others, such as "q9". */
  public String nameOf(Reading reading) {
    Map<String, String> parameters = reading.measurement().parameters();
    return total == null ? reading.label() : parameters.getOrDefault(Totals.QUERY, reading.label());
  }

  private static Workload ofTotal(Run run, Matchup total, List<Matchup> parts) {
    Measurement measurement = total.kindling().measurement();
    Map<String, String> parameters = measurement.parameters();
    String subject = Totals.subject(measurement);
    String title = SUBJECTS.getOrDefault(subject, run.suite() + ": " + subject);
    String name =
        "%s, %s of %s"
            .formatted(
                title,
                Totals.isSum(measurement) ? "sum" : "geometric mean",
                parameters.getOrDefault(Totals.PARTIAL, Integer.toString(parts.size())));
    String unusual = "";
    if (!parameters.getOrDefault("scale", "1").equals("1")) {
      unusual += ", scale " + parameters.get("scale");
    }
    String partitions = parameters.getOrDefault("partitions", serversPartitions(run));
    if (Totals.isSum(measurement) && !partitions.equals(DEFAULT_PARTITIONS)) {
      unusual += ", " + partitions + " partitions";
    }
    return new Workload(name + unusual, title + unusual, run, total, parts, unusual.isEmpty());
  }

  private static String serversPartitions(Run run) {
    return run.flags().stream()
        .filter(flag -> flag.startsWith(PARTITIONS_FLAG))
        .map(flag -> flag.substring(PARTITIONS_FLAG.length()))
        .findFirst()
        .orElse(DEFAULT_PARTITIONS);
  }
}
