-- Cases for the functions that kernels compute, written by a model, in the format of cases.sql.
-- "-- kernels: all" demands that nothing is declined and that the pinned tier takes rows.

-- name: integers
-- kernels: all
SELECT id, i + j, i - j, i * j, -i, abs(j), l + m, l div m, l % m, pmod(l, m), l / m, y * y, h - y, -y, abs(h), i div j,
  i % 7, pmod(i, -7), l div 1000, pmod(y, 3Y), h % 11S, i & j, l | m, y ^ h, ~i, bit_count(l), bit_count(y), bit_count(b),
  getbit(l, pmod(k, 64)), shiftleft(i, k), shiftright(l, k), shiftrightunsigned(i, j) FROM edge WHERE id >= 4096;

-- name: integers_wrap
-- set: spark.sql.ansi.enabled=false
-- kernels: all
SELECT id, i + j, l * m, -y, abs(h), y * y, i div j, l div 0, l % j, pmod(i, k), pmod(y, h), i / j, cast(l AS tinyint),
  cast(i AS smallint), cast(d AS int), cast(d AS boolean), make_date(2023, k, y) FROM edge;

-- name: try_forms
-- kernels: all
SELECT id, try_add(i, j), try_subtract(y, 100Y), try_multiply(l, m), try_divide(i, j), try_mod(l, m), try_add(ym, ym),
  try_multiply(ym, i), try_multiply(ym, l), try_cast(l AS int), try_cast(i AS tinyint), try_cast(ym AS smallint),
  try_cast(l AS interval year), try_add(d, k), try_divide(ym, k) FROM edge;

-- name: casts
-- kernels: all
SELECT id, cast(b AS tinyint), cast(b AS bigint), cast(b AS double), cast(l AS boolean), cast(y AS bigint),
  cast(k AS tinyint), cast(l AS double), cast(k AS interval year), cast(h AS interval month), cast(ym AS bigint),
  cast(ym AS interval year), cast(cast(ym AS interval year) AS int), cast(x AS boolean) FROM edge WHERE id >= 4096;

-- name: dates
-- kernels: all
SELECT id, year(d), quarter(d), month(d), day(d), dayofweek(d), weekday(d), dayofyear(d), weekofyear(d),
  extract(YEAROFWEEK FROM d), date_add(d, i % 7), date_sub(d, y), datediff(d, e), add_months(d, k), d + ym, d - ym,
  d + INTERVAL 3 DAYS, d - make_interval(0, 1, 0, 2), last_day(d), next_day(d, 'SUN'), next_day(d, 'monday'),
  next_day(d, 'TH'), trunc(d, 'YEAR'), trunc(d, 'QUARTER'), trunc(d, 'MON'), trunc(d, 'WEEK'), trunc(d, 'HOUR'),
  make_date(year(e), month(d), 28), make_ym_interval(k, y), date_from_unix_date(i) FROM edge WHERE id >= 4096;

-- name: functions_of_one_date
SELECT id, date_format(near, 'yyyy-MM'), string(near), date_format(near, 'EEEE'), hash(near), string(far)
FROM (SELECT id, date_from_unix_date(if(id % 9 = 0, NULL, int(id * 37 % 32768))) AS near, date_from_unix_date(int(id * 7 - 900)) AS far
  FROM edge DISTRIBUTE BY id % 2);

-- name: intervals
-- kernels: all
SELECT id, ym + ym, ym - INTERVAL '1-2' YEAR TO MONTH, -ym, abs(ym), ym * k, ym * cast(y AS bigint), ym / j, ym / 2, ym / -8L,
  ym div INTERVAL '5' MONTH, extract(YEAR FROM ym), extract(MONTH FROM ym), ym > INTERVAL '2' YEAR FROM edge WHERE id >= 4096;

-- name: interval_overflows_without_ansi
-- set: spark.sql.ansi.enabled=false
-- raises: INTERVAL_ARITHMETIC_OVERFLOW.WITH_SUGGESTION
-- kernels: all
SELECT cast(i AS interval month) + cast(j AS interval month) FROM edge;

