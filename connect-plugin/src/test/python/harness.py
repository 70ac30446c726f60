"""What the PySpark tests share. ConnectClientsTest starts the server and runs them."""

import contextlib
import faulthandler
import functools
import os
import re
import unittest
from collections.abc import Iterator

from pyspark.sql import DataFrame, SparkSession

URL = os.environ["KINDLING_URL"]
MODE = "spark.kindling.mode"
ROWS = 7000
TOTAL = ROWS // 7 * (1 + 2 + 3 + 4 + 5 + 6)
QUERY = f"SELECT sum(id * 3 % 7) AS total FROM range({ROWS})"
# No kernel computes on strings.
DECLINED = "soundex(string(id))"
OPERATOR = r"Kindling[A-Z]"
HANG_SECONDS = 120

# Sessions end with the server. Stopping or collecting one shuts down a thread pool that all of
# PySpark's sessions share, and that can wait for ever.
SESSIONS: list[SparkSession] = []


def connect(options: str = "", url: str = URL) -> SparkSession:
    SESSIONS.append(SparkSession.builder.remote(url + options).create())
    return SESSIONS[-1]


@functools.cache
def shared(mode: str = "") -> SparkSession:
    """A session for the tests that change no setting."""
    return connect(mode and f";kindling={mode}")


def total_of(spark: SparkSession) -> DataFrame:
    return spark.range(ROWS).selectExpr("sum(id * 3 % 7) AS total")


def kernel_rows() -> int:
    stats = shared().sql("SELECT name, value FROM kindling_stats()").collect()
    return sum(value for name, value in stats if name in ("rows_fused", "rows_primitives"))


class ServerTest(unittest.TestCase):
    def setUp(self) -> None:
        faulthandler.dump_traceback_later(HANG_SECONDS, exit=True)
        self.spark = shared()

    @contextlib.contextmanager
    def kernels(self, run: bool) -> Iterator[None]:
        """Asserts that kernels run within the block, or that none does."""
        before = kernel_rows()
        yield
        self.assertEqual(kernel_rows() > before, run, "whether kernels ran")

    def assert_total(self, df: DataFrame, kernels: bool) -> None:
        with self.kernels(kernels):
            self.assertEqual(df.collect()[0].total, TOTAL)
        plan = df._explain_string()
        self.assertEqual(bool(re.search(OPERATOR, plan)), kernels, plan)
