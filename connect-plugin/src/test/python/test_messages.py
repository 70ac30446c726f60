"""The messages of kindling.proto, and what else a client does with them in its plans."""

import contextlib
import io
import re
from pathlib import Path

from harness import DECLINED, ROWS, SESSIONS, URL, ServerTest, shared, total_of
from kindling_connect import on_kernel, report, route
from pyspark.errors import PySparkException
from pyspark.sql import Column, DataFrame, Observation
from pyspark.sql import functions as F


class RouteTest(ServerTest):
    def test_a_route_has_its_inputs_schema_and_leaves_no_marker(self) -> None:
        df = shared("off").range(5).selectExpr("id + 1 AS a", "try_add(id, 1) AS a", "'x' AS s")
        routed = route(df, "off")
        self.assertEqual(routed.schema, df.schema)
        self.assertEqual(routed.collect(), df.collect())
        plans = {re.sub(r"#\d+", "", each._explain_string()) for each in (df, routed)}
        self.assertEqual(len(plans), 1)

    def test_a_route_and_its_input_both_resolve_by_plan_id(self) -> None:
        inner = self.spark.range(10).selectExpr("id", "id * 2 AS v")
        left = route(inner, "auto")
        right = self.spark.range(10).selectExpr("id + 1 AS id", "id * 2 AS v")
        joined = left.join(right, left["id"] == right["id"])
        self.assertEqual(joined.select(inner["v"] - right["v"]).collect(), [(2,)] * 9)

    def test_observations_arrive_from_inside_and_outside_a_route(self) -> None:
        inside, outside = Observation(), Observation()
        rows = route(self.spark.range(ROWS).observe(inside, F.count("*").alias("n")), "auto")
        rows.filter("id % 7 = 0").observe(outside, F.count("*").alias("n")).collect()
        self.assertEqual((inside.get, outside.get), ({"n": ROWS}, {"n": ROWS // 7}))

    def test_a_route_reads_cached_local_data(self) -> None:
        df = self.spark.createDataFrame([(1,), (None,), (3,)], "i int").cache()
        self.addCleanup(df.unpersist)
        self.assertEqual(df.selectExpr("sum(i * 2)").collect(), [(8,)])
        self.assertEqual(route(df, "off").selectExpr("sum(i * 2)").collect(), [(8,)])


class ReportTest(ServerTest):
    def test_a_report_lists_shapes_and_declines_and_runs_nothing(self) -> None:
        df = self.spark.range(ROWS).selectExpr("id * 3 % 7", DECLINED)
        for mode in "auto", "require":
            with self.subTest(mode), self.kernels(False):
                rows = report(route(df, mode)).collect()
                shapes = [row for row in rows if row.hash]
                self.assertEqual(len(shapes), 1)
                self.assertIn(shapes[0].hash, df._explain_string())
                self.assertTrue(shapes[0].shape)
                self.assertTrue(any(row.reason and "soundex" in row.expression for row in rows))

    def test_a_report_has_a_mode_of_its_own(self) -> None:
        total = total_of(self.spark)
        off = report(route(total, "off"))
        self.assertEqual(off.columns, ["operator", "hash", "shape", "expression", "reason"])
        self.assertEqual(off.filter("hash IS NOT NULL").count(), 0)
        self.assertEqual(off.union(report(total)).filter("hash IS NOT NULL").count(), 1)


class OnKernelTest(ServerTest):
    def test_it_has_its_inputs_values_and_type(self) -> None:
        numbers = self.spark.range(ROWS)
        plain = numbers.select((numbers["id"] * 3 % 7).alias("n"))
        insisting = numbers.select(on_kernel(numbers["id"] * 3 % 7).alias("n"))
        self.assertEqual(insisting.schema, plain.schema)
        with self.kernels(True):
            rows = insisting.collect()
        self.assertEqual(rows, route(plain, "off").collect())

    def test_it_runs_below_functions_that_have_no_kernel(self) -> None:
        numbers = self.spark.range(ROWS)
        value = F.col("id") * 3 % 7

        def select(column: Column) -> DataFrame:
            return numbers.select(
                F.soundex(column.cast("string")).alias("a"), "id", column.alias("b")
            )

        insisting, plain = select(on_kernel(value)), route(select(value), "off")
        with self.kernels(True):
            self.assertEqual(insisting.collect(), plain.collect())
        self.assertEqual(insisting._show_string(), plain._show_string())

    def test_it_fails_where_no_kernel_runs(self) -> None:
        with self.assertRaisesRegex(PySparkException, "(?i)kernel"):
            self.spark.range(ROWS).select(on_kernel(F.expr(DECLINED))).collect()
        with self.assertRaisesRegex(PySparkException, "(?i)kernel"):
            route(self.spark.range(ROWS).select(on_kernel(F.col("id") * 3)), "off").collect()


class ManualTest(ServerTest):
    def test_the_example_in_the_docs_runs(self) -> None:
        page = Path("../docs/connect.md").read_text()
        example = re.search(r"```python\n(.*?)```", page, re.DOTALL)[1]
        names = {}
        with contextlib.redirect_stdout(io.StringIO()) as output:
            exec(example.replace("sc://localhost:15002", URL), names)
        SESSIONS.append(names["spark"])
        self.assertRegex(output.getvalue(), r"(?s)Kindling.*\|  6\|")
