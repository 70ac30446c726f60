-- Cases for the way that operators combine, written by a model, in the format of functions.sql.

-- name: other_types_pass_a_filter
-- kernels: all
SELECT id, s, w, p, ts, f, c AS renamed, year(d) FROM edge WHERE id >= 4096 AND k % 3 = 1;

-- name: stacked_projections
-- kernels: all
SELECT max(a + a), min(a - u), count(s) FROM (SELECT year(d) * 2 + k AS a, month(e) AS u, s FROM edge WHERE id >= 4096 AND k > 3);

-- name: ranges
-- kernels: all
SELECT id % 7, id * 3 FROM range(100, -5000, -3, 3) WHERE id % 2 = 0 UNION ALL
  SELECT count(*), max(id) FROM range(-9223372036854775808, 9223372036854775807, 4611686018427387904, 7);

-- name: range_keeps_its_partitions
SELECT id % 5, spark_partition_id(), monotonically_increasing_id() FROM range(7, 4000, 3, 5) WHERE id % 3 = 1;

-- name: declined_output_beside_kernels
SELECT id, upper(s), year(d), concat(c, s), 'tag', add_months(e, k) FROM edge WHERE id >= 4096 AND k > 0;

-- name: declined_conjunct_beside_kernels
SELECT id FROM edge WHERE c = 'A' AND month(d) = 2 AND length(s) > 3 AND k > 0;

-- name: declined_conjunct_guards_a_kernel
SELECT id FROM edge WHERE length(cast(k AS string)) > 1 AND 100 div k > 3;

-- name: kernel_does_not_hide_an_earlier_error
-- raises: CAST_INVALID_INPUT
SELECT id FROM edge WHERE cast(s AS int) > 0 AND k * 2 = 1;

-- name: null_test_comes_before_the_conjunct
-- kernels: all
SELECT id FROM edge WHERE 100 div (coalesce(k, 0) * 2 + if(k IS NULL, 0, 1)) > 0 AND k < 30;

-- name: null_conjunct_stops_a_filter
-- kernels: all
SELECT id FROM edge WHERE (b OR k > 50) AND 100 div if(b, 1, 0) > k;

-- name: null_conjunct_goes_on_without_whole_stage_code
-- set: spark.sql.codegen.wholeStage=false
-- raises: DIVIDE_BY_ZERO
SELECT id FROM edge WHERE (b OR k > 50) AND 100 div if(b, 1, 0) > k;

-- name: shared_subexpression_is_eager
-- raises: DIVIDE_BY_ZERO
-- kernels: all
SELECT k <> 0 AND 90 div k > 3, k <> 0 AND 90 div k < -3 FROM edge;

-- name: shared_subexpression_with_a_declined_output
-- raises: DIVIDE_BY_ZERO
SELECT k <> 0 AND 90 div k > 3, k <> 0 AND cast(90 div k AS string) LIKE '1%1' FROM edge;

-- name: shared_subexpression_in_a_filter
-- raises: DIVIDE_BY_ZERO
-- kernels: all
SELECT id FROM edge WHERE k = 0 OR 90 div k + i > 3 OR 90 div k + j < -3;

-- name: shared_subexpression_in_a_branch_is_lazy
-- kernels: all
SELECT id, CASE WHEN k <> 0 THEN 90 div k + 90 div k END FROM edge;

-- name: limit_ends_just_before_an_error
-- kernels: all
SELECT 1000 div (id - 1024) FROM (SELECT * FROM range(0, 5000, 1, 1) WHERE id % 2 = 0) LIMIT 512;

-- name: limit_below_an_aggregate_ends_before_an_error
SELECT sum(v) FROM (SELECT 1000 div (id - 50) AS v FROM range(0, 5000, 1, 1) LIMIT 50);

-- name: offset_skips_a_row_that_would_raise
SELECT sum(v) FROM (SELECT 1000 div id AS v FROM range(0, 100, 1, 1) LIMIT 50 OFFSET 1);

-- name: grouped_arguments
SELECT c, year(d) % 4, sum(datediff(last_day(d), d)), avg(dayofyear(e)), max(s), count(DISTINCT month(d)) FROM edge
  WHERE id >= 4096 AND k > -30 GROUP BY 1, 2;

-- name: grouped_arguments_by_hash
SELECT c, sum(datediff(last_day(d), d)), avg(dayofyear(e)), sum(p), count(month(d)), sum(9 div k) FILTER (WHERE k > 0)
  FROM edge WHERE id >= 4096 GROUP BY c;

-- name: declined_function_beside_kernels
SELECT max(weekofyear(d)), bit_xor(k + 1), sum(p), count(*) FROM edge WHERE id >= 4096 AND k < 9;

-- name: filter_survives_adaptive_planning
SELECT a.n, r.k, r.m FROM (SELECT count(*) AS n FROM edge WHERE k = 7) a,
  (SELECT k, max(month(d)) AS m FROM edge WHERE k % 16 = 3 GROUP BY k) r;

