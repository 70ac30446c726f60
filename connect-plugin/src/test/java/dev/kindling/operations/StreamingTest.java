package dev.kindling.operations;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.kernels.Engine;
import dev.kindling.testing.LocalSpark;
import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class StreamingTest {
  private static final String ONE_PARTITION = "spark.sql.shuffle.partitions=1";

  @Test
  void aCheckpointOpensWithKindlingOnOrOffAndTheResultsAreSparks(@TempDir Path folder)
      throws Exception {
    for (int step = 0; step < 3; step++) {
      boolean on = step != 1;
      SparkSession session =
          on
              ? LocalSpark.session(ONE_PARTITION, "spark.kindling.tier=fused")
              : LocalSpark.stock(ONE_PARTITION);
      long before = Engine.shared().stats().get("rows_fused");
      assertThat(Streams.advance(session, folder, step))
          .isEqualTo(Streams.expected(LocalSpark.stock(), step));
      assertThat(Engine.shared().stats().get("rows_fused") > before).isEqualTo(on);
    }
  }
}
