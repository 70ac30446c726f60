package dev.kindling.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.testing.LocalSpark;
import dev.kindling.testing.Outcome;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A user's function may fail, with a checked exception, or be slow, in a row that Spark skips. */
class UserFunctionsTest {
  private static final AtomicInteger CALLS = new AtomicInteger();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT failsAt7(id), id % 3 FROM range(0, 20, 1, 1) LIMIT 5",
        "SELECT x FROM (SELECT id, failsAt7(id) AS x FROM range(0, 20, 1, 1)) a JOIN range(5) b ON"
            + " a.id = b.id",
        "SELECT id FROM range(0, 20, 1, 1) ORDER BY -id, failsAt7(id)",
        "SELECT id FROM range(3) a WHERE EXISTS (SELECT 1 FROM range(0, 9, 1, 1) b WHERE"
            + " failsAt7(a.id + b.id) > 2)"
      })
  void aFailureInARowThatSparkSkipsIsNotRaised(String sql) {
    Outcome expected = Outcome.of(withFunctions(LocalSpark.stock()), sql);
    Outcome actual =
        Outcome.of(withFunctions(LocalSpark.session("spark.kindling.tier=primitives")), sql);

    assertThat(expected.error()).isNull();
    actual.assertSameAs(expected, sql);
    assertThat(actual.plan().toString()).contains("Kindling");
  }

  @Test
  void aFailureThatSparkComesToIsRaisedAsItIs() {
    String sql = "SELECT failsAt7(id), id % 3 FROM range(0, 20, 1, 1)";
    Outcome expected = Outcome.of(withFunctions(LocalSpark.stock()), sql);

    assertThat(expected.error()).isNotNull();
    Outcome.of(withFunctions(LocalSpark.session("spark.kindling.tier=primitives")), sql)
        .assertSameAs(expected, sql);
  }

  @Test
  void underALimitAFunctionIsCalledOnlyForTheRowsThatAreWanted() {
    SparkSession session = withFunctions(LocalSpark.session());
    CALLS.set(0);

    session.sql("SELECT counted(id), round(id, -1) FROM range(0, 5000, 1, 1) LIMIT 5").collect();

    assertThat(CALLS.get()).isBetween(5, 6);
  }

  private static SparkSession withFunctions(SparkSession session) {
    UDF1<Long, Long> failsAt7 =
        id -> {
          if (id == 7) {
            throw new IllegalArgumentException("seven");
          }
          return id;
        };
    UDF1<Long, Integer> counted = _ -> CALLS.incrementAndGet();
    session.udf().register("failsAt7", failsAt7, DataTypes.LongType);
    session.udf().register("counted", counted, DataTypes.IntegerType);
    return session;
  }
}
