package dev.kindling.bench.suites;

import dev.kindling.bench.engines.Query;
import dev.kindling.cli.Workloads;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.SplittableRandom;

/** The SQL that the suites time beside that of {@link Workloads}. */
final class Queries {
  /** Date functions whose argument changes from row to row. */
  static final List<String> EIGHT_FUNCTIONS =
      List.of(
          "date_add(d, i % 7)",
          "add_months(d2, i % 7)",
          "last_day(date_sub(d, i % 7))",
          "year(date_add(d2, i % 7))",
          "quarter(add_months(d, i % 7))",
          "dayofyear(date_sub(d2, i % 7))",
          "trunc(date_add(d, i % 7), 'QUARTER')",
          "datediff(next_day(date_add(d2, i % 7), 'SUNDAY'), d)");

  private Queries() {}

  static Query newShape(int seed, String table) {
    return Query.collect(Workloads.maxOf(Workloads.newShape(new SplittableRandom(seed)), table));
  }

  /** Each key comes twice, once in each partition. The outer query keeps the answer small. */
  static Query manyKeys(long keys) {
    return Query.collect(
        """
        SELECT count(*), sum(n), max(total), sum(total %% 1000 * (k %% 1000))
        FROM (SELECT id %% %s * 7919 AS k, count(*) AS n, sum(id) AS total
              FROM range(0, %s, 1, 2) GROUP BY 1)\
        """
            .formatted(keys, 2 * keys));
  }

  /** A query that the build took from Spark's test jar, such as {@code q1} of {@code tpch}. */
  static Query tpc(String benchmark, String query) throws IOException {
    String resource = "/" + benchmark + "/" + query + ".sql";
    try (InputStream text = Queries.class.getResourceAsStream(resource)) {
      if (text == null) {
        throw new IOException("the build has no " + resource + "; run 'mvn install' again");
      }
      // The versions of TPC-DS name this column differently, and the generator has the later name.
      return Query.collect(new String(text.readAllBytes(), StandardCharsets.UTF_8))
          .reading("c_last_review_date_sk", "c_last_review_date");
    }
  }
}
