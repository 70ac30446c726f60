-- These cases were written by a model. They run over the table `edge` (edge.sql).
-- Uncached stock Spark is the oracle: the same multiset of rows, or the same error condition.
-- In a case marked as ordered, the rows must also come in the same order.

-- name: join_inner_broadcast
SELECT /*+ BROADCAST(r) */ a.id, a.k, a.s, r.id AS rid, r.k AS rk, r.p FROM (SELECT id, k, y, s FROM edge WHERE id < 400
  AND (k IS NULL OR k < 30)) a JOIN (SELECT id, k, y, p FROM edge WHERE id BETWEEN 8192 AND 8700 AND (k IS NULL OR k >
  -30)) r ON a.k = r.k AND a.y < r.y;

-- name: join_right_broadcast
SELECT /*+ BROADCAST(a) */ a.id, a.k, a.s, r.id AS rid, r.k AS rk, r.p FROM (SELECT id, k, y, s FROM edge WHERE id < 400
  AND (k IS NULL OR k < 30)) a RIGHT JOIN (SELECT id, k, y, p FROM edge WHERE id BETWEEN 8192 AND 8700 AND (k IS NULL OR
  k > -30)) r ON a.k = r.k AND a.y < r.y;

-- name: join_full_broadcast
SELECT /*+ BROADCAST(r) */ a.id, a.k, a.s, r.id AS rid, r.k AS rk, r.p FROM (SELECT id, k, y, s FROM edge WHERE id < 400
  AND (k IS NULL OR k < 30)) a FULL JOIN (SELECT id, k, y, p FROM edge WHERE id BETWEEN 8192 AND 8700 AND (k IS NULL OR
  k > -30)) r ON a.k = r.k AND a.y < r.y;

-- name: join_right_hash
SELECT /*+ SHUFFLE_HASH(a) */ a.id, a.k, a.s, r.id AS rid, r.k AS rk, r.p FROM (SELECT id, k, y, s FROM edge WHERE id <
  400 AND (k IS NULL OR k < 30)) a RIGHT JOIN (SELECT id, k, y, p FROM edge WHERE id BETWEEN 8192 AND 8700 AND (k IS
  NULL OR k > -30)) r ON a.k = r.k AND a.y < r.y;

-- name: join_semi_hash
SELECT /*+ SHUFFLE_HASH(r) */ a.id, a.k, a.s FROM (SELECT id, k, y, s FROM edge WHERE id < 400 AND (k IS NULL OR k <
  30)) a LEFT SEMI JOIN (SELECT id, k, y, p FROM edge WHERE id BETWEEN 8192 AND 8700 AND (k IS NULL OR k > -30)) r ON
  a.k = r.k AND a.y < r.y;

-- name: join_inner_merge
SELECT /*+ MERGE(r) */ a.id, a.k, a.s, r.id AS rid, r.k AS rk, r.p FROM (SELECT id, k, y, s FROM edge WHERE id < 400 AND
  (k IS NULL OR k < 30)) a JOIN (SELECT id, k, y, p FROM edge WHERE id BETWEEN 8192 AND 8700 AND (k IS NULL OR k > -30))
  r ON a.k = r.k AND a.y < r.y;

-- name: join_left_merge
SELECT /*+ MERGE(r) */ a.id, a.k, a.s, r.id AS rid, r.k AS rk, r.p FROM (SELECT id, k, y, s FROM edge WHERE id < 400 AND
  (k IS NULL OR k < 30)) a LEFT JOIN (SELECT id, k, y, p FROM edge WHERE id BETWEEN 8192 AND 8700 AND (k IS NULL OR k >
  -30)) r ON a.k = r.k AND a.y < r.y;

-- name: join_right_merge
SELECT /*+ MERGE(a) */ a.id, a.k, a.s, r.id AS rid, r.k AS rk, r.p FROM (SELECT id, k, y, s FROM edge WHERE id < 400 AND
  (k IS NULL OR k < 30)) a RIGHT JOIN (SELECT id, k, y, p FROM edge WHERE id BETWEEN 8192 AND 8700 AND (k IS NULL OR k >
  -30)) r ON a.k = r.k AND a.y < r.y;

