package dev.kindling.operator.aggregate;

import dev.kindling.bridge.ArrayLayout;
import dev.kindling.bridge.ColumnType;
import dev.kindling.kernels.vector.VectorBuilder;
import java.util.Arrays;
import org.apache.spark.sql.catalyst.expressions.UnsafeArrayData;
import org.apache.spark.sql.catalyst.expressions.XXH64;
import org.apache.spark.sql.execution.columnar.DOUBLE;
import org.apache.spark.sql.execution.columnar.FLOAT;
import org.apache.spark.sql.execution.columnar.INT;
import org.apache.spark.sql.execution.columnar.LONG;
import org.apache.spark.sql.execution.columnar.STRING;
import org.apache.spark.unsafe.Platform;
import scala.runtime.Statics;

/**
 * The distinct elements that {@code collect_set} has gathered for a group. Spark keeps them in a
 * Scala {@code mutable.HashSet}, and the value has that set's order: by bucket, then by hash code,
 * then by arrival. So this follows how many buckets that set would have.
 */
final class ElementSet extends ElementList {
  private static final int FIRST_BUCKETS = 16;
  private static final int MAX_BUCKETS = 1 << 30;
  private static final double LOAD_FACTOR = 0.75;

  /** Open addressing. An entry has an element's hash, and below it its position plus one. */
  private long[] index = new long[4];

  private boolean hasNull;
  private int buckets = FIRST_BUCKETS;

  ElementSet(GroupStates states, ColumnType type) {
    super(states, type);
  }

  /** Announces a row's element. Scala's set grows for one, even if it has it already. */
  void expectRow() {
    if (size() + 1 >= (int) (buckets * LOAD_FACTOR) && buckets < MAX_BUCKETS) {
      buckets *= 2;
    }
  }

  @Override
  void add(long value) {
    int hash = (int) (XXH64.hashLong(value, 0) >>> Integer.SIZE);
    int mask = index.length - 1;
    int at = hash & mask;
    for (; index[at] != 0; at = (at + 1) & mask) {
      if (hashOf(index[at]) == hash && holdsAt((int) index[at] - 1, value)) {
        return;
      }
    }
    super.add(value);
    enter(at, hash);
  }

  @Override
  void add(byte[] source, int start, int length) {
    long address = (long) Platform.BYTE_ARRAY_OFFSET + start;
    int hash = (int) XXH64.hashUnsafeBytes(source, address, length, 0);
    int mask = index.length - 1;
    int at = hash & mask;
    for (; index[at] != 0; at = (at + 1) & mask) {
      if (hashOf(index[at]) == hash && holdsAt((int) index[at] - 1, source, start, length)) {
        return;
      }
    }
    super.add(source, start, length);
    enter(at, hash);
  }

  @Override
  void addNull() {
    if (!hasNull) {
      hasNull = true;
      super.addNull();
    }
  }

  /** Scala's set makes room for the other set alone, and does not grow while it takes it in. */
  @Override
  void merge(byte[] source, int start, int length) {
    int wanted = (int) ((ArrayLayout.count(source, arrayIn(source, start)) + 1) / LOAD_FACTOR);
    buckets = Math.clamp(2L * Integer.highestOneBit(wanted - 1), buckets, MAX_BUCKETS);
    super.merge(source, start, length);
  }

  @Override
  void evaluate(VectorBuilder to) {
    byte[] array = toArray(0, size() < 2 ? null : order());
    to.appendBytes(array, 0, array.length);
  }

  @Override
  byte[] save() {
    byte[] saved = toArray(Long.BYTES, null);
    ArrayLayout.write(saved, 0, Long.BYTES, buckets);
    return saved;
  }

  @Override
  void restore(byte[] source, int start, int length) {
    buckets = (int) ArrayLayout.read(source, start, Long.BYTES);
    addAll(source, start + Long.BYTES);
  }

  @Override
  long contents() {
    return super.contents() + (long) Long.BYTES * index.length;
  }

  private static int hashOf(long entry) {
    return (int) (entry >>> Integer.SIZE);
  }

  /** Enters the last element, and keeps a quarter of the index free. */
  private void enter(int free, int hash) {
    index[free] = (long) hash << Integer.SIZE | size();
    if (size() < index.length - index.length / 4) {
      return;
    }
    long[] old = index;
    index = new long[Math.multiplyExact(old.length, 2)];
    int mask = index.length - 1;
    for (long entry : old) {
      if (entry != 0) {
        int at = hashOf(entry) & mask;
        while (index[at] != 0) {
          at = (at + 1) & mask;
        }
        index[at] = entry;
      }
    }
    resized();
  }

  private int[] order() {
    byte[] bytes = toArray(0, null);
    UnsafeArrayData elements = new UnsafeArrayData();
    elements.pointTo(bytes, Platform.BYTE_ARRAY_OFFSET, bytes.length);
    long[] keys = new long[size()];
    for (int position = 0; position < keys.length; position++) {
      int code = elements.isNullAt(position) ? 0 : hashCode(elements, position);
      int hash = code ^ (code >>> 16);
      // The bucket's bits come first. The rest order a bucket's elements as signed numbers.
      int rank =
          Integer.rotateRight(hash ^ Integer.MIN_VALUE, Integer.numberOfTrailingZeros(buckets));
      keys[position] = Integer.toUnsignedLong(rank) << (Integer.SIZE - 1) | position;
    }
    Arrays.sort(keys);
    int[] order = new int[keys.length];
    Arrays.setAll(order, i -> (int) keys[i] & Integer.MAX_VALUE);
    return order;
  }

  /** Spark's set holds a float or a double as its bits. */
  private int hashCode(UnsafeArrayData elements, int position) {
    return switch (type.kind()) {
      case INT, FLOAT -> elements.getInt(position);
      case LONG, DOUBLE -> Statics.longHash(elements.getLong(position));
      case STRING -> elements.getUTF8String(position).hashCode();
      default -> Statics.anyHash(elements.get(position, type.sql()));
    };
  }
}
