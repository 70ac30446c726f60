package dev.kindling.rowpath.shuffle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindling.spark.Scala;
import dev.kindling.testing.LocalSpark;
import dev.kindling.testing.Outcome;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.apache.spark.serializer.Serializer;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.UnsafeRowSerializer;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.unsafe.Platform;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import scala.reflect.ClassTag;

/** The oracle is Spark's own serializer, and Spark's own exchange. */
class ShuffleTest {
  private static final ClassTag<Object> ANY = Scala.tag(Object.class);

  /** A key with a subquery keeps the shuffle on rows. */
  private static final String READ_TWICE =
      """
      WITH t AS (
        SELECT id % 3000 AS k, repeat('x', id % 50) AS s FROM range(0, 6000, 1, 2)
        DISTRIBUTE BY k + (SELECT max(id) FROM range(0, 2, 1, 1)))
      SELECT * FROM t UNION ALL SELECT * FROM t\
      """;

  private final SQLMetric dataSize = new SQLMetric("size", 0);
  private final Serializer own = new RowSerializer(1, dataSize);
  private final Serializer sparks = new UnsafeRowSerializer(1, null);

  @Test
  void theBytesAreSparksAndTheRowsComeBack() {
    Random random = new Random(3);
    long total = 0;
    for (int trial = 0; trial < 300; trial++) {
      List<UnsafeRow> rows = randomRows(random, trial % 100);
      total += rows.stream().mapToLong(UnsafeRow::getSizeInBytes).sum();
      byte[] bytes = write(own, rows);
      assertThat(bytes).isEqualTo(write(sparks, rows));
      assertThat(read(bytes)).isEqualTo(rows);
    }
    assertThat(dataSize.value()).isEqualTo(total);
  }

  @Test
  void aBlockThatEndsWithinARowIsAnError() {
    byte[] bytes = write(own, randomRows(new Random(5), 1));
    for (int length : List.of(1, Integer.BYTES, bytes.length - 1)) {
      assertThatThrownBy(() -> read(Arrays.copyOf(bytes, length))).isInstanceOf(EOFException.class);
    }
  }

  @Test
  void aFailureToWriteKeepsItsClass() throws IOException {
    OutputStream closed = OutputStream.nullOutputStream();
    closed.close();
    var stream = own.newInstance().serializeStream(closed);
    stream.writeValue(new UnsafeRow(1), ANY);
    assertThatThrownBy(stream::flush).isInstanceOf(IOException.class);
  }

  /** Past 200 partitions Spark has another writer, which sorts serialized rows. */
  @ParameterizedTest
  @CsvSource({"true, 2", "false, 2", "true, 201"})
  void aQuerysShufflesAreKindlingsAndAreStillReused(boolean adaptive, int partitions) {
    String[] settings = {
      "spark.sql.adaptive.enabled=" + adaptive, "spark.sql.shuffle.partitions=" + partitions
    };
    Dataset<Row> stock = LocalSpark.stock(settings).sql(READ_TWICE);
    Outcome expected = Outcome.of(() -> stock);
    Dataset<Row> query = LocalSpark.session(settings).sql(READ_TWICE);
    Outcome.of(() -> query).assertSameAs(expected, READ_TWICE);

    assertThat(onlyShuffle(query).toJSON()).contains("\"shuffleOrigin\"");
    assertThat(nodes(query)).filteredOn(ReusedExchangeExec.class::isInstance).hasSize(1);
    ShuffleExchangeExec exchange = onlyShuffle(query);
    ShuffleExchangeExec usual = onlyShuffle(stock);
    assertThat(exchange.shuffleDependency().serializer()).isInstanceOf(RowSerializer.class);
    assertThat(usual.getClass()).isEqualTo(ShuffleExchangeExec.class);
    for (String metric :
        List.of("dataSize", "numPartitions", "shuffleBytesWritten", "shuffleRecordsWritten")) {
      assertThat(exchange.longMetric(metric).value())
          .as(metric)
          .isPositive()
          .isEqualTo(usual.longMetric(metric).value());
    }
  }

  private static ShuffleExchangeExec onlyShuffle(Dataset<Row> query) {
    List<SparkPlan> found = nodes(query).filter(ShuffleExchangeExec.class::isInstance).toList();
    assertThat(found).hasSize(1);
    return (ShuffleExchangeExec) found.getFirst();
  }

  private static Stream<SparkPlan> nodes(Dataset<Row> query) {
    return nodes(query.queryExecution().executedPlan());
  }

  private static Stream<SparkPlan> nodes(SparkPlan plan) {
    return switch (plan) {
      case AdaptiveSparkPlanExec adaptive -> nodes(adaptive.executedPlan());
      case QueryStageExec stage -> nodes(stage.plan());
      default ->
          Stream.concat(
              Stream.of(plan), Scala.list(plan.children()).stream().flatMap(ShuffleTest::nodes));
    };
  }

  /** Empty rows, rows near the buffer's size and rows past it, in arrays of bytes and of longs. */
  private static List<UnsafeRow> randomRows(Random random, int count) {
    List<UnsafeRow> rows = new ArrayList<>();
    int buffer = RowSerializer.BUFFER_BYTES / Long.BYTES;
    while (rows.size() < count) {
      int words =
          switch (random.nextInt(20)) {
            case 0 -> buffer + random.nextInt(-2, 2);
            case 1 -> random.nextInt(3 * buffer);
            default -> random.nextInt(40);
          };
      UnsafeRow row = new UnsafeRow(1);
      row.pointTo(random.longs(words).toArray(), Platform.LONG_ARRAY_OFFSET, words * Long.BYTES);
      rows.add(random.nextBoolean() ? row : row.copy());
    }
    return rows;
  }

  private static byte[] write(Serializer serializer, List<UnsafeRow> rows) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (var stream = serializer.newInstance().serializeStream(bytes)) {
      rows.forEach(row -> stream.writeKey(0, ANY).writeValue(row, ANY));
    }
    return bytes.toByteArray();
  }

  /** As Spark's operators may, it asks for more before it has done with a row. */
  private List<UnsafeRow> read(byte[] bytes) {
    AtomicBoolean closed = new AtomicBoolean();
    InputStream in =
        new ByteArrayInputStream(bytes) {
          @Override
          public void close() {
            closed.set(true);
          }
        };
    var pairs = own.newInstance().deserializeStream(in).asKeyValueIterator();
    List<UnsafeRow> rows = new ArrayList<>();
    for (boolean more = pairs.hasNext(); more; ) {
      UnsafeRow row = (UnsafeRow) pairs.next()._2();
      more = pairs.hasNext();
      rows.add(row.copy());
    }
    assertThat(closed).isTrue();
    return rows;
  }
}
