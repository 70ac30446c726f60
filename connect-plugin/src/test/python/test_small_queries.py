"""A grouped result that could be huge is not collected on the driver."""

from unittest import mock

from harness import ServerTest, connect, shared

PAIRS = """
SELECT a.id + b.id AS pair, count(*) AS n FROM range(3000) a JOIN range(3000) b
ON a.id % {keys} = b.id % {keys} GROUP BY 1 ORDER BY 1
"""


class SmallQueryTest(ServerTest):
    def reasons_after(self, query: str) -> str:
        spark = connect()
        spark.conf.set("spark.kindling.oneJob.maxRows", "20000")
        df = spark.sql(query)
        self.assertIn("Plan ==\nKindlingOneJob", df._explain_string())
        with self.kernels(True):
            rows = df.collect()
        self.assertEqual(rows, shared("off").sql(query).collect())
        return str(spark.sql("SELECT reasons FROM kindling_queries()").first().reasons)

    def test_it_needs_no_stages_if_it_is_small(self) -> None:
        self.assertEqual(self.reasons_after(PAIRS.format(keys=1000)), "[]")

    def test_it_streams_from_its_stages_if_it_is_not(self) -> None:
        self.assertIn("over 80000", self.reasons_after(PAIRS.format(keys=50)))

    def test_a_checkpoint_has_sparks_partitions(self) -> None:
        spark = connect()
        spark.conf.set("spark.sql.adaptive.coalescePartitions.enabled", "false")
        # PySpark gives a checkpoint to the active session, whichever session made it.
        with mock.patch.object(type(spark), "active", return_value=spark):
            saved = spark.sql("SELECT id % 7 FROM range(100) GROUP BY 1").localCheckpoint()
        partitions = saved.selectExpr("spark_partition_id()").collect()
        self.assertEqual({row[0] for row in partitions}, {0, 1})
