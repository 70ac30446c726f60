package dev.kindling.source.cache;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.spark.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BindReferences;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.GreaterThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.LessThan;
import org.apache.spark.sql.catalyst.expressions.LessThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.package$;
import org.apache.spark.sql.classic.Dataset;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.columnar.CachedBatch;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PruningTest {
  /** Ten batches of ten rows. */
  private static final String SORTED =
      """
      SELECT id, id >= 90 AS flag, id div 10 AS tens, if(id < 20, NULL, id) AS late,
        concat('k', lpad(id, 2, '0')) AS s,
        concat(if(id % 2 = 0, 'k', 'K'), lpad(id, 2, '0')) COLLATE UTF8_LCASE AS folded,
        CASE WHEN id = 55 THEN double('NaN') WHEN id < 10 THEN double('-0.0') ELSE double(id) END AS x,
        cast(id AS decimal(38, 0)) * 1000000000000000000000 AS wide,
        if(id = 31, NULL, array(id)) AS list
      FROM range(0, 100, 1, 1)
      """;

  private static final List<BiFunction<Expression, Expression, Expression>> COMPARISONS =
      List.of(
          EqualTo::new,
          EqualNullSafe::new,
          LessThan::new,
          LessThanOrEqual::new,
          GreaterThan::new,
          GreaterThanOrEqual::new,
          (left, right) -> new Not(new EqualTo(left, right)));

  private final SparkSession spark =
      Tables.session(Tables.BATCH_SIZE + 10, "spark.sql.inMemoryTableScanStatistics.enable=true");

  @AfterEach
  void uncache() {
    spark.catalog().clearCache();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          id = 42                                       | 1
          id <=> 100                                    | 0
          id < 10                                       | 1
          10 >= id                                      | 2
          id > 15 AND id * id > 0 AND id <= 30          | 3
          id < 5 OR id > 95                             | 2
          id < 5 OR id * id = 49                        | 10
          id IN (3, 77, NULL)                           | 2
          id IN (1, 2, 3, 4, 5, 6, 7, 8, 9, 61, 62, NULL) | 2
          tens != 4                                     | 9
          flag                                          | 1
          NOT flag                                      | 9
          late IS NULL                                  | 2
          late IS NOT NULL                              | 8
          list IS NULL                                  | 1
          list = array(7L)                              | 10
          s LIKE 'k4%'                                  | 1
          startswith(s, 'k45')                          | 1
          folded = 'K42'                                | 1
          startswith(folded, 'K4')                      | 10
          x = double('NaN')                             | 1
          x > 1000                                      | 1
          x = 0                                         | 1
          x < 0                                         | 0
          wide > 89000000000000000000000                | 1
          id > 90 AND rand(1) < 0.5                     | 10
          """)
  void onlyBatchesThatMayMatchAreRead(String predicate, long batches) {
    Dataset<Row> table = spark.sql(SORTED);
    List<UnsafeRow> expected = Tables.rows(table.where(predicate));
    table.cache();
    assertThat(Tables.rows(table.where(predicate))).isEqualTo(expected);
    var scan = Tables.scan(table.where(predicate));
    scan.executeCollect();
    assertThat(scan.readBatches().value()).isEqualTo(batches);
  }

  @Test
  void noComparisonSkipsABatchWithAMatchingRow() {
    for (String sql : List.of(Tables.edge(), Tables.EXOTIC)) {
      Dataset<Row> table = Tables.session(Tables.BATCH_SIZE + 3).sql(sql).where("id < 300");
      List<UnsafeRow> rows = Tables.rows(table);
      List<CachedBatch> batches = Tables.batches(table.cache());
      var columns = Tables.scan(table).relation().output();
      SplittableRandom random = new SplittableRandom(7);
      int skipped = 0;
      for (int field = 0; field < columns.size(); field++) {
        for (Expression predicate : predicates(columns.apply(field), field, rows, random)) {
          BatchPredicate condition = Conditions.of(Scala.seq(List.of(predicate)), columns);
          Expression bound =
              BindReferences.bindReference(
                  predicate, package$.MODULE$.AttributeSeq(columns), false);
          for (int batch = 0; batch < batches.size(); batch++) {
            if (!condition.mayHold(batches.get(batch))) {
              skipped++;
              assertThat(rows.subList(3 * batch, 3 * batch + 3))
                  .as("%s", predicate)
                  .noneMatch(row -> Boolean.TRUE.equals(bound.eval(row)));
            }
          }
        }
      }
      assertThat(skipped).isGreaterThan(10_000);
    }
  }

  /** Comparisons of a column with its own values, which are the ones that meet its bounds. */
  private static List<Expression> predicates(
      Attribute column, int field, List<UnsafeRow> rows, SplittableRandom random) {
    List<Expression> predicates = new ArrayList<>();
    List<Expression> constants = new ArrayList<>();
    for (int i = 0; i < 12; i++) {
      Object value = rows.get(random.nextInt(rows.size())).get(field, column.dataType());
      Literal constant = new Literal(value, column.dataType());
      constants.add(constant);
      for (var comparison : COMPARISONS) {
        predicates.add(
            i % 2 == 0 ? comparison.apply(column, constant) : comparison.apply(constant, column));
      }
    }
    predicates.add(new In(column, Scala.seq(constants.subList(0, 3))));
    return predicates;
  }
}