-- name: join_left_builds_the_kept_side
SELECT /*+ SHUFFLE_HASH(a) */ a.id, r.id AS rid FROM (SELECT id, k, y, s FROM edge WHERE id < 400 AND (k IS NULL OR k <
  30)) a LEFT JOIN (SELECT id, k, y, p FROM edge WHERE id BETWEEN 8192 AND 8700 AND (k IS NULL OR k > -30)) r ON a.k =
  r.k AND a.y < r.y;

-- name: join_existence_under_or
SELECT id, k FROM edge a WHERE id < 2000 AND (b OR EXISTS (SELECT 1 FROM edge r WHERE r.id BETWEEN 8192 AND 8400 AND r.k
  = a.k AND r.y > a.y));

-- name: join_condition_skips_unmatched_rows
SELECT /*+ BROADCAST(r) */ 'broadcast' AS how, a.id, r.id AS rid FROM (SELECT id, i FROM edge WHERE id < 4300) a LEFT
  JOIN (SELECT id, j FROM edge WHERE id >= 4096 AND id < 4300) r ON a.id = r.id AND a.i * r.j > 0
  UNION ALL SELECT /*+ SHUFFLE_HASH(r) */ 'shuffle_hash' AS how, a.id, r.id AS rid FROM (SELECT id, i FROM edge WHERE id
  < 4300) a LEFT JOIN (SELECT id, j FROM edge WHERE id >= 4096 AND id < 4300) r ON a.id = r.id AND a.i * r.j > 0
  UNION ALL SELECT /*+ MERGE(r) */ 'merge' AS how, a.id, r.id AS rid FROM (SELECT id, i FROM edge WHERE id < 4300) a
  LEFT JOIN (SELECT id, j FROM edge WHERE id >= 4096 AND id < 4300) r ON a.id = r.id AND a.i * r.j > 0;

-- name: join_condition_overflows
-- raises: ARITHMETIC_OVERFLOW
SELECT /*+ SHUFFLE_HASH(r) */ a.id FROM (SELECT id, i FROM edge WHERE id < 400) a JOIN (SELECT id, j FROM edge WHERE id
  < 400) r ON a.id = r.id AND a.i + r.j > 0;

-- name: join_condition_guards_division
SELECT /*+ BROADCAST(r) */ 'broadcast' AS how, a.id, r.id AS rid FROM (SELECT id, k, h FROM edge WHERE id < 300) a LEFT
  JOIN (SELECT id, k, y FROM edge WHERE id BETWEEN 300 AND 600) r ON a.k = r.k AND (r.y = 0 OR a.h / r.y > 1)
  UNION ALL SELECT /*+ SHUFFLE_HASH(r) */ 'shuffle_hash' AS how, a.id, r.id AS rid FROM (SELECT id, k, h FROM edge WHERE
  id < 300) a LEFT JOIN (SELECT id, k, y FROM edge WHERE id BETWEEN 300 AND 600) r ON a.k = r.k AND (r.y = 0 OR a.h /
  r.y > 1)
  UNION ALL SELECT /*+ MERGE(r) */ 'merge' AS how, a.id, r.id AS rid FROM (SELECT id, k, h FROM edge WHERE id < 300) a
  LEFT JOIN (SELECT id, k, y FROM edge WHERE id BETWEEN 300 AND 600) r ON a.k = r.k AND (r.y = 0 OR a.h / r.y > 1);

-- name: join_null_safe_double_keys
SELECT /*+ BROADCAST(r) */ 'broadcast' AS how, a.id, r.id AS rid, a.v, r.v AS rv FROM (SELECT id, -z AS v FROM edge
  WHERE id < 120) a JOIN (SELECT id, x AS v FROM edge WHERE id BETWEEN 1000 AND 1120) r ON a.v <=> r.v
  UNION ALL SELECT /*+ SHUFFLE_HASH(r) */ 'shuffle_hash' AS how, a.id, r.id AS rid, a.v, r.v AS rv FROM (SELECT id, -z
  AS v FROM edge WHERE id < 120) a JOIN (SELECT id, x AS v FROM edge WHERE id BETWEEN 1000 AND 1120) r ON a.v <=> r.v
  UNION ALL SELECT /*+ MERGE(r) */ 'merge' AS how, a.id, r.id AS rid, a.v, r.v AS rv FROM (SELECT id, -z AS v FROM edge
  WHERE id < 120) a JOIN (SELECT id, x AS v FROM edge WHERE id BETWEEN 1000 AND 1120) r ON a.v <=> r.v;

