package dev.kindling.source.cache;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.spark.Scala;
import java.util.List;
import org.apache.spark.api.python.PythonEvalType;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.execution.ApplyColumnarRulesAndInsertTransitions;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.TableCacheQueryStageExec;
import org.apache.spark.sql.execution.python.ArrowEvalPythonExec;
import org.junit.jupiter.api.Test;

class RowsForPythonTest {
  @Test
  void anArrowUdfReadsACachedTableByRows() {
    SparkSession spark = Tables.session();
    var table = spark.range(9).selectExpr("string(id) COLLATE UTF8_LCASE AS s").cache();
    SparkPlan scan = Tables.scan(table);
    var transitions =
        new ApplyColumnarRulesAndInsertTransitions(spark.sessionState().columnarRules(), false);
    for (SparkPlan source : List.of(scan, new TableCacheQueryStageExec(0, scan))) {
      SparkPlan python =
          new ArrowEvalPythonExec(
              Scala.seq(List.of()),
              Scala.seq(List.of()),
              source,
              PythonEvalType.SQL_SCALAR_PANDAS_UDF());
      assertThat(python.supportsColumnar()).isTrue();

      SparkPlan planned = transitions.apply(python);
      assertThat(planned.supportsColumnar()).isFalse();
      assertThat(Tables.rows(planned.children().head())).isEqualTo(Tables.rows(table));
    }
    table.unpersist();
  }
}
