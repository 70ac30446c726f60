-- These cases were written by a model. They run over the table `edge` (edge.sql).
-- Uncached stock Spark is the oracle: the same multiset of rows, or the same error condition.

-- name: arith_int_ordinary
SELECT id, i + j AS a, i - j AS b, i * j AS c, -i AS n, abs(j) AS v FROM edge WHERE id >= 4096;

-- name: arith_long_ordinary
SELECT id, l + m AS a, l * m AS b, l div m AS c, l % m AS r, pmod(l, m) AS pm, l / m AS v FROM edge WHERE id >= 4096;

-- name: arith_narrow_and_mixed
SELECT id, y * y AS a, h - y AS b, h * k AS c, i + l AS u, i * f AS v, l + x AS t FROM edge WHERE id BETWEEN 4096 AND
  8191;

-- name: arith_wraps_without_ansi
-- set: spark.sql.ansi.enabled=false
SELECT id, i + j AS a, i * j AS b, l - m AS c, -l AS n, abs(i) AS v, y + y AS t, h * h AS u FROM edge;

-- name: arith_zero_divisor_without_ansi
-- set: spark.sql.ansi.enabled=false
SELECT id, i / j AS a, l div m AS b, i % j AS c, pmod(l, m) AS u, x / z AS v, p / q AS t FROM edge;

-- name: arith_double_corners
SELECT id, x + z AS a, x - z AS b, x * z AS c, x * z + x AS not_fused, -x AS n, abs(x) AS v FROM edge;

-- name: arith_math_functions
SELECT id, sqrt(x) AS a, exp(z) AS b, ln(x) AS c, pow(x, z) AS u, signum(x) AS v, sin(z) AS t FROM edge;

-- name: ansi_int_add
-- raises: ARITHMETIC_OVERFLOW
SELECT id, i + j AS v FROM edge;

-- name: ansi_tinyint_multiply
-- raises: BINARY_ARITHMETIC_OVERFLOW
SELECT id, y * y AS v FROM edge;

-- name: ansi_negate_min
-- raises: ARITHMETIC_OVERFLOW
SELECT id, -i AS v FROM edge;

-- name: ansi_long_min_div_minus_one
-- raises: ARITHMETIC_OVERFLOW
SELECT id, l div m AS v FROM edge WHERE m <> 0;

-- name: ansi_double_remainder_by_zero
-- raises: REMAINDER_BY_ZERO
SELECT id, x % z AS v FROM edge;

-- name: ansi_overflow_in_last_row_only
-- raises: ARITHMETIC_OVERFLOW
SELECT id, id + 9223372036854763520 AS v FROM edge;

-- name: ansi_min_remainder_minus_one
SELECT id, i % j AS a, pmod(i, j) AS b, i div j AS c, l % j AS v FROM edge WHERE j <> 0;

-- name: ansi_null_rows_do_not_raise
SELECT id, i div (k - k) AS a, i - 2147483647 - 2 AS b, 100 div i AS c, k FROM edge WHERE id BETWEEN 9000 AND 10099;

-- name: try_arithmetic
SELECT id, try_add(i, j) AS a, try_multiply(l, m) AS b, try_divide(x, z) AS c, try_mod(l, m) AS u, try_subtract(y,
  100Y) AS v FROM edge;

-- name: try_does_not_cover_its_arguments
-- raises: BINARY_ARITHMETIC_OVERFLOW
SELECT id, try_subtract(y, y * -1Y) AS v FROM edge;

-- name: cast_narrowing_without_ansi
-- set: spark.sql.ansi.enabled=false
SELECT id, cast(l AS int) AS a, cast(i AS tinyint) AS b, cast(x AS int) AS c, cast(x AS smallint) AS u, cast(f AS
  bigint) AS v, cast(w AS int) AS t FROM edge;

-- name: cast_to_floating
SELECT id, cast(l AS float) AS a, cast(l AS double) AS b, cast(i AS float) AS c, cast(z AS float) AS u, cast(f AS
  double) AS v FROM edge;

-- name: cast_decimal_to_floating
SELECT id, cast(p AS double) AS a, cast(q AS double) AS b, cast(w AS double) AS c, cast(q AS float) AS v FROM edge;

-- name: cast_double_to_decimal
SELECT id, try_cast(x AS decimal(12,2)) AS a, try_cast(z AS decimal(9,2)) AS b, try_cast(f AS decimal(20,4)) AS c FROM
  edge;

