package dev.kindling.source.cache;

import dev.kindling.bridge.ColumnType;
import dev.kindling.bridge.ColumnarBatches;
import dev.kindling.bridge.RowWriter;
import dev.kindling.kernels.data.Block;
import dev.kindling.spark.Scala;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.columnar.CachedBatch;
import org.apache.spark.sql.columnar.CachedBatchSerializer;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.storage.StorageLevel;
import scala.Function1;
import scala.Function2;
import scala.collection.Iterator;
import scala.collection.immutable.Seq;

/**
 * Stores a cached table's rows as packed columns, and reads them as vectors or as rows.
 *
 * <p>Its functions are records, handed to {@code mapPartitionsInternal}: Spark's closure cleaner
 * would otherwise inspect and serialise them once more in every query.
 */
public abstract class PackedCacheSerializer implements CachedBatchSerializer {
  private static final long serialVersionUID = 1;

  /** Whole blocks, and still near enough to Spark's 10,000 to be pruned about as finely. */
  private static final int DEFAULT_ROWS = 16 * Block.ROWS;

  @Override
  public boolean supportsColumnarInput(Seq<Attribute> schema) {
    return false;
  }

  @Override
  public RDD<CachedBatch> convertColumnarBatchToCachedBatch(
      RDD<ColumnarBatch> input, Seq<Attribute> schema, StorageLevel level, SQLConf conf) {
    throw new UnsupportedOperationException("Kindling's cache is built from rows");
  }

  @Override
  public RDD<CachedBatch> convertInternalRowToCachedBatch(
      RDD<InternalRow> input, Seq<Attribute> schema, StorageLevel level, SQLConf conf) {
    List<ColumnType> types =
        Scala.list(schema).stream().map(column -> ColumnType.of(column.dataType())).toList();
    return input.mapPartitionsInternal(
        new Write(types, batchRows(conf)), false, Scala.tag(CachedBatch.class));
  }

  @Override
  public Function2<Object, Iterator<CachedBatch>, Iterator<CachedBatch>> buildFilter(
      Seq<Expression> predicates, Seq<Attribute> cached) {
    return new Prune(Conditions.of(predicates, cached));
  }

  @Override
  public boolean supportsColumnarOutput(StructType schema) {
    return true;
  }

  @Override
  public RDD<ColumnarBatch> convertCachedBatchToColumnarBatch(
      RDD<CachedBatch> input, Seq<Attribute> cached, Seq<Attribute> selected, SQLConf conf) {
    return input.mapPartitionsInternal(
        new ReadColumns(new ScannedColumns(cached, selected)),
        false,
        Scala.tag(ColumnarBatch.class));
  }

  @Override
  public RDD<InternalRow> convertCachedBatchToInternalRow(
      RDD<CachedBatch> input, Seq<Attribute> cached, Seq<Attribute> selected, SQLConf conf) {
    return input.mapPartitionsInternal(
        new ReadRows(new ScannedColumns(cached, selected)), false, Scala.tag(InternalRow.class));
  }

  private static int batchRows(SQLConf conf) {
    String key = SQLConf.COLUMN_BATCH_SIZE().key();
    int rows = conf.contains(key) ? conf.columnBatchSize() : DEFAULT_ROWS;
    if (rows < 1) {
      throw new IllegalArgumentException(key + " must be positive, but is " + rows);
    }
    return rows;
  }

  private record Write(List<ColumnType> types, int batchRows)
      implements Function1<Iterator<InternalRow>, Iterator<CachedBatch>>, Serializable {
    @Override
    public Iterator<CachedBatch> apply(Iterator<InternalRow> rows) {
      return new BatchWriter(rows, types, batchRows);
    }
  }

  private record Prune(BatchPredicate condition)
      implements Function2<Object, Iterator<CachedBatch>, Iterator<CachedBatch>>, Serializable {
    @Override
    public Iterator<CachedBatch> apply(Object partition, Iterator<CachedBatch> batches) {
      return batches.filter(condition::mayHold);
    }
  }

  private record ReadColumns(ScannedColumns columns)
      implements Function1<Iterator<CachedBatch>, Iterator<ColumnarBatch>>, Serializable {
    @Override
    public Iterator<ColumnarBatch> apply(Iterator<CachedBatch> batches) {
      return ColumnarBatches.toSpark(columns.read(batches), columns.dataTypes());
    }
  }

  private record ReadRows(ScannedColumns columns)
      implements Function1<Iterator<CachedBatch>, Iterator<InternalRow>>, Serializable {
    @Override
    public Iterator<InternalRow> apply(Iterator<CachedBatch> batches) {
      return RowWriter.rows(columns.read(batches), columns.dataTypes());
    }
  }
}
