"""A PySpark client for the benchmark runner: one JSON request a line in, one JSON reply out."""

import datetime
import decimal
import json
import os
import sys
import time
from typing import Any

import pandas
from pyspark.sql import SparkSession

# The runner passes this text with -c. PySpark takes a main module with no file for its doctests.
__file__ = "client.py"

EPOCH = datetime.date(1970, 1, 1)

# Sessions end with the process. Stopping or collecting one shuts down a thread pool that all of
# PySpark's sessions share, and that can wait for ever.
sessions: list[SparkSession] = []


def cell(value: object) -> object:
    """The value as the runner compares it. JSON has no decimal, NaN or infinity."""
    match value:
        case None:
            return None
        case bool():
            return str(value).lower()
        case int() | decimal.Decimal():
            return {"exact": str(value)}
        case float():
            return {"floating": json.dumps(value)}
        case datetime.datetime():
            return value.isoformat()
        case datetime.date():
            return cell((value - EPOCH).days)
        case _:
            return str(value)


def connect(url: str) -> dict[str, Any]:
    sessions.append(SparkSession.builder.remote(url).create())
    return {}


def configure(unset: list[str], settings: dict[str, str]) -> dict[str, Any]:
    for key in unset:
        sessions[-1].conf.unset(key)
    for key, value in settings.items():
        sessions[-1].conf.set(key, value)
    return {}


def view(name: str, path: str) -> dict[str, Any]:
    sessions[-1].read.parquet(path).createOrReplaceTempView(name)
    return {}


def statement(sql: str) -> dict[str, Any]:
    sessions[-1].sql(sql)
    return {}


def query(sql: str, arguments: dict[str, int], to_pandas: bool) -> dict[str, Any]:
    start = time.perf_counter()
    frame = sessions[-1].sql(sql, arguments or None)
    called = time.perf_counter()
    result = frame.toPandas() if to_pandas else frame.collect()
    end = time.perf_counter()
    if to_pandas:
        columns = ["rows", "types", "checksum"]
        checksum = int(pandas.util.hash_pandas_object(result, index=False).sum())
        rows = [[len(result), str(list(result.dtypes)), checksum]]
    else:
        columns = list(result[0].__fields__) if result else []
        rows = result
    return {
        "sqlMillis": 1000 * (called - start),
        "actionMillis": 1000 * (end - called),
        "columns": columns,
        "rows": [[cell(value) for value in row] for row in rows],
    }


def main() -> None:
    calls = {call.__name__: call for call in (connect, configure, view, statement, query)}
    for line in sys.stdin:
        request = json.loads(line)
        try:
            reply = calls[request.pop("call")](**request)
        except Exception as error:
            reply = {"error": f"{type(error).__name__}: {error}"}
        print(json.dumps(reply), flush=True)
    # At a normal exit PySpark would try to reach servers that may have gone.
    os._exit(0)


main()