-- name: cast_nan_to_decimal_is_null
SELECT id, cast(x AS decimal(10,2)) AS v FROM edge WHERE isnan(x) OR abs(x) = double('inf') OR abs(x) < 1000;

-- name: cast_string_to_number
SELECT id, try_cast(s AS int) AS a, try_cast(s AS bigint) AS b, try_cast(s AS double) AS c, try_cast(s AS
  decimal(10,1)) AS u, try_cast(s AS boolean) AS v FROM edge;

-- name: cast_to_string
SELECT id, cast(x AS string) AS a, cast(f AS string) AS b, cast(w AS string) AS c, cast(d AS string) AS u, cast(ts AS
  string) AS v FROM edge;

-- name: cast_double_to_int_overflow
-- raises: CAST_OVERFLOW
SELECT id, cast(x AS int) AS v FROM edge;

-- name: cast_bad_string
-- raises: CAST_INVALID_INPUT
SELECT id, cast(s AS int) AS v FROM edge WHERE id BETWEEN 4096 AND 8191;

-- name: round_double_ties
SELECT id, round(x) AS a, bround(x) AS b, round(x, 2) AS c, round(z, 2) AS u, round(f, 4) AS v, rint(z) AS t FROM edge;

-- name: round_floor_ceil
-- raises on 4.3: ARITHMETIC_OVERFLOW
SELECT id, floor(x) AS a, ceil(x) AS b, floor(p) AS c, ceil(q) AS u, floor(q, 2) AS v FROM edge;

-- name: round_decimal_and_integer
SELECT id, round(p, 1) AS a, bround(p, 1) AS b, round(q, 5) AS c, round(w) AS u, round(k, -1) AS v, bround(k, -1) AS t
  FROM edge;

-- name: round_int_overflow
-- raises: ARITHMETIC_OVERFLOW
SELECT id, round(i, -1) AS v FROM edge;

-- name: dec_add_multiply
SELECT id, p + q AS a, p - q AS b, p * q AS c, p * (1 - p) AS u, q * q AS v, -p AS n FROM edge;

-- name: dec_divide
SELECT id, p / q AS a, p % q AS b, p div q AS c, p / 3 AS v FROM edge WHERE q <> 0;

-- name: dec_wide_without_ansi
-- set: spark.sql.ansi.enabled=false
SELECT id, w + w AS a, w * q AS b, w / p AS c, cast(w AS decimal(18,4)) AS v FROM edge;

-- name: dec_wide_overflow
-- raises: NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION
SELECT id, w * w AS v FROM edge;

-- name: cmp_mixed_types
SELECT id, i < l AS a, l = x AS b, i = f AS c, p >= q AS u, p = x AS v, d < ts AS t, i <=> j AS n FROM edge;

-- name: cmp_between
SELECT id FROM edge WHERE i BETWEEN -15 AND 32768 AND d NOT BETWEEN DATE'1970-01-01' AND DATE'1999-12-31' AND p
  BETWEEN -0.5 AND 50000;

-- name: cmp_three_valued_logic
SELECT id, b AND i > 0 AS a, b OR i > 0 AS o, NOT b AS n, b IS NOT TRUE AS t, b = (k < 0) AS v FROM edge;

-- name: cond_case_if_coalesce
SELECT id, CASE WHEN k < -10 THEN i WHEN k < 10 THEN j WHEN b THEN 0 END AS a, if(b, l, m) AS u, coalesce(m, l, i, -1)
  AS v, nullif(i, j) AS n, nvl2(x, p, q) AS t FROM edge;

-- name: cond_greatest_least
SELECT id, greatest(i, j, k) AS a, least(l, m) AS b, greatest(x, z) AS c, least(x, z) AS u, least(d, e) AS v FROM edge;

-- name: nan_comparisons
SELECT id, x = z AS a, x < z AS b, x >= z AS c, x <=> z AS u, f > float('Infinity') AS v, isnan(x) AS n, nanvl(x, z)
  AS t FROM edge;

-- name: nan_zero_signs
SELECT id, 0.0D - x AS a, x * -1.0D AS b, x % 1.0D AS c, pmod(x, 2.0D) AS u, cast(x AS boolean) AS v FROM edge;

-- name: bit_logic
SELECT id, i & j AS a, l | m AS b, y ^ h AS c, ~i AS n, bit_count(l) AS u, bit_count(y) AS v FROM edge;

