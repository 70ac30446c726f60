package dev.kindling.sqlfiles;

import dev.kindling.spark.Scala;
import dev.kindling.testing.LocalSpark;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.columnar.InMemoryRelation;
import org.apache.spark.sql.execution.columnar.InMemoryTableScanExec;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.storage.StorageLevel;
import scala.Option;

/** Plans a table of literals as a scan of Kindling's cache, so that kernels can read it. */
final class LiteralTables extends org.apache.spark.sql.execution.SparkStrategy {
  /** The session setting that turns it on. */
  static final String ENABLED = "test.cacheLiteralTables";

  private final org.apache.spark.sql.classic.SparkSession plain =
      (org.apache.spark.sql.classic.SparkSession) LocalSpark.stock();
  private final Map<LogicalPlan, InMemoryRelation> cached = new ConcurrentHashMap<>();

  @Override
  public scala.collection.immutable.Seq<SparkPlan> apply(LogicalPlan plan) {
    if (!(plan instanceof LocalRelation table)
        || table.output().isEmpty()
        || table.data().isEmpty()
        || !Boolean.parseBoolean(SQLConf.get().getConfString(ENABLED, "false"))) {
      return Scala.seq(List.of());
    }
    InMemoryRelation relation = cached.computeIfAbsent(table, this::cache);
    return Scala.seq(
        List.of(new InMemoryTableScanExec(table.output(), Scala.seq(List.of()), relation)));
  }

  void clear() {
    cached.values().forEach(relation -> relation.cacheBuilder().clearCache(false));
  }

  private InMemoryRelation cache(LogicalPlan table) {
    QueryExecution query =
        org.apache.spark.sql.classic.Dataset.ofRows(plain, table).queryExecution();
    return org.apache.spark.sql.execution.columnar.InMemoryRelation$.MODULE$
        .apply(StorageLevel.MEMORY_ONLY(), query, Option.empty())
        .withOutput(table.output());
  }
}
