package org.apache.spark.sql.execution.columnar;

import java.io.Serializable;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.columnar.CachedBatch;
import org.apache.spark.sql.columnar.CachedBatchSerializer;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.storage.StorageLevel;
import scala.Option;
import scala.collection.immutable.Map;
import scala.collection.immutable.Seq;

/**
 * What javac reads in place of Spark's class of this name; no class file is made of it. It has the
 * members that Kindling uses, of both Spark 4.2 and 4.3.
 */
public class CachedRDDBuilder implements Serializable {
  public CachedRDDBuilder(
      CachedBatchSerializer serializer,
      StorageLevel level,
      SparkPlan plan,
      Option<String> name,
      LogicalPlan source) {}

  public CachedRDDBuilder(
      CachedBatchSerializer serializer,
      StorageLevel level,
      SparkPlan plan,
      Option<String> name,
      LogicalPlan source,
      boolean repeatable,
      boolean selective,
      Seq<Map<String, String>> fileOptions) {}

  public native CachedBatchSerializer serializer();

  public native StorageLevel storageLevel();

  public native SparkPlan cachedPlan();

  public native RDD<CachedBatch> cachedColumnBuffers();

  public native boolean isCachedColumnBuffersLoaded();

  public native long materializedRowCount();

  public native long materializedSizeInBytes();

  public native void clearCache(boolean blocking);
}