-- name: shift_by_any_distance
SELECT id, shiftleft(i, k) AS a, shiftright(i, j) AS b, shiftrightunsigned(i, k) AS c, shiftleft(l, j) AS u,
  shiftrightunsigned(l, k) AS v FROM edge;

-- name: in_list_with_null
SELECT id, i IN (0, 7, NULL) AS a, k NOT IN (1, NULL) AS b, c IN ('A', 'E') AS u, i IN (j, k) AS v FROM edge;

-- name: in_long_list_of_doubles
SELECT id, x IN (0.0D, double('NaN')) AS short_list, x IN (0.0D, double('NaN'), 1D, 2D, 3D, 4D, 5D, 6D, 7D, 8D, 9D,
  2.5D) AS long_list FROM edge;

-- name: lazy_case_guards_division
SELECT id, CASE WHEN k = 0 THEN -1 WHEN 100 div k > 5 THEN 1 ELSE j % k END AS a, if(i < 2147483647, i + 1, NULL) AS v
  FROM edge;

-- name: lazy_and_or
SELECT id, k <> 0 AND 90 div k > 3 AS a, k = 0 OR 90 % k = 0 AS o FROM edge;

-- name: lazy_coalesce
SELECT id, coalesce(k, i div (j - j)) AS v FROM edge WHERE id BETWEEN 4096 AND 8191;

-- name: lazy_filtered_rows
SELECT id, i * j AS v FROM edge WHERE i BETWEEN -46340 AND 46340 AND j BETWEEN -46340 AND 46340 AND i * j <> 25;

-- name: lazy_after_limit
SELECT id, 1000 div k AS v FROM (SELECT id, k FROM edge ORDER BY id LIMIT 40);

-- name: lazy_limit_stops_a_single_partition
SELECT id, 1000 div (id - 50) AS v FROM range(0, 5000, 1, 1) LIMIT 10;

-- name: lazy_constant_error_in_untaken_branch
SELECT id, CASE WHEN k > 40 THEN 1 div 0 ELSE k END AS v FROM edge;

-- name: lazy_constant_error_beside_null
-- raises: DIVIDE_BY_ZERO
SELECT id, if(b, 1L div 0L + i, 0) AS v FROM edge WHERE id BETWEEN 9000 AND 10099;

-- name: lazy_null_left_operand_skips_right
SELECT id, i + 7 div (k - k) AS v, k FROM edge WHERE id BETWEEN 9000 AND 10099;

-- name: lazy_null_and_still_evaluates_right
-- raises: DIVIDE_BY_ZERO
SELECT id, b AND 10 div k > 1 AS v FROM edge WHERE b IS NULL;

-- name: date_fields
SELECT id, year(d) AS a, quarter(d) AS b, month(d) AS c, day(d) AS u, dayofyear(d) AS v, dayofweek(d) AS t, weekday(d)
  AS n, weekofyear(d) AS r FROM edge;

-- name: date_add_and_diff
SELECT id, unix_date(date_add(d, k)) AS a, unix_date(date_sub(e, h)) AS b, datediff(d, e) AS c, d - e AS u,
  unix_date(date_add(d, i)) AS wraps FROM edge;

-- name: date_month_arithmetic
SELECT id, unix_date(add_months(d, k)) AS a, last_day(d) AS b, months_between(d, e) AS c, unix_date(next_day(d, 'TU'))
  AS v FROM edge;

-- name: date_trunc_levels
SELECT id, trunc(d, 'YEAR') AS a, trunc(d, 'QUARTER') AS b, trunc(d, 'MM') AS c, trunc(d, 'WEEK') AS u, trunc(d,
  'DAY') AS unknown_level FROM edge;

-- name: date_make_and_parse_without_ansi
-- set: spark.sql.ansi.enabled=false
SELECT id, make_date(year(e), k, day(d)) AS a, unix_date(cast(s AS date)) AS b, unix_micros(cast(s AS timestamp)) AS c
  FROM edge;

-- name: date_make_invalid
-- raises on 4.3: DATETIME_FIELD_OUT_OF_BOUNDS.WITHOUT_SUGGESTION
-- raises: DATETIME_FIELD_OUT_OF_BOUNDS.WITH_SUGGESTION
SELECT id, make_date(2023, month(d), day(d)) AS v FROM edge;

