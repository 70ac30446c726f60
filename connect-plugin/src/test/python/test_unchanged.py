"""What a PySpark client that knows nothing of Kindling must be able to do."""

import tempfile
import time
from concurrent.futures import ThreadPoolExecutor

from harness import OPERATOR, QUERY, ROWS, TOTAL, ServerTest, connect, kernel_rows, shared, total_of
from pyspark.errors import AnalysisException, ArithmeticException, PySparkException
from pyspark.sql import Observation
from pyspark.sql import functions as F


class UnchangedClientTest(ServerTest):
    def test_the_schema_is_sparks(self) -> None:
        df = self.spark.range(3).selectExpr("id + 1 AS a", "try_add(id, 1) AS b", "'x' AS s")
        self.assertEqual(df.schema.toDDL(), "a BIGINT NOT NULL,b BIGINT,s STRING NOT NULL")
        with self.kernels(True):
            self.assertEqual(df.toArrow().to_pylist()[2], {"a": 3, "b": 3, "s": "x"})

    def test_a_large_result_comes_in_sparks_batches(self) -> None:
        query = "SELECT id * 3, if(id % 2 = 0, 'even', NULL) FROM range(0, 25000, 1, 1)"
        with self.kernels(True):
            table = self.spark.sql(query).toArrow()
        self.assertEqual([len(batch) for batch in table.to_batches()], [10000, 10000, 5000])
        self.assertTrue(table.equals(shared("off").sql(query).toArrow()))

    def test_every_kind_of_explain_shows_the_operators(self) -> None:
        for mode in "simple", "extended", "cost", "formatted":
            with self.subTest(mode):
                self.assertRegex(total_of(self.spark)._explain_string(mode=mode), OPERATOR)
        self.assertIn("WholeStageCodegen", total_of(self.spark)._explain_string(mode="codegen"))

    def test_a_self_join_resolves_by_plan_id(self) -> None:
        base = self.spark.range(10).selectExpr("id", "id * 2 AS v")
        left, right = base.filter("id >= 0"), base.selectExpr("id + 1 AS id", "v")
        # Having been roots, both are in the server's plan cache.
        self.assertEqual(len(left.collect()), len(right.collect()))
        joined = left.join(right, left["id"] == right["id"])
        self.assertEqual(joined.select(left["v"] - right["v"]).collect(), [(2,)] * 9)

    def test_observed_metrics_arrive_from_queries_and_writes(self) -> None:
        of_query, of_write = Observation(), Observation()
        values = self.spark.range(ROWS).selectExpr("id * 3 % 7 AS v")
        total = F.sum("v").alias("total")
        with self.kernels(True), tempfile.TemporaryDirectory() as path:
            values.observe(of_query, total).filter("v = 0").collect()
            values.observe(of_write, total).write.parquet(path, mode="overwrite")
            self.assertEqual(self.spark.read.parquet(path).agg(total).first().total, TOTAL)
        self.assertEqual([of_query.get, of_write.get], [{"total": TOTAL}] * 2)

    def test_a_sql_udf_and_parameters_run_on_kernels(self) -> None:
        self.spark.sql("CREATE TEMPORARY FUNCTION thrice(n BIGINT) RETURNS BIGINT RETURN n * 3")
        query = f"SELECT sum(thrice(id) % :k) AS total FROM range({ROWS})"
        self.assert_total(self.spark.sql(query, args={"k": 7}), kernels=True)

    def test_a_python_udf_is_planned_above_a_kernel(self) -> None:
        # Running it takes a worker from the server's own version of PySpark.
        twice = F.udf(lambda n: 2 * n, "long", useArrow=False)
        doubled = self.spark.range(ROWS).selectExpr("id * 3 % 7 AS v").filter("v > 0")
        plan = doubled.select(twice("v"))._explain_string()
        self.assertRegex(plan, "(?s)BatchEvalPython.*" + OPERATOR)

    def test_a_compressed_plan_runs_on_kernels(self) -> None:
        spark = connect()
        spark.conf.set("spark.connect.session.planCompression.threshold", 100)
        total = spark.sql(QUERY + " " * 5000).select("total")
        self.assertTrue(total._plan.to_proto(spark.client).HasField("compressed_operation"))
        self.assert_total(total, kernels=True)

    def test_errors_keep_their_class_and_condition(self) -> None:
        with self.assertRaises(AnalysisException) as unresolved:
            self.spark.range(3).select("nope").collect()
        self.assertEqual(unresolved.exception.getCondition(), "UNRESOLVED_COLUMN.WITH_SUGGESTION")
        messages = set()
        for spark in self.spark, shared("off"):
            with self.assertRaises(ArithmeticException) as raised:
                spark.range(ROWS).selectExpr("max(7 div (id - 5000))").collect()
            self.assertEqual(raised.exception.getCondition(), "DIVIDE_BY_ZERO")
            messages.add(raised.exception.getMessage().split("JVM stacktrace")[0])
        self.assertEqual(len(messages), 1, messages)

    def test_an_interrupt_ends_a_query_and_its_tasks(self) -> None:
        spark = connect()
        # As many tasks as the server has cores, so the last query runs only if they have ended.
        endless = spark.range(0, 1 << 50, 1, 2).selectExpr("max(id * 3 % 7)")
        before = kernel_rows()
        with ThreadPoolExecutor(1) as pool:
            query = pool.submit(endless.collect)
            while kernel_rows() == before and not query.done():
                time.sleep(0.1)
            self.assertEqual(len(spark.interruptAll()), 1)
            with self.assertRaisesRegex(PySparkException, "OPERATION_CANCELED"):
                query.result()
        self.assert_total(total_of(spark), kernels=True)
