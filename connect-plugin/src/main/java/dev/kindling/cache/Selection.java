package dev.kindling.cache;

import static java.util.Objects.requireNonNull;

import dev.kindling.support.Scala;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.columnar.CachedBatch;
import scala.collection.immutable.Seq;

/** The columns that a scan reads. */
final class Selection implements Serializable {
  private static final long serialVersionUID = 1;

  private final int[] ordinals;
  private final ColumnType[] types;

  Selection(Seq<Attribute> cached, Seq<Attribute> selected) {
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

  int size() {
    return ordinals.length;
  }

  CachedVector[] open(CachedBatch batch) {
    CachedVector[] vectors = new CachedVector[ordinals.length];
    for (int i = 0; i < vectors.length; i++) {
      vectors[i] = Batch.open(batch, ordinals[i], types[i]);
    }
    return vectors;
  }
}
