package dev.kindling.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.kindling.spark.Scala;
import dev.kindling.testing.LocalSpark;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class ProjectionTest {
  private static final String SCHEMA =
      "d date, d2 date, i int, l bigint, ym interval year to month";

  private static List<String> sql(String... expressions) {
    return Projection.of(SCHEMA, List.of(expressions)).outputs().stream()
        .map(Expression::sql)
        .toList();
  }

  @Test
  void givesTheExpressionsOfARealQuery() {
    List<String> expressions =
        Stream.of(
                Workloads.ladder(2),
                Workloads.chains(),
                Workloads.mixed(),
                Workloads.newShape(new Random(7)),
                List.of("i + (1 + 2)", "try_add(i, l)", "YEAR(d) IN (2020, 2021)", "nvl(i, 0)"))
            .flatMap(List::stream)
            .toList();
    SparkSession spark = LocalSpark.stock();
    spark
        .createDataFrame(
            spark.sparkContext().emptyRDD(Scala.tag(Row.class)), StructType.fromDDL(SCHEMA))
        .createOrReplaceTempView("t");
    Project real =
        (Project) spark.sql(Workloads.rowsOut(expressions, "t")).queryExecution().optimizedPlan();

    assertThat(sql(expressions.toArray(String[]::new)))
        .containsExactlyElementsOf(
            Scala.list(real.expressions()).stream()
                .map(alias -> alias.children().head().sql().replaceAll("\\bt\\.", ""))
                .toList());
  }

  @Test
  void takesBareColumnsAliasesAndConstants() {
    assertThat(sql("I", "year(d) AS y", "1 + 2")).containsExactly("I", "year(d)", "3");
  }

  @Test
  void inlinesWhatSparkMovesToALowerProjection() {
    assertThat(sql("nullif(year(d), 7)"))
        .containsExactly("(IF((year(d) = 7), CAST(NULL AS INT), year(d)))");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          year(          | PARSE_SYNTAX_ERROR
          i FROM secrets | PARSE_SYNTAX_ERROR
          i; DROP TABLE t | PARSE_SYNTAX_ERROR
          nope + 1       | UNRESOLVED_COLUMN
          nope(i)        | UNRESOLVED_ROUTINE
          year(d, d)     | WRONG_NUM_ARGS
          d * d          | DATATYPE_MISMATCH
          1 div 0        | DIVIDE_BY_ZERO
          max(i)         | row by row
          explode(array(i)) | row by row
          *              | several columns
          (SELECT 1 FROM t) | TABLE_OR_VIEW_NOT_FOUND
          """)
  void namesABadExpressionAndItsFault(String text, String fault) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> sql("year(d)", text))
        .withMessageStartingWith("bad expression '" + text + "'")
        .withMessageContaining(fault)
        .withMessageNotContaining("\n");
  }

  @Test
  void refusesNestingThatWouldOverflowTheStack() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> sql("i" + " + i".repeat(20_000)))
        .satisfies(error -> assertThat(error.getMessage()).hasLineCount(1).hasSizeLessThan(500));
  }

  @ParameterizedTest
  @CsvSource({"d dat,UNSUPPORTED_DATATYPE", "d,PARSE_SYNTAX_ERROR", "'',PARSE_EMPTY_STATEMENT"})
  void namesABadSchemaAndItsFault(String schema, String fault) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Projection.of(schema, List.of("1")))
        .withMessageStartingWith("bad schema '" + schema + "'")
        .withMessageContaining(fault);
  }
}
