package dev.kindling.site;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.site.analysis.Change;
import dev.kindling.site.analysis.Estimate;
import dev.kindling.site.analysis.Featured;
import dev.kindling.site.analysis.Reading;
import dev.kindling.site.analysis.Verdict;
import dev.kindling.site.results.Quantity;
import dev.kindling.site.results.Run;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.json.JsonMapper;

class AnalysisTest {
  @TempDir Path folder;

  @Test
  void noiseIsTheIntervalOfTheMedian() throws IOException {
    // Tables of the sign test give the 6th and the 15th of 20 samples for 95%.
    List<Integer> twenty = IntStream.rangeClosed(1, 20).boxed().toList().reversed();
    assertThat(kindling(List.of(1), twenty).value())
        .isEqualTo(new Estimate(10.5e6, 6e6, 15e6, true));
    assertThat(kindling(List.of(1), List.of(9, 1, 2)).value())
        .isEqualTo(new Estimate(2e6, 1e6, 9e6, true));
  }

  @Test
  void aDifferenceCountsOnlyBeyondNoiseAndFivePercent() throws IOException {
    List<Integer> stock = List.of(99, 100, 101);
    assertThat(kindling(stock, List.of(89, 90, 91)).verdict()).isEqualTo(Verdict.BETTER);
    assertThat(kindling(stock, List.of(109, 110, 111)).verdict()).isEqualTo(Verdict.WORSE);
    assertThat(kindling(stock, List.of(49, 50, 100)).verdict()).isEqualTo(Verdict.NOISE);
    assertThat(kindling(stock, List.of(103, 104, 105)).verdict()).isEqualTo(Verdict.NOISE);
    assertThat(kindling(stock, List.of(10, 10)).verdict()).isEqualTo(Verdict.UNKNOWN);
  }

  @Test
  void aMedianOfZeroHasNoRatio() throws IOException {
    assertThat(kindling(List.of(1, 2, 3), List.of(0, 0, 0)).ratio()).isNull();
  }

  @Test
  void aSlowDayIsNoRegression() {
    // The first case takes twice as long on both engines.
    assertThat(Change.between(MadeUp.run("throughput-1"), MadeUp.run("throughput-2")))
        .filteredOn(change -> change.after().isKindling())
        .extracting(Change::verdict)
        .containsExactly(
            Verdict.NOISE, Verdict.WORSE, Verdict.BETTER, Verdict.WORSE, Verdict.UNKNOWN);
  }

  @Test
  void aRunFollowsOnlyOneOnItsOwnKindOfMachine() {
    List<Run> runs = MadeUp.RESULTS.runs();
    assertThat(Change.predecessor(MadeUp.run("throughput-2"), runs))
        .contains(MadeUp.run("throughput-1"));
    assertThat(Change.predecessor(MadeUp.run("throughput-other-cpu"), runs)).isEmpty();
  }

  @Test
  void theNewestFullRunOnTheBusiestMachineIsFeatured() throws IOException {
    assertThat(Featured.of(MadeUp.RESULTS.runs()))
        .extracting(Run::id)
        .containsExactly("throughput-2", "cold-start", "codegen", "markup");
    MadeUp.copy("throughput-1", folder);
    MadeUp.copy("throughput-2", folder, run -> run.put("quick", true));
    assertThat(Featured.of(MadeUp.read(folder).runs()))
        .extracting(Run::id)
        .containsExactly("throughput-1");
  }

  @Test
  void aRatioIsNeverRoundedUpToItsTarget() {
    assertThat(Quantity.times(14.999)).isEqualTo("14.9×");
    assertThat(Quantity.times(0.949)).isEqualTo("0.94×");
    assertThat(Quantity.times(0.3 / 0.1)).isEqualTo("3×");
    assertThat(Quantity.TIME.format(999_960)).isEqualTo("1 ms");
  }

  /** Kindling's reading in a run with these samples, in milliseconds. */
  private Reading kindling(List<Integer> stock, List<Integer> kindling) throws IOException {
    MadeUp.copy(
        "cold-start",
        folder,
        run -> {
          run.withObject("/measurements/0").set("samples", JsonMapper.shared().valueToTree(stock));
          run.withObject("/measurements/1")
              .set("samples", JsonMapper.shared().valueToTree(kindling));
        });
    return Reading.of(MadeUp.read(folder).runs().getFirst()).get(1);
  }
}