-- name: date_timestamp_fields_before_1970
SELECT id, hour(ts) AS a, minute(ts) AS b, second(ts) AS c, extract(SECOND FROM ts) AS u, cast(ts AS date) AS v,
  cast(ts AS bigint) AS t, unix_millis(ts) AS n, unix_timestamp(ts) AS r FROM edge;

-- name: date_format_and_parse
SELECT id, date_format(ts, 'yyyy-MM-dd HH:mm:ss.SSS') AS a, from_unixtime(i) AS b, dayname(d) AS c,
  to_date(date_format(d, 'dd/MM/yyyy'), 'dd/MM/yyyy') AS v FROM edge;

-- name: tz_trunc_los_angeles
-- set: spark.sql.session.timeZone=America/Los_Angeles
SELECT id, hour(ts) AS a, unix_micros(date_trunc('HOUR', ts)) AS b, unix_micros(date_trunc('DAY', ts)) AS c,
  unix_date(cast(ts AS date)) AS u, unix_micros(cast(d AS timestamp)) AS v FROM edge;

-- name: tz_gap_and_overlap
-- set: spark.sql.session.timeZone=America/Los_Angeles
SELECT id, unix_micros(cast(nt AS timestamp)) AS a, unix_micros(ts + INTERVAL '1' DAY) AS b, unix_micros(ts + INTERVAL
  '23' HOUR) AS c, unix_micros(to_utc_timestamp(ts, 'America/Los_Angeles')) AS v FROM edge;

-- name: date_timestamp_steps
SELECT id, date_trunc('SECOND', ts) AS a, date_trunc('MONTH', ts) AS b, unix_micros(timestampadd(DAY, k, ts)) AS c,
  timestampdiff(HOUR, ts, TIMESTAMP'1970-01-01 00:00:00') AS u, timestamp_seconds(j) AS v FROM edge;

-- name: interval_arithmetic
SELECT id, d + ym AS a, ts - dt AS b, nt + dt AS c, cast(ym * k AS string) AS u, dt / j AS v, extract(HOUR FROM dt) AS
  t, extract(MONTH FROM ym) AS n FROM edge WHERE id >= 4096;

-- name: interval_divide_by_zero
-- raises: INTERVAL_DIVIDED_BY_ZERO
SELECT id, dt / k AS v FROM edge WHERE id BETWEEN 4096 AND 8191;

-- name: str_predicates
SELECT id, s = '' AS a, s < 'a' AS b, s > '\uFFFD' AS c, s LIKE 'a_c' AS u, s LIKE '%\\%%' AS v, startswith(s, '20')
  AS t, contains(s, '本') AS n FROM edge;

-- name: str_functions
SELECT id, length(s) AS a, upper(s) AS b, substring(s, k, 3) AS c, trim(s) AS u, concat(c, s) AS v FROM edge;

-- name: collate_lcase_compare
SELECT id, s COLLATE UTF8_LCASE = 'abc' AS a, s COLLATE UNICODE_CI_AI = 'e' AS b, c COLLATE UTF8_LCASE IN ('a', 'd')
  AS v FROM edge;

-- name: collate_group_and_join
SELECT g.n, count(*) AS pairs FROM (SELECT s COLLATE UTF8_LCASE AS t, count(*) AS n FROM edge GROUP BY 1) g JOIN edge
  r ON g.t = r.c COLLATE UTF8_LCASE GROUP BY g.n;

-- name: agg_global
SELECT count(*) AS n, count(i) AS a, sum(i) AS b, avg(i) AS c, min(l) AS u, max(x) AS v, min(x) AS t, max(d) AS r,
  bool_or(b) AS o, bit_xor(l) AS z FROM edge;

-- name: agg_grouped
SELECT c, b, count(*) AS n, sum(l) AS a, sum(x) AS u, avg(f) AS v, sum(p * (1 - q)) AS t, min(ts) AS r, count(DISTINCT
  k) AS z FROM edge WHERE id >= 4096 GROUP BY c, b;

-- name: agg_empty_input
SELECT count(*) AS n, sum(i) AS a, avg(w) AS b, avg(p) AS c, min(x) AS u, max(d) AS v FROM edge WHERE k * 2 = 1;

-- name: agg_filter_clause
SELECT c, sum(1000 div k) FILTER (WHERE k <> 0) AS a, count(*) FILTER (WHERE b) AS u, max(i) FILTER (WHERE k > 40) AS
  v, count_if(x > z) AS t FROM edge GROUP BY c;

