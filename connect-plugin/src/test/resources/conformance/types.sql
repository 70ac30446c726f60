-- Cases for doubles, decimals, timestamps, strings and grouping, written by a model, in the format
-- of functions.sql.

-- name: floats_and_doubles
-- kernels: all
SELECT id, f + f, f * 0.1F, f - 3F, f % 0.7F, pmod(f, 0.3F), pmod(x, -z), sqrt(z), rint(z), floor(z), ceil(z), round(z, 1),
  bround(z, 3), round(f, 1), isnan(f), nanvl(f, 1F), cast(z AS float), cast(l AS float), cast(z AS int), cast(x AS smallint),
  cast(z AS decimal(12,3)), cast(f AS decimal(30,2)), f < 2F, greatest(f, -f) FROM edge WHERE id >= 4096 AND z <> 0;

-- name: decimals
-- kernels: all
SELECT id, p + q, p - 1, p * 1.5, p * k, -q, abs(q + q), p < q, q IN (1.5, 2), cast(p AS decimal(11,0)), cast(q AS decimal(38,7)),
  try_cast(q AS decimal(5,1)), cast(p AS int), cast(q + q AS bigint), cast(p AS double), cast(p AS float), cast(p AS boolean),
  round(p, -2), bround(q, 2), ceil(p, -1), floor(q, 3), floor(p), coalesce(q, p), try_add(p, p) FROM edge WHERE id >= 4096;

-- name: wide_decimals_pass_between_operators
-- set: spark.sql.ansi.enabled=false
SELECT max(v + v), min(v - p), sum(v), count(v) FROM (SELECT p, w - 1 + p AS v FROM edge WHERE w IS NOT NULL AND k > -39);

-- name: wide_decimals_as_keys_and_extremes
-- kernels: all
SELECT w, count(*), min(w), max(w), sum(p + 1), avg(q) FROM (SELECT p, q, if(id < 4096 OR id > 12000, w, k) AS w FROM edge) GROUP BY w;

-- name: wide_sum_overflows_along_the_way
-- set: spark.sql.ansi.enabled=false
SELECT c, sum(w), avg(w), try_sum(w) FROM edge GROUP BY c;

-- name: wide_sum_overflows
-- raises: ARITHMETIC_OVERFLOW
SELECT b, sum(w) FROM edge WHERE w > 0 GROUP BY b;

-- name: decimal_sum_passes_64_bits
-- kernels: all
SELECT id % 3, sum(cast(9000000000000000000 - id AS decimal(20,0))), avg(cast(id - 9000000000000000000 AS decimal(20,0)))
  FROM range(0, 5000, 1, 2) GROUP BY 1 UNION ALL SELECT 7, sum(cast(9000000000000000000 - id AS decimal(20,0))), 0 FROM range(0, 5000, 1, 2);

-- name: wide_sum_of_one_partition
SELECT avg(cast(concat(repeat('9', 37), id % 10) AS decimal(38,0)) * if(id < 2, 1, -1)) FROM range(0, 4, 1, 1);

-- name: timestamps_in_a_zone
-- set: spark.sql.session.timeZone=America/Sao_Paulo
-- kernels: all
SELECT id, hour(ts), minute(ts), second(nt), extract(SECOND FROM ts), year(ts), cast(ts AS timestamp_ntz), cast(nt AS timestamp),
  cast(d AS timestamp), cast(d AS timestamp_ntz), cast(nt AS date), date_trunc('MINUTE', ts), date_trunc('DAY', ts),
  date_trunc('WEEK', ts), date_trunc('QUARTER', ts), date_trunc('MILLISECOND', ts), date_trunc('never', ts), ts + dt, nt - dt, ts + ym,
  nt + ym, ts - make_interval(0, 1, 0, 2, 3), ts - cast(e AS timestamp), d - e, timestampadd(WEEK, k, ts), timestampadd(QUARTER, k, ts),
  timestampadd(MINUTE, j, nt), timestampdiff(DAY, ts, cast(nt AS timestamp)), unix_seconds(ts), unix_timestamp(d), timestamp_millis(l),
  timestamp_micros(l), from_utc_timestamp(ts, 'Asia/Kathmandu'), to_utc_timestamp(ts, '+03:30'), cast(ts AS double),
  try_cast(ts AS int), cast(i AS timestamp), ts < nt FROM edge WHERE id >= 4096;

-- name: times_of_day
-- kernels: all
SELECT id, hour(t), minute(t), second(t), extract(SECOND FROM t), t - TIME'12:00:00', time_trunc('MINUTE', t),
  time_diff('SECOND', t, TIME'01:02:03'), cast(t AS time(2)), t > TIME'06:00:00'
  FROM (SELECT id, TIME'00:00:00' + cast(pmod(l, 80000) AS interval second) / 7 AS t FROM edge WHERE id >= 4096);