-- name: join_decimal_keys_of_two_scales
SELECT /*+ BROADCAST(r) */ 'broadcast' AS how, a.id, r.id AS rid, a.v, r.v AS rv FROM (SELECT id, p AS v FROM edge WHERE
  id < 100) a LEFT JOIN (SELECT id, q AS v FROM edge WHERE id BETWEEN 1000 AND 1100) r ON a.v = r.v
  UNION ALL SELECT /*+ SHUFFLE_HASH(r) */ 'shuffle_hash' AS how, a.id, r.id AS rid, a.v, r.v AS rv FROM (SELECT id, p AS
  v FROM edge WHERE id < 100) a LEFT JOIN (SELECT id, q AS v FROM edge WHERE id BETWEEN 1000 AND 1100) r ON a.v = r.v
  UNION ALL SELECT /*+ MERGE(r) */ 'merge' AS how, a.id, r.id AS rid, a.v, r.v AS rv FROM (SELECT id, p AS v FROM edge
  WHERE id < 100) a LEFT JOIN (SELECT id, q AS v FROM edge WHERE id BETWEEN 1000 AND 1100) r ON a.v = r.v;

-- name: join_wide_decimal_keys
SELECT /*+ BROADCAST(r) */ 'broadcast' AS how, a.id, r.id AS rid, a.v, r.v AS rv FROM (SELECT id, w AS v FROM edge WHERE
  id < 70) a JOIN (SELECT id, w AS v FROM edge WHERE id BETWEEN 1000 AND 1070) r ON a.v = r.v
  UNION ALL SELECT /*+ SHUFFLE_HASH(r) */ 'shuffle_hash' AS how, a.id, r.id AS rid, a.v, r.v AS rv FROM (SELECT id, w AS
  v FROM edge WHERE id < 70) a JOIN (SELECT id, w AS v FROM edge WHERE id BETWEEN 1000 AND 1070) r ON a.v = r.v
  UNION ALL SELECT /*+ MERGE(r) */ 'merge' AS how, a.id, r.id AS rid, a.v, r.v AS rv FROM (SELECT id, w AS v FROM edge
  WHERE id < 70) a JOIN (SELECT id, w AS v FROM edge WHERE id BETWEEN 1000 AND 1070) r ON a.v = r.v;

-- name: join_two_int_keys_that_pack
SELECT /*+ BROADCAST(r) */ 'broadcast' AS how, a.id, r.id AS rid FROM (SELECT id, i, j FROM edge WHERE id < 700) a JOIN
  (SELECT id, i, j FROM edge WHERE id < 700) r ON a.i = r.j AND a.j = r.i
  UNION ALL SELECT /*+ SHUFFLE_HASH(r) */ 'shuffle_hash' AS how, a.id, r.id AS rid FROM (SELECT id, i, j FROM edge WHERE
  id < 700) a JOIN (SELECT id, i, j FROM edge WHERE id < 700) r ON a.i = r.j AND a.j = r.i
  UNION ALL SELECT /*+ MERGE(r) */ 'merge' AS how, a.id, r.id AS rid FROM (SELECT id, i, j FROM edge WHERE id < 700) a
  JOIN (SELECT id, i, j FROM edge WHERE id < 700) r ON a.i = r.j AND a.j = r.i;

-- name: join_empty_right_side
SELECT /*+ BROADCAST(r) */ 'broadcast' AS how, a.id, r.id AS rid FROM (SELECT id, k FROM edge WHERE id < 100) a LEFT
  JOIN (SELECT id, k FROM edge WHERE id % 7 = 9) r ON a.k = r.k
  UNION ALL SELECT /*+ SHUFFLE_HASH(r) */ 'shuffle_hash' AS how, a.id, r.id AS rid FROM (SELECT id, k FROM edge WHERE id
  < 100) a LEFT JOIN (SELECT id, k FROM edge WHERE id % 7 = 9) r ON a.k = r.k
  UNION ALL SELECT /*+ MERGE(r) */ 'merge' AS how, a.id, r.id AS rid FROM (SELECT id, k FROM edge WHERE id < 100) a LEFT
  JOIN (SELECT id, k FROM edge WHERE id % 7 = 9) r ON a.k = r.k
  UNION ALL SELECT /*+ BROADCAST(a) */ 'loop', a.id, NULL FROM (SELECT id, k FROM edge WHERE id < 100) a LEFT ANTI JOIN
  (SELECT id, k FROM edge WHERE id % 7 = 9) r ON a.k < r.k;

