"""Runs queries with Kindling off and on, in a classic session or over Spark Connect.

Usage: smoke.py FOLDER [URL]. With no URL it is an application for spark-submit.
"""

import os
import sys
from collections.abc import Callable

import pandas as pd
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

ROWS = 3000


def check(spark: SparkSession, query: Callable[[], DataFrame], operators: list[str]) -> list:
    """Gives the rows, which are Spark's own, from a plan that has these operators."""
    spark.conf.set("spark.kindling.mode", "off")
    expected = query().collect()
    spark.conf.set("spark.kindling.mode", "auto")
    df = query()
    rows = df.collect()
    assert rows == expected, f"{rows} against Spark's {expected}"
    plan = (
        df._explain_string()
        if hasattr(type(df), "_explain_string")
        else df._jdf.queryExecution().executedPlan().toString()
    )
    assert all(operator in plan for operator in operators), plan
    return rows


def main(spark: SparkSession, folder: str) -> None:
    spark.conf.set("spark.kindling.tier", "fused")
    spark.conf.set("spark.sql.shuffle.partitions", "2")
    spark.range(0, ROWS, 1, 1).selectExpr("id", "id % 7 AS k").write.parquet(folder)
    table = spark.read.schema("id bigint, k bigint").parquet(folder)

    def report() -> DataFrame:
        names = spark.range(5).selectExpr("id AS k", "concat('n', id) AS name").hint("broadcast")
        return table.where("id > 99").join(names, "k").groupBy("name").sum("id").orderBy("name")

    check(spark, report, ["KindlingAggregate", "KindlingSort"])

    def shuffled() -> DataFrame:
        return table.repartition(2, "k").groupBy("k").sum("id").orderBy("k")

    check(spark, shuffled, ["KindlingExchange"])

    plain = F.udf(lambda value: value + 1, "bigint", useArrow=False)

    @F.pandas_udf("bigint")
    def doubled(values: pd.Series) -> pd.Series:
        return values * 2

    def udfs() -> DataFrame:
        inputs = table.selectExpr("id * 3 AS a", "id + 5 AS b")
        return inputs.agg(F.sum(plain("a")), F.sum(doubled("b")))

    total = sum(range(ROWS))
    rows = check(spark, udfs, ["Kindling", "BatchEvalPython", "ArrowEvalPython"])
    assert tuple(rows[0]) == (3 * total + ROWS, 2 * (total + 5 * ROWS)), rows

    stats = dict(spark.sql("SELECT name, value FROM kindling_stats()").collect())
    assert stats["rows_fused"] > 0 and stats["parquet_kindling"] > 0, stats
    print(f"Passed on Spark {spark.version}", flush=True)


if len(sys.argv) > 2:
    session = SparkSession.builder.remote(sys.argv[2]).create()
    main(session, sys.argv[1])
    # On an orderly exit, the client can wait for ever for its channel to close.
    os._exit(0)
main(SparkSession.builder.getOrCreate(), sys.argv[1])
