package dev.kindling.site;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.site.analysis.Featured;
import dev.kindling.site.analysis.Workload;
import dev.kindling.site.pages.Documents;
import dev.kindling.site.results.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Whole workloads: what is in them, which runs stand for them, and what is said of them. */
class WorkloadsTest {
  @TempDir Path folder;

  @Test
  void aTotalOwnsItsQueriesAndACopyForASecondTargetCountsOnce() {
    assertThat(
            Featured.of(MadeUp.WORKLOADS.runs()).stream().flatMap(run -> Workload.of(run).stream()))
        .extracting(it -> it.name() + " " + it.cases().size())
        .containsExactly(
            "TPC-H, sum of 3 3",
            "TPC-H, sum of 2, 2 partitions 2",
            "TPC-H, other cases 1",
            "Dashboard's panels, geometric mean of 2 2",
            "Dashboards: many clients: time a panel 1");
  }

  @Test
  void aTotalsNoiseIsThatOfItsQueries() {
    assertThat(MadeUp.WORKLOADS.runs().stream().flatMap(run -> Workload.of(run).stream()))
        .filteredOn(it -> it.name().matches("TPC-H, sum of 3|Dashboard's.*"))
        .extracting(it -> it.total().kindling().value())
        .extracting(
            it -> List.of(Math.round(it.low() / 1e6), Math.round(it.high() / 1e6), it.judged()))
        .containsExactly(List.of(630L, 770L, true), List.of(18L, 22L, true));
  }

  @Test
  void aReducedRunIsFeaturedIfItHasAWholeWorkloadAtFullSize() throws IOException {
    tpch("old", "2001-01-01", false, "tpch", "1");
    tpch("fewer-samples", "2001-02-01", true, "tpch --only summed --samples 2", "1");
    tpch("quick", "2001-03-01", true, "tpch --quick", "0.1");
    tpch("large", "2001-04-01", true, "tpch --scale 10", "10");
    assertThat(Featured.withLargerScales(MadeUp.read(folder).runs()))
        .extracting(Run::id)
        .containsExactly("fewer-samples", "large");
  }

  @Test
  void aBusyMachinesOldRunDoesNotHideANewOne() throws IOException {
    MadeUp.copy("codegen", folder);
    MadeUp.copy("throughput-2", folder);
    MadeUp.copy("throughput-other-cpu", folder, run -> run.put("started", "2001-02-01T00:00:00Z"));
    assertThat(Featured.of(MadeUp.read(folder).runs()))
        .extracting(Run::id)
        .containsExactly("throughput-other-cpu", "codegen");
  }

  @Test
  void theDocumentsHaveEveryLossAndTheWorstCase() throws Exception {
    Files.copy(Path.of("../README.md"), folder.resolve("README.md"));
    Documents.write(MadeUp.WORKLOADS.runs(), folder);
    assertThat(folder.resolve("docs/performance.md"))
        .content(UTF_8)
        .contains(
            "| TPC-H, sum of 3 | 3 s | 700 ms | 790 ms | 4.28× | 1.12× | 2 of 3 |",
            "| TPC-H, sum of 3 | Comet | 2 of 3 | **q2 at 0.5×**; q3 at 0.97× |",
            "| Dashboards: many clients: time a panel | Comet | 1 of 1 | many clients: time a panel at 0.8× |",
            "| TPC-H, other cases | DuckDB | 1 of 1 | **scan and aggregate at 0.25×** |",
            "| TPC-H | each of the 22, against Comet, query q2 | 0.5× Comet | at least 0.95× |",
            "slower than Comet in 3 of 6 cases: 1 beyond noise, 1 within noise and 1 with too few samples");
    assertThat(folder.resolve("README.md"))
        .content(UTF_8)
        .contains("| Worst case against Comet (TPC-H: q2) | 1 s | 200 ms | 100 ms |")
        .doesNotContain("2 partitions |");
  }

  private void tpch(String id, String day, boolean quick, String command, String scale)
      throws IOException {
    var run = (ObjectNode) JsonMapper.shared().readTree(MadeUp.WORKLOADS.raw().get("tpch"));
    run.put("started", day + "T00:00:00Z").put("quick", quick).put("command", command);
    run.get("measurements").forEach(it -> ((ObjectNode) it.get("parameters")).put("scale", scale));
    Files.writeString(folder.resolve(id + ".json"), run.toString());
  }
}
