package dev.kindling.warmup;

import java.util.List;

/** Everyday queries over the {@link SampleTables}, with constants that change. */
final class SampleQueries {
  /** {@code $t} is a table, and {@code $n} a small number. */
  private static final List<String> FORMS =
      List.of(
          """
          SELECT sum(price * quantity) AS revenue, count(*) FROM $t
          WHERE day >= DATE '2023-02-01' AND day < DATE '2023-02-01' + INTERVAL '$n' MONTH
            AND price BETWEEN 1.5 - 0.25 AND $n00 AND quantity < 40""",
          """
          SELECT min(date_add(day, $n)) AS a, max(least(last_day(day), add_months(day, $n))) AS b,
            max(year(day) * 100 + month(day)) AS c, avg(score * $n + 1) AS d, count(note) AS e,
            sum(CASE WHEN quantity > $n THEN id % 7 ELSE 0 END) AS f, max(datediff(day, '2020-01-01'))
          FROM $t""",
          """
          SELECT kind, date_trunc('MONTH', seen) AS month, sum(price) AS total, avg(quantity)
          FROM $t WHERE kind IN ('a', 'c', 'd') AND (score > 0.$n OR note IS NULL)
          GROUP BY kind, 2 ORDER BY total DESC LIMIT 10""",
          """
          SELECT id, kind, coalesce(note, 'none'), price * $n AS due, day, seen, score / 2, quantity > 9
          FROM $t WHERE id % 5 <> 1 AND kind LIKE 'b%'""",
          """
          SELECT r.kind, count(DISTINCT t.quantity), round(sum(t.score), 2) AS score
          FROM $t t JOIN recent r ON t.id = r.id WHERE r.quantity = $n
          GROUP BY r.kind HAVING count(*) > 1 ORDER BY 1""",
          """
          WITH daily AS (SELECT day, kind, max(price) AS top FROM $t WHERE id > $n GROUP BY ALL)
          SELECT *, rank() OVER (PARTITION BY kind ORDER BY top DESC) AS place FROM daily""");

  private int made;

  /** Each form on each table in turn. */
  String next() {
    int tables = SampleTables.NAMES.size();
    String table = SampleTables.NAMES.get(made % tables);
    String form = FORMS.get(made / tables % FORMS.size());
    made++;
    return form.replace("$t", table).replace("$n", Integer.toString(1 + made % 23));
  }

  /** How many queries it takes to have seen all. */
  static int kinds() {
    return FORMS.size() * SampleTables.NAMES.size();
  }
}
