package org.apache.spark.sql.util;

import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.spark.sql.types.StructType;

/**
 * What javac reads in place of Spark's class of this name; no class file is made of it. It has the
 * members that Kindling uses, of both Spark 4.2 and 4.3.
 */
public final class ArrowUtils$ {
  public static ArrowUtils$ MODULE$;

  public native Schema toArrowSchema(
      StructType schema, String zone, boolean uniqueNames, boolean largeOffsets);

  public native Schema toArrowSchema(
      StructType schema, String zone, boolean uniqueNames, boolean largeOffsets, boolean added);

  public native boolean toArrowSchema$default$5();
}