-- name: join_not_in_empty_keeps_null
SELECT id, k FROM edge WHERE id < 1000 AND k NOT IN (SELECT y FROM edge WHERE id % 7 = 9);

-- name: join_not_in_two_columns
SELECT id FROM edge WHERE id < 600 AND (k, y) NOT IN (SELECT k, y FROM edge WHERE id BETWEEN 8192 AND 8230);

-- name: join_over_distinct
SELECT /*+ MERGE(r) */ a.id, r.c FROM (SELECT id, k FROM edge WHERE id < 500) a LEFT JOIN (SELECT DISTINCT k, c FROM
  edge) r ON a.k = r.k;

-- name: sort_strings_by_bytes
-- ordered
SELECT id, s FROM edge ORDER BY s DESC NULLS FIRST, id;

-- name: sort_strings_with_long_common_prefix
-- ordered
SELECT id, concat('0123456789abcdef', s, repeat('\u0000', cast(id % 3 AS int))) AS v FROM edge WHERE id < 2000 ORDER BY
  v, id DESC;

-- name: sort_binary_is_unsigned
-- ordered
SELECT id, unhex(hex(i)) AS v FROM edge WHERE id BETWEEN 3000 AND 6000 ORDER BY v, id;

-- name: sort_collated
-- ordered
SELECT id, s FROM edge WHERE id < 1000 OR id % 4 = 1 ORDER BY s COLLATE UNICODE_CI, id;

-- name: sort_dates_and_decimals
-- ordered
SELECT id, d, p, ts FROM edge WHERE id < 5000 ORDER BY d DESC, p, ts DESC NULLS FIRST, id;

-- name: sort_offset_without_limit
-- ordered
SELECT id, h FROM edge ORDER BY h DESC, id OFFSET 11000;

-- name: topn_only_sort_keys
-- ordered
SELECT y FROM edge ORDER BY y DESC NULLS FIRST LIMIT 2100;

-- name: topn_with_offset
-- ordered
SELECT id, s, x FROM edge ORDER BY x DESC, s NULLS LAST, id LIMIT 300 OFFSET 95;

-- name: topn_projects_only_the_winners
SELECT id, i + j AS v FROM (SELECT * FROM edge ORDER BY id DESC LIMIT 1500);

-- name: topn_of_topn
-- ordered
SELECT * FROM (SELECT id, q, c FROM edge ORDER BY q DESC, id LIMIT 1200 OFFSET 7) ORDER BY c NULLS LAST, id DESC LIMIT
  5000;

-- name: window_ranks_with_ties
SELECT id, rank() OVER v AS r, dense_rank() OVER v AS dr, percent_rank() OVER v AS pr, cume_dist() OVER v AS cd FROM
  edge WINDOW v AS (PARTITION BY c ORDER BY y DESC);

-- name: window_row_number_and_ntile
SELECT id, row_number() OVER v AS n, ntile(7) OVER v AS a, ntile(1000) OVER v AS z FROM edge WINDOW v AS (PARTITION BY k
  ORDER BY s NULLS LAST, id);

-- name: window_range_over_timestamps
SELECT id, count(*) OVER (PARTITION BY k ORDER BY ts RANGE BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING) AS n, sum(y)
  OVER (PARTITION BY k ORDER BY ts RANGE BETWEEN INTERVAL 900 DAYS PRECEDING AND CURRENT ROW) AS t FROM edge WHERE id >=
  8192;

-- name: window_range_over_doubles
SELECT id, x, count(*) OVER (PARTITION BY c ORDER BY x RANGE BETWEEN 1 PRECEDING AND 1 FOLLOWING) AS n FROM edge WHERE
  id < 1500;