-- name: agg_nan_and_zero_keys
SELECT x, count(*) AS n, sum(k) AS v FROM edge WHERE id < 4096 GROUP BY x;

-- name: agg_decimal_average
SELECT k, avg(p) AS a, avg(q) AS b, sum(q) AS c, avg(try_cast(p AS decimal(9,2))) AS v FROM edge GROUP BY k;

-- name: agg_sum_wraps_without_ansi
-- set: spark.sql.ansi.enabled=false
SELECT c, id div 4096 AS part, sum(l) AS a, try_sum(l) FILTER (WHERE l > 0) AS b, sum(w) FILTER (WHERE w > 0) AS v
  FROM edge GROUP BY 1, 2;

-- name: agg_sum_overflow
-- raises: ARITHMETIC_OVERFLOW
SELECT sum(l) AS v FROM edge WHERE l > 0;

-- name: plan_subqueries_differ_in_literal
SELECT (SELECT sum(k + 1) FROM edge) AS a, (SELECT sum(k + 2) FROM edge) AS b, (SELECT count(*) FROM edge WHERE k * 2
  > 10) AS c, (SELECT count(*) FROM edge WHERE k * 2 > 20) AS v;

-- name: plan_semi_and_anti_branches
SELECT k, count(*) AS n FROM edge a LEFT SEMI JOIN (SELECT y * 2L AS t FROM edge) r ON a.k = r.t GROUP BY k UNION ALL
  SELECT k, count(*) FROM edge a LEFT ANTI JOIN (SELECT y * 2L AS t FROM edge) r ON a.k = r.t GROUP BY k;

-- name: cache_zero_columns
SELECT count(*) AS n, sum(2) AS v FROM edge CROSS JOIN (SELECT 1 FROM edge WHERE id < 3);

-- name: cache_prune_nan
SELECT id FROM edge WHERE x = double('NaN');

-- name: cache_prune_above_infinity
SELECT id, z FROM edge WHERE z > double('Infinity');

-- name: cache_prune_nulls_and_bounds
SELECT id FROM edge WHERE (i IS NULL AND d IS NULL) OR l >= 9223372036854775807 OR id = 12288;

-- name: nondet_each_call_has_its_own_state
SELECT id, monotonically_increasing_id() - monotonically_increasing_id() + k AS v FROM edge;

-- name: nondet_input_file_name
SELECT id, k + 1 AS v, input_file_name() LIKE '%.parquet' AS has_file FROM edge WHERE k * 2 > 60;

-- name: scan_every_column
SELECT * EXCEPT (ym), cast(ym AS string) AS ym FROM edge;

-- name: scan_dictionary_columns_in_odd_batches
-- set: spark.sql.parquet.columnarReaderBatchSize=1021
SELECT id, k + y AS a, p + 1 AS v, c FROM edge WHERE c <> 'B' AND h > -100;

-- name: scan_dates_before_the_calendar_change
SELECT id, d, ts FROM edge WHERE d <= DATE'1582-10-10' OR ts < TIMESTAMP'1582-10-15 00:00:00';

-- name: join_nan_and_zero_keys
SELECT a.id, r.id AS other FROM edge a JOIN edge r ON a.x * 1.0D = -r.z WHERE a.id < 111 AND r.id < 82;

-- name: join_null_keys
SELECT a.id, r.id AS other FROM (SELECT id, k % 7 AS t FROM edge WHERE id < 170) a FULL JOIN (SELECT id, y % 5 AS t
  FROM edge WHERE id < 22) r ON a.t = r.t;

-- name: join_not_in_with_null
SELECT id, k NOT IN (SELECT y + 0 FROM edge WHERE id < 11) AS a, NOT EXISTS (SELECT 1 FROM edge r WHERE r.id < 11 AND
  r.y = o.k) AS v FROM edge o WHERE id < 200;

-- name: window_over_computed_columns
SELECT id, sum(k * 2) OVER (PARTITION BY year(d) % 3 ORDER BY id) AS a, rank() OVER (PARTITION BY c ORDER BY x + z) AS
  v FROM edge;

-- name: slot_divisor_seven
SELECT id, i div 7 AS v FROM edge;

-- name: slot_divisor_minus_one
SELECT id, i div -1 AS v FROM edge;

-- name: slot_divisor_zero
-- raises: DIVIDE_BY_ZERO
SELECT id, i div 0 AS v FROM edge;

