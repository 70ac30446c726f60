package dev.kindling.source.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.testing.LocalSpark;
import dev.kindling.testing.Outcome;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.classic.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import scala.Function1;
import scala.runtime.BoxedUnit;

/** {@code InstallTrial} has more statements, in a Spark with no plugin. */
class DeltaLakeTest {
  @TempDir private Path folder;

  @Test
  void kindlingReadsMappedColumnsAndLeavesOutDeletedRows() throws ReflectiveOperationException {
    SparkSession session = withDelta();
    String table = "delta.`" + folder + "`";
    session.sql(
        """
        CREATE TABLE %s USING delta PARTITIONED BY (part)
        TBLPROPERTIES (delta.enableDeletionVectors = true, delta.columnMapping.mode = 'name')
        AS SELECT id, int(id / 2500) part, if(id %% 5 = 0, NULL, struct(id * 2 a, string(id) b)) s
        FROM range(0, 5000, 1, 1)\
        """
            .formatted(table));
    session.sql("DELETE FROM " + table + " WHERE id % 11 = 3 AND id < 2000");

    String totals = "SELECT part, count(*), sum(id % 7), max(s.b) FROM " + table;
    assertThat(session.sql("SELECT id FROM " + table).count()).isEqualTo(5000 - 182);
    for (String query :
        List.of(
            totals + " WHERE s.a > 100 GROUP BY part", totals + " VERSION AS OF 0 GROUP BY part")) {
      session.conf().set("spark.kindling.mode", "off");
      Outcome expected = Outcome.of(session, query);
      assertThat(expected.rows()).as(query + ": " + expected.error()).hasSize(2);
      session.conf().set("spark.kindling.mode", "auto");
      Readers readers = Readers.fromNow();
      Outcome.of(session, query).assertSameAs(expected, query);
      assertThat(readers.used()).as(query).containsExactly("kindling");
    }
  }

  private static SparkSession withDelta() throws ReflectiveOperationException {
    LocalSpark.session();
    @SuppressWarnings("unchecked")
    var delta =
        (Function1<SparkSessionExtensions, BoxedUnit>)
            Class.forName("io.delta.sql.DeltaSparkSessionExtension")
                .asSubclass(Function1.class)
                .getConstructor()
                .newInstance();
    SparkSession session =
        SparkSession.builder()
            .withExtensions(delta)
            .config(
                "spark.sql.catalog.spark_catalog",
                "org.apache.spark.sql.delta.catalog.DeltaCatalog")
            .config("spark.databricks.delta.snapshotPartitions", "1")
            .config("spark.kindling.tier", "primitives")
            .create();
    SparkSession.setActiveSession(session);
    return session;
  }
}
