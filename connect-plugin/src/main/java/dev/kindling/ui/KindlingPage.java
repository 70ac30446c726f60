package dev.kindling.ui;

import static dev.kindling.ui.Html.cell;
import static dev.kindling.ui.Html.element;

import dev.kindling.spark.Scala;
import dev.kindling.status.Cluster;
import dev.kindling.status.Cluster.Member;
import dev.kindling.status.QueryLog;
import dev.kindling.status.ShapeStatus;
import dev.kindling.status.Version;
import jakarta.servlet.http.HttpServletRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;
import org.apache.spark.ui.UIUtils;
import org.apache.spark.ui.WebUIPage;
import scala.Option;
import scala.collection.immutable.Seq;
import scala.xml.Node;

/** The tab's one page. */
final class KindlingPage extends WebUIPage {
  private static final int MAX_SHAPES = 100;
  private static final int MAX_REASONS = 20;
  private static final int MAX_SHAPE_LENGTH = 300;

  private final KindlingTab tab;
  private final Cluster cluster;
  private final QueryHistory history;

  KindlingPage(KindlingTab tab, Cluster cluster, QueryHistory history) {
    super("");
    this.tab = tab;
    this.cluster = cluster;
    this.history = history;
  }

  @Override
  public Seq<Node> render(HttpServletRequest request) {
    String sqlTab = UIUtils.prependBaseUri(request, tab.basePath(), "/SQL/execution/?id=");
    LongFunction<Node> link = id -> cell(id, Html.link(sqlTab + id, Long.toString(id)));
    List<Node> content = new ArrayList<>();
    content.addAll(executors());
    content.addAll(reasons(link));
    content.addAll(queries(link));
    content.addAll(shapes(link));
    String title = "Kindling " + Version.text();
    return UIUtils.headerSparkPage(
        request, title, () -> Scala.seq(content), tab, Option.empty(), false, false, false);
  }

  private List<Node> executors() {
    return List.of(
        element("h4", "Executors"),
        Html.table(
            "kindling-executors",
            List.of(
                "Executor",
                "Kernels",
                "Rows: fused",
                "Rows: primitives",
                "Rows: spark",
                "Blocks re-evaluated",
                "Classes emitted",
                "Classes warming"),
            cluster.members().stream().map(KindlingPage::executor)));
  }

  private static List<Node> executor(Member member) {
    List<Node> cells = new ArrayList<>(List.of(cell(member.id()), cell(kernels(member))));
    for (String name :
        List.of(
            "rows_fused",
            "rows_primitives",
            "rows_spark",
            "blocks_reevaluated",
            "classes_emitted",
            "warming")) {
      cells.add(cell(member.stats().getOrDefault(name, 0L)));
    }
    return cells;
  }

  private static String kernels(Member member) {
    if (!member.obstacle().isEmpty()) {
      return "None: " + member.obstacle();
    }
    return member.answered() ? member.stats().get("vector_bits") + "-bit vectors" : "No answer";
  }

  private List<Node> reasons(LongFunction<Node> link) {
    List<QueryHistory.Tally> tallies = history.reasons();
    Node heading = element("h4", "Left to Spark");
    if (tallies.isEmpty()) {
      return List.of(heading, element("p", "Kindling has declined nothing yet."));
    }
    return List.of(
        heading,
        element(
            "p",
            "By the task time of the stages in which each reason applied, which is the most that it"
                + " can have cost. EXPLAIN names the operators and expressions."),
        Html.table(
            "kindling-reasons",
            List.of("Task time (ms)", "Queries", "Reason", "What you can do", "Costliest query"),
            tallies.stream()
                .limit(MAX_REASONS)
                .map(
                    tally ->
                        List.of(
                            cell(tally.taskMillis()),
                            cell(tally.queries()),
                            cell(tally.reason()),
                            cell(Advice.on(tally.reason())),
                            link.apply(tally.costliest())))));
  }

  private List<Node> queries(LongFunction<Node> link) {
    List<QueryLog.Query> queries = history.queries();
    Node heading = element("h4", "Queries");
    if (queries.isEmpty()) {
      return List.of(heading, element("p", "No query has finished yet."));
    }
    return List.of(
        heading,
        element(
            "p",
            "The last %d that succeeded, in all sessions.".formatted(QueryHistory.MAX_QUERIES)),
        Html.table(
            "kindling-queries",
            List.of(
                "Query", "Description", "Duration (ms)", "Operators on Kindling", "Left to Spark"),
            queries.stream()
                .map(
                    query ->
                        List.of(
                            link.apply(query.executionId()),
                            cell(query.description()),
                            cell(query.millis()),
                            share(query),
                            cell(
                                Html.lines(
                                    query.costs().stream()
                                        .map(QueryLog.Cost::reason)
                                        .toList()))))));
  }

  private static Node share(QueryLog.Query query) {
    if (query.off() || query.operators() == 0) {
      return cell(-1, Html.text(query.off() ? "mode off" : "only a scan"));
    }
    int percent = 100 * query.operatorsOnKindling() / query.operators();
    String text =
        "%d%% (%d of %d)".formatted(percent, query.operatorsOnKindling(), query.operators());
    return cell(percent, Html.text(text));
  }

  private List<Node> shapes(LongFunction<Node> link) {
    List<ShapeStatus> shapes = cluster.shapes();
    Node heading = element("h4", "Shapes (" + shapes.size() + ")");
    if (shapes.isEmpty()) {
      return List.of(heading, element("p", "No query has run on Kindling's operators yet."));
    }
    return List.of(
        heading,
        element(
            "p",
            "At most %d, by rows. SELECT * FROM kindling_shapes() gives all of them in full."
                .formatted(MAX_SHAPES)),
        Html.table(
            "kindling-shapes",
            List.of(
                "Hash",
                "Tier",
                "Hits",
                "Rows",
                "Warm-up (ms)",
                "Executors",
                "Latest query",
                "Shape"),
            shapes.stream().limit(MAX_SHAPES).map(shape -> shape(shape, link))));
  }

  private List<Node> shape(ShapeStatus shape, LongFunction<Node> link) {
    Long query = history.lastQueryOf(shape.hash());
    return List.of(
        cell(shape.hash()),
        cell(shape.tier().toString()),
        cell(shape.hits()),
        cell(shape.rows()),
        shape.warmUpMillis() == 0 ? Html.emptyCell() : cell(shape.warmUpMillis()),
        cell(shape.executors()),
        query == null ? Html.emptyCell() : link.apply(query),
        cell(Html.cut(shape.shape(), MAX_SHAPE_LENGTH)));
  }
}
