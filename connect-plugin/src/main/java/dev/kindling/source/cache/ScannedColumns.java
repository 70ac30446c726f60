package dev.kindling.source.cache;

import static java.util.Objects.requireNonNull;

import dev.kindling.bridge.ColumnType;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.kernels.vector.Vector;
import dev.kindling.spark.Scala;
import java.io.Serializable;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.columnar.CachedBatch;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;
import scala.collection.immutable.Seq;

/** The columns that a scan reads. */
final class ScannedColumns implements Serializable {
  private static final long serialVersionUID = 1;

  private final int[] ordinals;
  private final ColumnType[] types;

  ScannedColumns(Seq<Attribute> cached, Seq<Attribute> selected) {
    Map<ExprId, Integer> byId = ordinals(cached);
    ordinals =
        Scala.list(selected).stream()
            .mapToInt(column -> requireNonNull(byId.get(column.exprId()), column::toString))
            .toArray();
    types =
        Scala.list(selected).stream()
            .map(column -> ColumnType.of(column.dataType()))
            .toArray(ColumnType[]::new);
  }

  static Map<ExprId, Integer> ordinals(Seq<Attribute> cached) {
    Map<ExprId, Integer> byId = new HashMap<>();
    int ordinal = 0;
    for (Attribute column : Scala.list(cached)) {
      byId.putIfAbsent(column.exprId(), ordinal++);
    }
    return byId;
  }

  List<DataType> dataTypes() {
    return Arrays.stream(types).map(ColumnType::sql).toList();
  }

  /** The stored batches' rows. Nothing is decoded until a vector is read. */
  BatchIterator read(Iterator<CachedBatch> batches) {
    return new BatchIterator() {
      private final StoredColumn[] columns = new StoredColumn[ordinals.length];
      private int position;
      private int end;

      @Override
      public @Nullable Batch next() {
        // No stored batch is empty.
        if (position == end) {
          if (!batches.hasNext()) {
            return null;
          }
          CachedBatch stored = batches.next();
          Arrays.setAll(columns, i -> StoredBatch.open(stored, ordinals[i], types[i]));
          position = 0;
          end = stored.numRows();
        }
        int rows = Math.min(Batch.MAX_ROWS, end - position);
        Vector[] vectors = new Vector[columns.length];
        for (int i = 0; i < vectors.length; i++) {
          vectors[i] = columns[i].slice(position, rows);
        }
        position += rows;
        return new Batch(rows, vectors);
      }
    };
  }
}