-- name: slot_divisor_eight_after_error
SELECT id, i div 8 AS v FROM edge;

-- name: slot_zero_positive
SELECT id, x * 0.0D AS a, x + 0.0D AS v FROM edge;

-- name: slot_zero_negative
SELECT id, x * -0.0D AS a, x + -0.0D AS v FROM edge;

-- name: slot_zero_nan
SELECT id, x * double('NaN') AS a, x + double('NaN') AS v FROM edge;

-- name: slot_null_literal_first
SELECT id, if(b, k, 5) AS a, i > 5 OR b AS v FROM edge;

-- name: slot_null_then_null
SELECT id, if(b, k, NULL) AS a, i > NULL OR b AS v FROM edge;

-- name: slot_pair_equal
SELECT id, (k + 3) * (k + 3) AS v FROM edge;

-- name: slot_pair_different
SELECT id, (k + 3) * (k + 4) AS v FROM edge;

-- name: slot_factor_fits
SELECT id, k * 53687091 AS v FROM edge;

-- name: slot_factor_overflows
-- raises: ARITHMETIC_OVERFLOW
SELECT id, k * 53687092 AS v FROM edge;

-- name: slot_decimal_one_place
SELECT id, p * 1.5 AS v FROM edge WHERE p > 0.5;

-- name: slot_decimal_three_places
SELECT id, p * 0.015 AS v FROM edge WHERE p > 0.495;

-- name: slot_trunc_month
SELECT id, trunc(d, 'MONTH') AS a, round(q, 1) AS v FROM edge WHERE d >= DATE'2000-02-29';

-- name: slot_trunc_year
SELECT id, trunc(d, 'YEAR') AS a, round(q, 4) AS v FROM edge WHERE d >= DATE'1582-10-15';

-- name: slot_union_equal
SELECT c, sum(k * 2) AS v FROM edge GROUP BY c UNION ALL SELECT c, sum(k * 2) FROM edge GROUP BY c;

-- name: slot_union_different
SELECT c, sum(k * 2) AS v FROM edge GROUP BY c UNION ALL SELECT c, sum(k * 3) FROM edge GROUP BY c;

-- name: slot_self_join_equal
SELECT a.c, a.n, r.n AS other FROM (SELECT c, count(*) AS n FROM edge WHERE k % 5 = 1 GROUP BY c) a JOIN (SELECT c,
  count(*) AS n FROM edge WHERE k % 5 = 1 GROUP BY c) r ON a.c = r.c;

-- name: slot_self_join_different
SELECT a.c, a.n, r.n AS other FROM (SELECT c, count(*) AS n FROM edge WHERE k % 5 = 1 GROUP BY c) a JOIN (SELECT c,
  count(*) AS n FROM edge WHERE k % 5 = 2 GROUP BY c) r ON a.c = r.c;

-- name: slot_mode_without_ansi
-- set: spark.sql.ansi.enabled=false
SELECT id, i + 1 AS v FROM edge;

-- name: slot_mode_with_ansi
-- raises: ARITHMETIC_OVERFLOW
SELECT id, i + 1 AS v FROM edge;

-- name: slot_in_three_values
SELECT id, k IN (1, 2, 3) AS v FROM edge;

-- name: slot_in_repeat_and_null
SELECT id, k IN (2, 2, NULL) AS v FROM edge;

-- name: deferred_map_that_fails_leaves_no_entries
SELECT /*+ BROADCAST(o) */ t.id, t.v FROM (SELECT id, k, string(map(k, id, k * 2, id)) AS v FROM edge
  WHERE id BETWEEN 4096 AND 4600) t JOIN
  (SELECT DISTINCT abs(j) % 40 + 1 AS n FROM edge WHERE id BETWEEN 4096 AND 4200) o ON t.k = o.n;

-- name: deferred_projection_below_join
SELECT /*+ BROADCAST(o) */ t.id, t.v FROM (SELECT id, k, 100 div k AS v FROM edge) t JOIN
  (SELECT DISTINCT abs(j) % 40 + 1 AS n FROM edge WHERE id BETWEEN 4096 AND 4200) o ON t.k = o.n;

-- name: sum_overflows_along_the_way
-- raises: ARITHMETIC_OVERFLOW
SELECT sum(CASE id WHEN 0 THEN 9223372036854775807 WHEN 1 THEN 1 WHEN 16 THEN -5 WHEN 17 THEN -5 ELSE 0 END) AS v FROM edge;
