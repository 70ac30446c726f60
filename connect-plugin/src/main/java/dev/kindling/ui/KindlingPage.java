package dev.kindling.ui;

import static dev.kindling.ui.Html.cell;
import static dev.kindling.ui.Html.element;

import dev.kindling.spark.Scala;
import dev.kindling.status.Cluster;
import dev.kindling.status.Cluster.Member;
import dev.kindling.status.ShapeStatus;
import jakarta.servlet.http.HttpServletRequest;
import java.util.ArrayList;
import java.util.List;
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
  private final ReasonCounts reasons;

  KindlingPage(KindlingTab tab, Cluster cluster, ReasonCounts reasons) {
    super("");
    this.tab = tab;
    this.cluster = cluster;
    this.reasons = reasons;
  }

  @Override
  public Seq<Node> render(HttpServletRequest request) {
    List<Node> content = new ArrayList<>();
    content.addAll(executors());
    content.addAll(reasons(request));
    content.addAll(shapes());
    return UIUtils.headerSparkPage(
        request, "Kindling", () -> Scala.seq(content), tab, Option.empty(), false, false, false);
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

  private List<Node> reasons(HttpServletRequest request) {
    List<ReasonCounts.Tally> tallies = reasons.tallies();
    Node heading = element("h4", "Left to Spark");
    if (tallies.isEmpty()) {
      return List.of(heading, element("p", "Kindling has declined nothing yet."));
    }
    String sqlTab = UIUtils.prependBaseUri(request, tab.basePath(), "/SQL/execution/?id=");
    return List.of(
        heading,
        element(
            "p", "The most frequent reasons. EXPLAIN names the expressions that each applies to."),
        Html.table(
            "kindling-reasons",
            List.of("Queries", "Reason", "What you can do", "Latest"),
            tallies.stream()
                .limit(MAX_REASONS)
                .map(
                    tally ->
                        List.of(
                            cell(tally.queries()),
                            cell(tally.reason()),
                            cell(Advice.on(tally.reason())),
                            cell(
                                Html.link(
                                    sqlTab + tally.lastQuery(), "Query " + tally.lastQuery()))))));
  }

  private List<Node> shapes() {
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
            List.of("Hash", "Tier", "Hits", "Rows", "Warm-up (ms)", "Executors", "Shape"),
            shapes.stream().limit(MAX_SHAPES).map(KindlingPage::shape)));
  }

  private static List<Node> shape(ShapeStatus shape) {
    return List.of(
        cell(shape.hash()),
        cell(shape.tier().toString()),
        cell(shape.hits()),
        cell(shape.rows()),
        cell(shape.warmUpMillis()),
        cell(shape.executors()),
        cell(Html.cut(shape.shape(), MAX_SHAPE_LENGTH)));
  }
}