-- name: window_range_bound_overflows
-- raises: ARITHMETIC_OVERFLOW
SELECT id, count(*) OVER (ORDER BY i RANGE BETWEEN CURRENT ROW AND 5 FOLLOWING) AS n FROM edge WHERE id < 200;

-- name: window_range_over_widest_decimals
SELECT id, count(*) OVER (PARTITION BY c ORDER BY w RANGE BETWEEN 1.5 PRECEDING AND 2.5 FOLLOWING) AS n FROM edge WHERE
  id < 600;

-- name: window_ignore_nulls
SELECT id, lag(m, 2, -1) IGNORE NULLS OVER v AS a, lead(m, 2) IGNORE NULLS OVER v AS u, lead(m, 500) IGNORE NULLS OVER v
  AS far, nth_value(m, 3) IGNORE NULLS OVER v AS n, first_value(m) IGNORE NULLS OVER v AS f, last_value(m) IGNORE NULLS
  OVER v AS t FROM edge WHERE id >= 8192 WINDOW v AS (PARTITION BY k ORDER BY id);

-- name: window_running_sum_overflows
-- raises: ARITHMETIC_OVERFLOW
SELECT id, sum(l) OVER (ORDER BY id) AS t FROM edge WHERE l > 0;

-- name: shuffle_hash_of_integers
SELECT 'y' AS key, id, spark_partition_id() AS part FROM (SELECT /*+ REPARTITION(3, y) */ * FROM edge WHERE id < 700)
  UNION ALL SELECT 'l' AS key, id, spark_partition_id() AS part FROM (SELECT /*+ REPARTITION(5, l) */ * FROM edge WHERE
  id < 700);

-- name: shuffle_hash_of_strings
SELECT 's' AS key, id, spark_partition_id() AS part FROM (SELECT /*+ REPARTITION(7, s) */ * FROM edge WHERE id < 6000);

-- name: shuffle_hash_of_decimals
SELECT 'q' AS key, id, spark_partition_id() AS part FROM (SELECT /*+ REPARTITION(3, q) */ * FROM edge WHERE id < 700)
  UNION ALL SELECT 'w' AS key, id, spark_partition_id() AS part FROM (SELECT /*+ REPARTITION(5, w) */ * FROM edge WHERE
  id < 700);

-- name: shuffle_invalid_utf8_keys
SELECT hex(v) AS bytes, count(*) AS n FROM (SELECT cast(unhex(hex(h)) AS string) AS v FROM edge) GROUP BY v;

-- name: shuffle_no_columns
SELECT count(*) AS n FROM (SELECT /*+ REPARTITION(5) */ * FROM edge WHERE k > 0);

-- name: expand_rollup_tells_null_from_total
SELECT c, b, grouping(c) AS gc, grouping_id() AS g, count(*) AS n, sum(p) AS t, count(c) AS nc FROM edge GROUP BY
  ROLLUP(c, b);

-- name: expand_repeated_sets_and_filter
SELECT 'all' AS tag, k, c FROM (SELECT k, c FROM edge GROUP BY GROUPING SETS ((k), (k, c), (k, c), ())) WHERE c = 'B' OR
  k IS NULL;

-- name: expand_rollup_of_no_rows
SELECT c, count(*) AS n FROM edge WHERE id % 7 = 9 GROUP BY ROLLUP(c);

-- name: collections_and_sketches_by_group
SELECT c, sort_array(collect_set(k)) AS a, size(collect_list(s) FILTER (WHERE b)) AS n, approx_count_distinct(s, 0.2) AS u,
  percentile_approx(i, array(0.5, 0.9)) AS q, median(y) AS m, count(DISTINCT h) AS t FROM edge GROUP BY c;

-- name: generate_inline_of_collected_structs
SELECT k, inline_outer(a) FROM (SELECT k, collect_list(struct(id, s, w)) FILTER (WHERE k > 0) AS a FROM edge WHERE id % 9 = 0
  GROUP BY k);

-- name: generate_explode_drops_empty_and_null
SELECT id, s, explode(CASE id % 4 WHEN 0 THEN array(i, j) WHEN 1 THEN slice(array(i), 1, 0) WHEN 2 THEN array(k) END) AS
  v FROM edge WHERE id < 3000;

