package dev.kindling.operator.write;

import dev.kindling.bridge.RowWriter;
import dev.kindling.kernels.vector.Batch;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.MessageType;
import org.apache.spark.sql.execution.datasources.parquet.ParquetWriteSupport;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Has Spark's and parquet-java's code write some columns, such as nested ones, a row at a time. */
record RecordColumnsWriter(
    Source source, ParquetWriteSupport spark, RecordConsumer records, ColumnWriteStore store)
    implements ColumnsWriter {

  /** Makes rows of the columns at some positions. */
  static final class Source {
    private final int[] positions;
    private final RowWriter rows;

    private Source(List<Integer> positions, StructField[] fields) {
      this.positions = positions.stream().mapToInt(Integer::intValue).toArray();
      rows = new RowWriter(Arrays.stream(fields).map(StructField::dataType).toList());
    }
  }

  /** Of the writers that it opens, only the latest may be used. */
  static Factory factory(
      List<Integer> positions, Configuration conf, ParquetProperties properties) {
    var all = (StructType) DataType.fromJson(conf.get(ParquetWriteSupport.SPARK_ROW_SCHEMA()));
    StructField[] fields = positions.stream().map(all::apply).toArray(StructField[]::new);
    Configuration narrowed = new Configuration(conf);
    ParquetWriteSupport.setSchema(new StructType(fields), narrowed);
    ParquetWriteSupport spark = new ParquetWriteSupport();
    MessageType schema = spark.init(narrowed).getSchema();
    Source source = new Source(positions, fields);
    return pages -> {
      ColumnWriteStore store = properties.newColumnWriteStore(schema, pages);
      RecordConsumer records = new ColumnIOFactory().getColumnIO(schema).getRecordWriter(store);
      spark.prepareForWrite(records);
      return new RecordColumnsWriter(source, spark, records, store);
    };
  }

  @Override
  public void write(Batch batch) {
    source.rows.start(batch.project(source.positions));
    for (int row = 0; row < batch.size(); row++) {
      spark.write(source.rows.row(row));
    }
  }

  @Override
  public long bufferedBytes() {
    return store.getBufferedSize();
  }

  @Override
  public void finish() {
    records.flush();
    store.close();
  }
}
