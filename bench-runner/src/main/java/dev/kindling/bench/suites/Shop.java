package dev.kindling.bench.suites;

import dev.kindling.bench.engines.Query;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.SequencedMap;

/** The visits to a made-up web shop, and queries that group or shuffle them by many keys. */
final class Shop {
  /** Visitors and pages are skewed, as powers of a uniform number. */
  private static final String VISITS =
      """
      SELECT id AS event_id, visitor, timestamp_seconds(1767225600 + id * 3 div 2) AS ts,
        concat('https://', element_at(array('shop', 'www', 'm', 'blog'), CAST(b % 4 + 1 AS INT)),
          '.example.org/',
          element_at(array('books', 'garden', 'tools', 'toys', 'café', 'music', 'sale'),
            CAST(page % 7 + 1 AS INT)),
          '/item-', page,
          if(b % 5 = 0, concat('?utm_source=',
            element_at(array('mail', 'ads', 'partner'), CAST(c % 3 + 1 AS INT))), '')) AS url,
        if(c % 6 = 0,
          concat(element_at(array('red ', 'Cheap ', 'größe ', 'best '), CAST(b % 4 + 1 AS INT)),
            'thing ', page % 20011), '') AS phrase,
        element_at(array('US', 'DE', 'FR', 'JP', 'BR', 'IN', 'GB', 'PL'),
          CAST(visitor % 8 + 1 AS INT)) AS country,
        element_at(array('phone', 'desktop', 'tablet'), CAST(visitor % 3 + 1 AS INT)) AS device,
        if(c % 20 = 1, 'buy', if(c % 5 = 2, 'cart', 'view')) AS action, page % 50000 AS product_id,
        CAST(20 + c % 3000 AS INT) AS load_ms,
        if(c % 20 = 1, CAST((b % 30000) / 100 AS DECIMAL(12, 2)), NULL) AS amount
      FROM (
        SELECT id, CAST(pow(pmod(xxhash64(id, 1), 1000000) / 1e6, 2) * 600000 AS BIGINT) AS visitor,
          CAST(pow(pmod(xxhash64(id, 2), 1000000) / 1e6, 3) * 400000 AS BIGINT) AS page,
          pmod(xxhash64(id, 3), 1000003) AS b, pmod(xxhash64(id, 4), 1000003) AS c
        FROM range(0, <rows>, 1, 2))\
      """;

  private static final SequencedMap<String, String> QUERIES = new LinkedHashMap<>();

  static {
    QUERIES.put(
        "visitors",
        """
        SELECT count(*), sum(n), max(spent)
        FROM (SELECT visitor, count(*) n, sum(amount) spent FROM visits GROUP BY 1)\
        """);
    QUERIES.put(
        "pages",
        "SELECT count(*), max(n) FROM (SELECT url, device, count(*) n FROM visits GROUP BY 1, 2)");
    QUERIES.put("distinct", "SELECT count(DISTINCT product_id, country) FROM visits");
    QUERIES.put(
        "events",
        """
        SELECT count(*), max(ms)
        FROM (SELECT ts, visitor, max(load_ms) ms FROM visits GROUP BY 1, 2)\
        """);
    QUERIES.put(
        "repartition",
        """
        SELECT max(length(url) + load_ms), max(ts)
        FROM (SELECT /*+ REPARTITION(8, visitor) */ * FROM visits)\
        """);
  }

  private Shop() {}

  static List<String> queryNames() {
    return List.copyOf(QUERIES.sequencedKeySet());
  }

  static Query query(String name) {
    return Query.collect(Objects.requireNonNull(QUERIES.get(name)));
  }

  /** The folder with the table's two Parquet files. */
  static Path visits(Bench bench, long rows) throws IOException, InterruptedException {
    Query select = Query.collect(VISITS.replace("<rows>", Long.toString(rows)));
    return Dataset.stored(
        bench, "shop-" + rows, "visits", folder -> bench.fleet().stock().save(select, folder));
  }
}