-- name: join_turns_into_a_broadcast
-- set: spark.sql.autoBroadcastJoinThreshold=-1
-- set: spark.sql.adaptive.autoBroadcastJoinThreshold=32k
SELECT t.id, t.v FROM (SELECT id, k, 100 div (k * 2 + 1) AS v FROM edge WHERE id > 9000) t
  JOIN (SELECT DISTINCT y * 3 AS n FROM edge WHERE id > 4096) o ON t.k = o.n;

-- name: without_adaptive_execution
-- set: spark.sql.adaptive.enabled=false
SELECT sum(k * 2) FROM edge WHERE k > 1 UNION ALL SELECT sum(k * 2) FROM edge WHERE k > 2 UNION ALL
  SELECT sum(k * 2) FROM edge WHERE k > 1;

-- name: union_of_single_partitions
SELECT count(*), sum(v) FROM (SELECT id * 2 AS v FROM range(0, 10, 1, 1) UNION ALL SELECT id * 3 FROM range(0, 10, 1, 1));

-- name: filter_clause_stops_at_a_null
-- kernels: all
SELECT count(*) FILTER (WHERE b AND 100 div if(b, 1, 0) > k), sum(9 div k) FILTER (WHERE k > 0) FROM edge;

-- name: filter_clause_goes_on_without_whole_stage_code
-- set: spark.sql.codegen.wholeStage=false
-- raises: DIVIDE_BY_ZERO
SELECT count(*) FILTER (WHERE b AND 100 div if(b, 1, 0) > k) FROM edge;

-- name: filter_clauses_share_nothing
-- kernels: all
SELECT count(*) FILTER (WHERE k <> 0 AND 90 div k > 3), count(*) FILTER (WHERE k <> 0 AND 90 div k < -3),
  max(id) FILTER (WHERE k = 0 OR 80 div k > 3), min(id) FILTER (WHERE k = 0 OR 80 div k < -3) FROM edge;

-- name: shared_argument_comes_before_a_filter_clause
-- raises: DIVIDE_BY_ZERO
-- kernels: all
SELECT min(9 div k) FILTER (WHERE k > 0), max(9 div k) FILTER (WHERE k > 0) FROM edge;

-- name: range_whose_span_overflows
SELECT id % 5 FROM range(-9223372036854775808, 9223372036854775807, 4611686018427387904, 1);

-- name: declined_output_fails_first_in_the_row
-- raises: CAST_INVALID_INPUT
SELECT cast(concat('x', id) AS int), 100 div id FROM range(0, 10, 1, 1);

-- name: declined_argument_fails_first_in_the_row
-- raises: CAST_INVALID_INPUT
SELECT max(cast(concat('x', id) AS int)), max(100 div id) FROM range(0, 10, 1, 1);

-- name: kernel_output_fails_first_in_the_row
-- raises: DIVIDE_BY_ZERO
SELECT 100 div id, cast(concat('x', id) AS int) FROM range(0, 10, 1, 1);

-- name: unshared_results_wait_for_having
SELECT k, 90 div sum(k), 90 div sum(k) + 1 FROM edge GROUP BY k HAVING sum(k) <> 0;

-- name: unshared_results_keep_their_guards
SELECT k, sum(k) <> 0 AND 90 div sum(k) > 1, sum(k) <> 0 AND 90 div sum(k) > 2 FROM edge GROUP BY k;

-- name: unshared_results_without_a_kernel_keep_their_guards
SELECT k, max(k) <> 0 AND hex(90 div max(k)) > '1', max(k) <> 0 AND hex(90 div max(k)) > '2' FROM edge GROUP BY k;

-- name: unshared_distinct_arguments_keep_their_guards
SELECT count(DISTINCT k <> 0 AND 90 div k > 1), count(DISTINCT k <> 0 AND 90 div k > 2) FROM edge;

-- name: unshared_join_condition_keeps_its_guards
SELECT count(*) FROM edge a JOIN edge b ON a.id = b.id
  AND (a.k <> 0 AND b.k div a.k > 1 OR a.k > 0 AND b.k div a.k < 5);

-- name: computed_keys_in_the_kernel_of_their_aggregate
-- kernels: all
SELECT year(d), k % 7, sum(p * 2), count(*) FROM edge WHERE id >= 4096 AND j > 0 GROUP BY 1, 2;

-- name: a_key_and_an_argument_share_no_failing_subexpression
SELECT nullif(k, 0) + 100 div k, sum(nullif(k, 0) * (100 div k)) FROM edge GROUP BY 1;

-- name: equal_subqueries_under_filter_clauses
SELECT sum(k + (SELECT max(id) FROM range(9))) FILTER (WHERE k > 0),
  max(k + (SELECT max(id) FROM range(9))) FILTER (WHERE k > 0) FROM edge;