-- name: day_time_intervals
-- kernels: all
SELECT id, dt + dt, -dt, abs(dt), dt * k, dt / j, dt div INTERVAL '1' HOUR, extract(DAY FROM dt), extract(MINUTE FROM dt),
  extract(SECOND FROM dt), cast(dt AS bigint), cast(dt AS interval hour), cast(k AS interval day), try_multiply(dt, l) FROM edge WHERE id >= 4096;

-- name: strings
-- kernels: all
SELECT id, s = c, s <=> c, s <=> 'abc', 'b' <= s, c > s, endswith(s, '5'), s LIKE '%0%1%', s LIKE '2%-%%', s LIKE 'a%a', s NOT LIKE '_',
  c IN ('A', NULL), c NOT IN ('a', 'b', 'c', 'd', 'e', 'f', 'g', 'h', 'i', 'j', 'A', 'B'), length(substring(s, 2)), substring(s, -3, 2),
  lower(c) = 'a', upper(ltrim(s)), left(s, 2), coalesce(s, c, 'none'), if(b, rtrim(s), NULL), substring(s, 3) IS NULL,
  CASE WHEN k < 0 THEN 'low' WHEN contains(s, '1') THEN c END FROM edge;

-- name: strings_behind_other_conditions
-- kernels: all
SELECT count(*), sum(length(s)), max(100 div k) FROM edge WHERE j > 0 AND s NOT LIKE '%1%2%' AND (s > '3' OR c = 'A') AND k <> 0;

-- name: string_guards_a_division
-- kernels: all
SELECT id FROM (SELECT id, k, j, CASE WHEN k = 0 THEN 'zero' ELSE s END AS t FROM edge) WHERE t <> 'zero' AND 100 div k > 3 AND j > 0;

-- name: string_does_not_guard_an_earlier_division
-- raises: DIVIDE_BY_ZERO
-- kernels: all
SELECT id FROM edge WHERE s > '' AND 100 div k > 3 AND k * 0 = 1;

-- name: keys_of_every_type
-- kernels: all
SELECT b, y, h, f, z, p, d, nt, ym, dt, s, count(*), min(f), max(p), min(ts), bool_and(b), bool_or(k > 0) FROM edge GROUP BY ALL;

-- name: computed_string_keys
-- kernels: all
SELECT CASE WHEN k < 0 THEN 'low' WHEN k > 20 THEN lower(c) END, substring(s, 1, 1), if(b, s, c), if(j > 0, 'up', 'down'), sum(p * q),
  count(DISTINCT substring(c, 1, 1)) FROM edge WHERE id >= 4096 AND k % 2 = 0 GROUP BY 1, 2, 3, 4;

-- name: grouped_functions
-- kernels: all
SELECT k % 5, count(s), count(w), count(i, d), sum(i), avg(l), sum(z), avg(z), avg(f), sum(dt), avg(dt), sum(ym), min(y), max(l), max(x),
  min(x), count_if(b), try_sum(l * 4000000), sum(p) FILTER (WHERE c = 'A'), avg(q) FILTER (WHERE k > 99), min(w) FILTER (WHERE k > 99)
  FROM edge WHERE id >= 4096 GROUP BY 1;

-- name: grouped_sum_overflows
-- raises: ARITHMETIC_OVERFLOW
-- kernels: all
SELECT c, sum(l) FROM edge WHERE l > 0 GROUP BY c;

-- name: groups_of_no_rows
-- kernels: all
SELECT c, sum(p), count(*) FROM edge WHERE k * 2 = 1 GROUP BY c;

-- name: distinct_keys_alone
-- kernels: all
SELECT DISTINCT c, -f FROM edge;

-- name: detour_for_a_conjunct
SELECT c, sum(p * k), max(100 div k) FROM edge WHERE j > 0 AND ascii(cast(k AS string)) <> 48 AND i < 7 GROUP BY c;

-- name: detour_for_a_key_and_an_argument
SELECT concat(c, '!'), hash(k) % 3, sum(exp(k)), sum(w / 3), max(year(d)) FROM edge WHERE id >= 4096 GROUP BY 1, 2;

-- name: detour_fails_first_in_the_row
-- raises: CAST_INVALID_INPUT
SELECT id % 2, max(cast(concat('x', id) AS int)), max(100 div id) FROM range(0, 10, 1, 1) GROUP BY 1;

-- name: exchanges_differ_in_a_string_or_a_zone
SELECT c, count(*) FROM edge WHERE s > 'a' GROUP BY c UNION ALL SELECT c, count(*) FROM edge WHERE s > 'b' GROUP BY c UNION ALL
  SELECT c, max(hour(from_utc_timestamp(ts, 'Asia/Tokyo')) + k) FROM edge WHERE id > 12200 GROUP BY c UNION ALL
  SELECT c, max(hour(from_utc_timestamp(ts, 'Europe/Rome')) + k) FROM edge WHERE id > 12200 GROUP BY c;
