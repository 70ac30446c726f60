package dev.kindling.spark;

import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.ArrowUtils$;

/** The Arrow schema in which Spark sends a result. */
public final class ArrowSchemas {
  private ArrowSchemas() {}

  public static Schema of(
      StructType schema, String zone, boolean uniqueNames, boolean largeOffsets) {
    return SparkRelease.CURRENT == SparkRelease.V4_2
        ? of42(schema, zone, uniqueNames, largeOffsets)
        : of43(schema, zone, uniqueNames, largeOffsets);
  }

  @OnlyOn(SparkRelease.V4_2)
  private static Schema of42(
      StructType schema, String zone, boolean uniqueNames, boolean largeOffsets) {
    return ArrowUtils$.MODULE$.toArrowSchema(schema, zone, uniqueNames, largeOffsets);
  }

  @OnlyOn(SparkRelease.V4_3)
  private static Schema of43(
      StructType schema, String zone, boolean uniqueNames, boolean largeOffsets) {
    ArrowUtils$ spark = ArrowUtils$.MODULE$;
    return spark.toArrowSchema(
        schema, zone, uniqueNames, largeOffsets, spark.toArrowSchema$default$5());
  }
}
