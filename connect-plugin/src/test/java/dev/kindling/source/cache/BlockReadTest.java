package dev.kindling.source.cache;

import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.bridge.RowReader;
import dev.kindling.kernels.data.Column;
import dev.kindling.kernels.data.Lane;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.kernels.vector.BytesVector;
import dev.kindling.kernels.vector.DictionaryVector;
import dev.kindling.kernels.vector.Vector;
import dev.kindling.testing.Vectors;
import java.util.Arrays;
import java.util.Random;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.classic.Dataset;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.types.StructField;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class BlockReadTest {
  private final SparkSession spark = Tables.session(Tables.BATCH_SIZE + 4096);

  @AfterEach
  void uncache() {
    spark.catalog().clearCache();
  }

  @Test
  void blocksAndSelectionsHoldTheUncachedValues() {
    assertHoldsItsRows(
        spark.sql(Tables.edge()).withColumn("narrow", expr("cast(p AS decimal(38, 4))")));
    assertHoldsItsRows(spark.sql(Tables.EXOTIC).drop("record"));
  }

  @Test
  void onlyValuesThatFitALaneOrADictionaryOfferOne() {
    Dataset<Row> table =
        spark
            .range(0, 2000, 1, 1)
            .selectExpr(
                "cast(9223372036854775807 - id AS decimal(38, 0))",
                "cast(id AS decimal(38, 0)) + 9223372036854775807",
                "string(id % 9)",
                "string(id)");
    BatchIterator batches = Tables.vectors(table.cache());
    Batch batch = batches.next();
    Column lanes = new Column(Lane.LONG);

    assertThat(batch.column(0).read(0, 99, lanes)).isTrue();
    assertThat(batch.column(1).read(0, 99, lanes)).isFalse();
    assertThat(batch.column(3).load()).isInstanceOf(BytesVector.class);
    Vector entries = ((DictionaryVector) batch.column(2).load()).entries();
    assertThat(entries.size()).isEqualTo(9);
    assertThat(((DictionaryVector) batches.next().column(2).load()).entries()).isSameAs(entries);
  }

  private static void assertHoldsItsRows(Dataset<Row> table) {
    RowReader rows =
        new RowReader(Arrays.stream(table.schema().fields()).map(StructField::dataType).toList());
    Tables.rows(table).forEach(rows::append);
    Batch expected = rows.build();
    Random random = new Random(1);
    BatchIterator batches = Tables.vectors(table.cache());
    int done = 0;
    for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
      for (int field = 0; field < batch.width(); field++) {
        Vectors.assertReadsAgree(batch.column(field), random);
        assertThat(Vectors.values(batch.column(field)))
            .as(table.columns()[field])
            .isEqualTo(Vectors.values(expected.column(field).slice(done, batch.size())));
      }
      done += batch.size();
    }
    assertThat(done).isEqualTo(expected.size());
  }
}