-- name: generate_outer_with_position
SELECT id, n, v FROM edge LATERAL VIEW OUTER posexplode(CASE id % 4 WHEN 0 THEN array(i, j) WHEN 1 THEN slice(array(i),
  1, 0) WHEN 2 THEN array(k) END) t AS n, v WHERE id < 3000;

-- name: generate_long_arrays_then_aggregate
SELECT v % 10 AS g, count(*) AS n, sum(id) AS t FROM edge LATERAL VIEW explode(sequence(0, id * 700)) t AS v WHERE id <
  12 GROUP BY 1;

-- name: merge_distinct_nan_and_zero
SELECT c, count(DISTINCT if(b, x, -x)) AS n, count(x) AS total, max(i) AS m FROM edge GROUP BY c;

-- name: merge_first_after_sort
SELECT k, first(id) AS a, last(id) AS z, first(m, true) AS f FROM (SELECT * FROM edge ORDER BY j DESC, id LIMIT 5000)
  GROUP BY k;

-- name: merge_first_after_sort_within_partitions
SELECT k, first(s) AS a, last(p, true) AS z FROM (SELECT * FROM edge DISTRIBUTE BY k SORT BY k, h DESC, id) GROUP BY k;

-- name: merge_set_operations
(SELECT y, c FROM edge WHERE id < 3000 EXCEPT ALL SELECT y, c FROM edge WHERE id > 9000)
  UNION ALL (SELECT y, c FROM edge WHERE b INTERSECT SELECT y, c FROM edge WHERE NOT b);

-- name: merge_count_of_no_rows_in_subquery
SELECT id, (SELECT count(*) FROM edge r WHERE r.y = a.k AND r.id > 8192) AS n FROM edge a WHERE id < 200;

-- name: string_pad_and_cut_by_column
SELECT id, lpad(s, k, 'é.') AS a, rpad(s, k, '') AS u, left(s, k) AS l, right(s, k) AS r, substring(s, k, y) AS t,
  substring(s, i, j) AS v FROM edge WHERE id < 700 OR id BETWEEN 8192 AND 8700;

-- name: string_search_and_replace
SELECT id, instr(s, 'c') AS a, locate('', s, k) AS l, replace(s, 'a', '😀') AS r, replace(s, '', 'x') AS n, translate(s,
  'aaé😀', 'xy') AS t, substring_index(s, '-', k % 3) AS u, split_part(s, '-', -1) AS p FROM edge WHERE id < 700 OR id
  BETWEEN 8192 AND 8700;

-- name: string_regular_expressions
SELECT id, s RLIKE '^\\s*[-+]?\\d+$' AS a, regexp_extract(s, '(\\w+)-(\\d+)?', 2) AS u, regexp_replace(s, 'b*', '<$0>')
  AS r, s ILIKE '%É%' AS t FROM edge WHERE id < 700 OR id BETWEEN 8192 AND 8700;

-- name: wide_arithmetic_rounds
SELECT id, w + q AS a, w * p AS u, w / q AS t, w % q AS r, q * q AS v, round(w, 3) AS n, bround(w, -2) AS z FROM edge
  WHERE id BETWEEN 4096 AND 6000;

-- name: wide_sum_and_average
SELECT k, sum(w) AS t, avg(w) AS a, min(w) AS l, max(w) AS m, sum(p * q) AS u FROM (SELECT /*+ REPARTITION(3, id) */ *
  FROM edge WHERE id >= 4096) GROUP BY k;

-- name: nested_group_by_array_and_struct
SELECT array(x, NULL) AS a, if(b IS NULL, NULL, named_struct('f', -f)) AS u, count(*) AS n FROM edge WHERE id < 4096
  GROUP BY 1, 2;

-- name: nested_sort_by_array_and_struct
-- ordered
SELECT id FROM edge WHERE id < 3000 ORDER BY slice(array(x, z), 1, cast(id % 3 AS int)) DESC, struct(c, y), id;

-- name: nested_index_out_of_bounds
-- raises: INVALID_ARRAY_INDEX
SELECT id, array(i, j)[k] AS v FROM edge;
