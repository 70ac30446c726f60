package dev.kindling.cache;

import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.columns.BlockSource;
import dev.kindling.columns.DictionarySource;
import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.data.Block;
import dev.kindling.kernels.data.Column;
import dev.kindling.kernels.data.Lane;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.classic.Dataset;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class BlockReadTest {
  private final SparkSession spark = Tables.session(Tables.BATCH_SIZE + 4096);

  @AfterEach
  void uncache() {
    spark.catalog().clearCache();
  }

  @Test
  void blocksHoldTheUncachedValues() {
    Dataset<Row> table =
        spark.sql(Tables.edge()).drop("w", "s").withColumn("w", expr("cast(p AS decimal(38, 4))"));
    List<UnsafeRow> rows = Tables.rows(table);
    List<ColumnarBatch> batches = Tables.columns(table.cache());
    for (int field = 0; field < table.schema().length(); field++) {
      DataType type = table.schema().apply(field).dataType();
      List<@Nullable Object> expected = new ArrayList<>();
      for (UnsafeRow row : rows) {
        expected.add(inLane(row.get(field, type)));
      }
      Object sample = expected.stream().filter(Objects::nonNull).findFirst().orElseThrow();
      List<@Nullable Object> actual = new ArrayList<>();
      for (ColumnarBatch batch : batches) {
        readBlocks(batch.column(field), batch.numRows(), new Column(laneOf(sample)), actual);
      }
      assertThat(actual).as(table.columns()[field]).isEqualTo(expected);
    }
  }

  @Test
  void onlyValuesThatFitALaneOrADictionaryOfferOne() {
    Dataset<Row> table =
        spark
            .range(0, 99, 1, 1)
            .selectExpr(
                "cast(9223372036854775807 - id AS decimal(38, 0))",
                "cast(id AS decimal(38, 0)) + 9223372036854775807",
                "string(id % 9)",
                "string(id)",
                "binary(string(id % 9))");
    ColumnarBatch batch = Tables.columns(table.cache()).getFirst();
    assertThat(batch.column(0)).isInstanceOf(BlockSource.class);
    assertThat(batch.column(1)).isNotInstanceOf(BlockSource.class);
    assertThat(((DictionaryVector) batch.column(2)).entries.count()).isEqualTo(9);
    assertThat(batch.column(3)).isNotInstanceOf(DictionarySource.class);
    assertThat(batch.column(4)).isNotInstanceOf(DictionarySource.class);
  }

  private static void readBlocks(
      ColumnVector vector, int rows, Column block, List<@Nullable Object> values) {
    for (int from = 0; from < rows; from += Block.ROWS) {
      int count = Math.min(Block.ROWS, rows - from);
      if (vector instanceof DictionarySource dictionary) {
        dictionary.readIds(from, count, block);
      } else {
        ((BlockSource) vector).read(from, count, block);
      }
      for (int row = 0; row < count; row++) {
        // A null row's id must be in the dictionary too.
        Object value =
            vector instanceof DictionaryVector dictionary
                ? dictionary.entries.get(block.ints()[row])
                : valueAt(block, row);
        values.add(Bits.get(block.valid(), row) ? value : null);
      }
    }
  }

  private static Object valueAt(Column block, int row) {
    return switch (block.lane()) {
      case BOOL -> Bits.get(block.bits(), row);
      case INT -> block.ints()[row];
      case LONG -> block.longs()[row];
      case DOUBLE -> block.doubles()[row];
    };
  }

  private static @Nullable Object inLane(@Nullable Object value) {
    return switch (value) {
      case Byte number -> number.intValue();
      case Short number -> number.intValue();
      case Float number -> number.doubleValue();
      case Decimal number -> number.toUnscaledLong();
      case null, default -> value;
    };
  }

  private static Lane laneOf(Object value) {
    return switch (value) {
      case Boolean _ -> Lane.BOOL;
      case Long _ -> Lane.LONG;
      case Double _ -> Lane.DOUBLE;
      default -> Lane.INT;
    };
  }
}
