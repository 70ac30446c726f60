package dev.kindling.source.range;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.testing.LocalSpark;
import dev.kindling.testing.Outcome;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RangeRuleTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          0, 5000, 1, 3                                                  | true
          7, -9000, -3, 4                                                | true
          0, 3, 1, 8                                                     | true
          9223372036854770000, 9223372036854775807, 2, 2                 | true
          -9223372036854775808, 9223372036854775807, 4000000000000000, 3 | true
          0, 9223372036854775807, 4611686018427387904, 1                 | false
          5, 5, 1, 2                                                     | false
          """)
  void rowsAndPartitionsAreSparks(String arguments, boolean accepted) {
    String sql =
        "SELECT id, id % 7 * 3 + id div 5 AS x FROM range(" + arguments + ") WHERE id % 11 <> 3";
    Supplier<Dataset<Row>> stock = () -> LocalSpark.stock().sql(sql);
    Outcome own = Outcome.of(LocalSpark.session(), sql);
    own.assertSameInOrderAs(Outcome.of(stock), sql);
    assertThat(own.plan().toString().contains("KindlingRange")).isEqualTo(accepted);
    assertThat(partitionSizes(LocalSpark.session().sql(sql)))
        .isEqualTo(partitionSizes(stock.get()));
  }

  private static List<Integer> partitionSizes(Dataset<Row> query) {
    return query.queryExecution().toRdd().toJavaRDD().glom().map(List::size).collect();
  }
}
