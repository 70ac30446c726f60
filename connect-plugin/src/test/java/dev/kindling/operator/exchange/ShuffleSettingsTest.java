package dev.kindling.operator.exchange;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.apache.spark.MapOutputTrackerMaster;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkEnv;
import org.apache.spark.launcher.JavaModuleOptions;
import org.apache.spark.scheduler.MapStatus;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.shuffle.IndexShuffleBlockResolver;
import org.apache.spark.shuffle.sort.SortShuffleManager;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Settings that hold for a whole application, each in a Spark of its own in one other JVM. */
class ShuffleSettingsTest {
  private static final String ROWS =
      "SELECT id, md5(string(id)) AS s, array(id) AS a FROM range(0, 70000, 1, 2)";

  /** What Kindling cannot know to be Spark's, as a remote shuffle service's manager is not. */
  public static final class OtherManager extends SortShuffleManager {
    public OtherManager(SparkConf conf) {
      super(conf);
    }
  }

  @Test
  void encryptionCodecsManagersAndSpillsChangeNoAnswer(@TempDir Path scratch) throws Exception {
    List<String> command = new ArrayList<>(List.of(System.getProperty("java.home") + "/bin/java"));
    command.addAll(List.of(JavaModuleOptions.defaultModuleOptionArray()));
    command.addAll(
        List.of(
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-Xmx700m",
            "-Djava.io.tmpdir=" + scratch,
            "-cp",
            System.getProperty("java.class.path"),
            getClass().getName()));
    File log = scratch.resolve("log").toFile();
    Process child =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log).start();
    try {
      assertThat(child.waitFor(Duration.ofMinutes(10)) && child.exitValue() == 0)
          .withFailMessage("%s", Files.readString(log.toPath()))
          .isTrue();
    } finally {
      child.destroyForcibly();
    }
  }

  static void main() throws Exception {
    String encrypted = "spark.io.encryption.enabled=true";
    run(ShuffleFormat.LZ4_FRAMES, true, encrypted, "spark.memory.fraction=0.0001");
    run(
        ShuffleFormat.PLAIN_FRAMES,
        false,
        "spark.shuffle.compress=false",
        "spark.shuffle.checksum.enabled=false");
    run(ShuffleFormat.CODEC, false, encrypted, "spark.io.compression.codec=zstd");
    run(ShuffleFormat.MANAGER, false, "spark.shuffle.manager=" + OtherManager.class.getName());
  }

  private static void run(ShuffleFormat format, boolean spills, String... settings)
      throws Exception {
    SparkSession.Builder builder =
        SparkSession.builder()
            .master("local[2]")
            .config("spark.plugins", "dev.kindling.KindlingPlugin")
            .config("spark.kindling.mode", "auto")
            .config("spark.kindling.tier", "spark")
            .config("spark.kindling.oneJob.maxRows", "0")
            .config("spark.ui.enabled", "false")
            .config("spark.driver.host", "127.0.0.1");
    Stream.of(settings).map(each -> each.split("=", 2)).forEach(kv -> builder.config(kv[0], kv[1]));
    try (SparkSession session = builder.getOrCreate()) {
      assertThat(ShuffleFormat.of(SparkEnv.get())).isEqualTo(format);
      var spilled = new AtomicLong();
      session
          .sparkContext()
          .addSparkListener(
              new SparkListener() {
                @Override
                public void onTaskEnd(SparkListenerTaskEnd task) {
                  spilled.addAndGet(task.taskMetrics().diskBytesSpilled());
                }
              });
      Set<UnsafeRow> expected = Set.copyOf(Shuffled.of(session, ROWS).rows());
      Set<Long> checksums = new HashSet<>();
      // Past 200 partitions, Spark's manager has another writer.
      for (int partitions : new int[] {2, 201}) {
        session.conf().set("spark.sql.shuffle.partitions", partitions);
        Shuffled result = Shuffled.of(session, ROWS + " DISTRIBUTE BY s");
        assertThat(result.rows().size()).isEqualTo(expected.size());
        assertThat(expected.equals(Set.copyOf(result.rows()))).isTrue();
        KindlingShuffleExchange exchange = result.all(KindlingShuffleExchange.class).getFirst();
        for (String metric : List.of("shuffleRecordsWritten", "recordsRead")) {
          assertThat(exchange.longMetric(metric).value()).isEqualTo(expected.size());
        }
        var tracker = (MapOutputTrackerMaster) SparkEnv.get().mapOutputTracker();
        for (MapStatus status :
            tracker.shuffleStatuses().apply(exchange.shuffleId()).mapStatuses()) {
          checksums.add(status.checksumValue());
        }
      }
      assertThat(checksums).as("the map tasks' checksums").hasSize(4).doesNotContain(0L);
      session.sparkContext().listenerBus().waitUntilEmpty();
      assertThat(spilled.get() > 0).as("spills").isEqualTo(spills);
      if (format == ShuffleFormat.PLAIN_FRAMES) {
        aDamagedMapOutputIsWrittenAgain(session);
      }
    }
  }

  /** This comes last: after a failed fetch, a local Spark has lost its only executor's blocks. */
  private static void aDamagedMapOutputIsWrittenAgain(SparkSession session) throws IOException {
    session.conf().set("spark.sql.adaptive.enabled", false);
    Shuffled first =
        Shuffled.of(session, "SELECT /*+ REPARTITION(1) */ id FROM range(0, 5000, 1, 1)");
    KindlingShuffleExchange exchange = first.all(KindlingShuffleExchange.class).getFirst();
    SparkEnv env = SparkEnv.get();
    var tracker = (MapOutputTrackerMaster) env.mapOutputTracker();
    long map = tracker.shuffleStatuses().apply(exchange.shuffleId()).mapStatuses()[0].mapId();
    var files = (IndexShuffleBlockResolver) env.shuffleManager().shuffleBlockResolver();
    Path file = files.getDataFile(exchange.shuffleId(), map).toPath();
    byte[] bytes = Files.readAllBytes(file);
    bytes[bytes.length / 2] ^= 1;
    Files.write(file, bytes);

    assertThat(List.of(exchange.executeCollect())).isEqualTo(first.rows());
  }
}