-- name: logic
-- kernels: all
SELECT id, i <=> j, l <= m, d > e, b < (k > 0), i IN (j, 7, NULL), k IN (1, 2, 3, 5, 8, 13, 21, 34, -1, -2, -3, -5),
  y NOT IN (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, NULL), b AND i > 0 OR NOT l = 1, s IS NULL, ts IS NOT NULL,
  coalesce(i, j, 0), if(b, d, e), CASE WHEN k < 0 THEN l WHEN b THEN m END, greatest(i, j, k), least(b, k > 0),
  nullif(k + 1, y), k BETWEEN y AND h, x < z, greatest(x, z) FROM edge;

-- name: decimals_of_128_bits
-- kernels: all
SELECT id, p / q, q / p, w / q, p * 100 / nullif(q, 0), round(q / p, 2), round(q / p, 25), cast(p / q AS decimal(30, 3)), abs(p - q) / q,
  -(p / q), p / q + q / p, p / q - k, (p / q) * p, q / nullif(p, 0), coalesce(p / q, 0), CASE WHEN k > 0 THEN p / q WHEN k <> -1 THEN 1 END,
  p / q > 0.1, p / q <= q / p, p / q = 0, p / q <> 1, p / q IS NULL, w < 12345678901234567890123.5, round(q / p, 2) * 2 + 1
FROM edge WHERE id >= 4096 AND p <> 0 AND q <> 0;

-- name: decimals_of_128_bits_overflow_to_null
-- set: spark.sql.ansi.enabled=false
-- kernels: all
SELECT id, p / q, q / p, w / q, q / w, w / w, w * (w / q), (p / q) * w, p / q + w, w - q / p, cast(q / p AS decimal(9, 4)), cast(w AS decimal(38, 20)),
  round(w / q, 3), abs(q / p), -(p / q), coalesce(p / q, q / p, 7), if(p / q < w, q / p, w), q / p >= w, l / q, q / w IS NOT NULL FROM edge;

-- name: decimals_of_128_bits_tried
-- kernels: all
SELECT id, try_divide(w, q), try_divide(q, p), try_cast(w AS decimal(38, 25)), try_multiply(try_divide(q, p), w),
  CASE WHEN b AND q <> 0 THEN p / q > 1 END FROM edge;

-- name: decimal_of_128_bits_divides_by_zero
-- raises: DIVIDE_BY_ZERO
-- kernels: all
SELECT id, p / q FROM edge;

-- name: decimal_of_128_bits_overflows
-- raises: NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION
-- kernels: all
SELECT id FROM edge WHERE cast(w AS decimal(38, 30)) > 0;

-- name: decimals_of_128_bits_aggregated
-- kernels: all
SELECT c, sum(p / q), max(q / p), sum(p) / sum(q), sum(cast(k AS decimal(7, 2))) / sum(cast(abs(h) AS decimal(7, 2))), avg(q) / avg(p) FROM edge WHERE id >= 4096 AND p <> 0 AND q <> 0 GROUP BY c;

-- name: aggregates
-- kernels: all
SELECT count(*), count(i), count(s), count(i, d), sum(y), sum(i), avg(i), avg(l), sum(z), avg(z), sum(i / 3), min(b), max(b),
  min(y), max(h), min(i), max(l), min(l), max(d), min(ym), max(x), min(x), try_sum(l), try_sum(k), try_avg(ym), try_sum(ym),
  count_if(b), sum(100 div k) FILTER (WHERE k <> 0), count(*) FILTER (WHERE b), max(i) FILTER (WHERE k > 38) FROM edge;

-- name: aggregates_of_few_rows
-- kernels: all
SELECT count(*), sum(l), avg(l), sum(ym), avg(ym), min(l), max(i), min(d) FROM edge WHERE id >= 4096 AND k % 9 = 1;

-- name: aggregates_of_no_rows
-- kernels: all
SELECT count(*), count(i), sum(l), try_sum(l), avg(i), sum(z), sum(ym), avg(ym), min(b), max(y) FROM edge WHERE k * 2 = 1;

-- name: sum_wraps
-- set: spark.sql.ansi.enabled=false
SELECT sum(l), sum(m) FROM edge;

-- name: interval_sum_overflows_without_ansi
-- set: spark.sql.ansi.enabled=false
-- raises: INTERVAL_ARITHMETIC_OVERFLOW.WITH_SUGGESTION
-- kernels: all
SELECT sum(cast(i AS interval month)) FROM edge WHERE i > 0;
