package dev.kindling.parquet;

import dev.kindling.columns.FlatVector;
import org.apache.spark.sql.types.DataType;

/** A view on a decoder's batch. It has the nulls; each kind adds the getters of its types. */
abstract sealed class DecodedVector extends FlatVector
    permits BooleanVector, NumberVector, BytesVector {
  final Validity validity;

  DecodedVector(DataType type, Validity validity) {
    super(type);
    this.validity = validity;
  }

  @Override
  protected final int rows() {
    return validity.rows();
  }

  @Override
  public final boolean hasNull() {
    return validity.nulls() > 0;
  }

  @Override
  public final int numNulls() {
    return validity.nulls();
  }

  @Override
  public final boolean isNullAt(int row) {
    return validity.isNull(row);
  }
}
