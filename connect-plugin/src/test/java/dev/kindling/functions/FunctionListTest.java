package dev.kindling.functions;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.operator.aggregate.SparksAggregates;
import dev.kindling.plan.PlanReport;
import dev.kindling.spark.Catalyst;
import dev.kindling.testing.DocsTable;
import dev.kindling.testing.Edge;
import dev.kindling.testing.Outcome;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.JsonTuple;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.GenerateExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.window.WindowExec;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Plans and runs Spark's own examples of every function. They make docs/function-list.md. */
class FunctionListTest {
  /** One in so many is run. {@code -Dkindling.conformance=all} runs them all. */
  private static final int STRIDE =
      "all".equals(System.getProperty("kindling.conformance")) ? 1 : 8;

  private static final String[] SETTINGS = {
    "spark.sql.adaptive.enabled=false",
    "spark.kindling.tier=primitives",
    "spark.sql.optimizer.excludedRules=org.apache.spark.sql.catalyst.optimizer.ConvertToLocalRelation"
  };

  private static final Map<String, List<Example>> EXAMPLES = new LinkedHashMap<>();

  private enum Way {
    KERNEL("kernel"),
    ROUTINE("Spark's routine, in columns"),
    DECLINED("declined"),
    CONSTANT("a constant of the query");

    final String text;

    Way(String text) {
      this.text = text;
    }
  }

  @BeforeAll
  static void readExamples() {
    SparkSession session = Edge.session(Edge.Source.PARQUET, SETTINGS);
    Example.functions().forEach(name -> EXAMPLES.put(name, Example.of(session, name)));
  }

  @Test
  void thePageSaysHowEachFunctionRuns() throws IOException {
    SparkSession session = Edge.session(Edge.Source.PARQUET, SETTINGS);
    StringBuilder table = new StringBuilder("| function | runs as |\n|---|---|\n");
    EXAMPLES.forEach(
        (name, examples) -> {
          Set<Way> ways = EnumSet.noneOf(Way.class);
          examples.forEach(example -> way(session, example).ifPresent(ways::add));
          if (ways.size() > 1) {
            ways.remove(Way.CONSTANT);
          }
          table.append(
              "| `%s` | %s |\n"
                  .formatted(
                      name.replace("|", "\\|"),
                      ways.isEmpty()
                          ? "not tried"
                          : ways.stream()
                              .map(way -> way.text)
                              .collect(joining("; for some arguments: "))));
        });
    DocsTable.assertCurrent("function-list.md", table.toString());
    assertThat(table.toString().lines())
        .filteredOn(line -> line.contains("not tried"))
        .hasSizeLessThan(10);
  }

  @Test
  void theExamplesGiveSparksAnswers() {
    SparkSession on = Edge.session(Edge.Source.PARQUET, SETTINGS);
    SparkSession off = Edge.stock(SETTINGS);
    List<Example> all = EXAMPLES.values().stream().flatMap(List::stream).toList();
    List<String> differences = new ArrayList<>();
    int onKindling = 0;
    for (int i = 0; i < all.size(); i += STRIDE) {
      String sql = all.get(i).sql();
      if (way(on, all.get(i)).filter(way -> way == Way.KERNEL || way == Way.ROUTINE).isEmpty()) {
        continue;
      }
      onKindling++;
      Outcome expected = Outcome.of(off, sql);
      Outcome.of(on, sql)
          .differenceFrom(expected)
          // Encryption draws a new salt each time.
          .filter(_ -> Outcome.of(off, sql).equals(expected))
          .ifPresent(difference -> differences.add(sql + ": " + difference));
    }
    assertThat(differences).isEmpty();
    assertThat(onKindling).isGreaterThan(all.size() / STRIDE * 3 / 4);
  }

  /** Empty for an example that fails before it reads a row. */
  private static Optional<Way> way(SparkSession session, Example example) {
    SparkSession.setActiveSession(session);
    SparkPlan plan;
    LogicalPlan optimized;
    try {
      QueryExecution query = session.sql(example.sql()).queryExecution();
      optimized = query.optimizedPlan();
      plan = query.executedPlan();
    } catch (Exception _) {
      return Optional.empty();
    }
    if (PlanReport.of(plan).reasons().contains("a pattern in it is not valid")) {
      return Optional.empty();
    }
    if (optimized.children().size() == 1
        && optimized
            .expressions()
            .forall(each -> each instanceof Alias alias && alias.child() instanceof Literal)) {
      return Optional.of(Way.CONSTANT);
    }
    if (plan.exists(
        node ->
            node instanceof BaseAggregateExec
                || node instanceof WindowExec
                || node instanceof GenerateExec
                || (node instanceof ProjectExec project
                    && !project.expressions().forall(Catalyst::isColumnOrConstant)))) {
      return Optional.of(Way.DECLINED);
    }
    boolean callsSpark =
        PlanReport.of(plan).entries().stream()
                .anyMatch(
                    entry -> entry.operator().startsWith("Kindling") && entry.reason() != null)
            || optimized.exists(
                node ->
                    node.expressions()
                        .exists(
                            root ->
                                root.exists(
                                    call ->
                                        SparksAggregates.include(call)
                                            || call instanceof JsonTuple)));
    return Optional.of(callsSpark ? Way.ROUTINE : Way.KERNEL);
  }
}
