"""Prints the answer of a Python UDF on the server at the given URL, or its error."""

import os
import sys

from pyspark.errors import PySparkException
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.remote(sys.argv[1]).create()
try:
    answer = spark.range(41, 42, 1, 1).select(F.udf(lambda n: n + 1, "bigint")("id")).first()[0]
    print(f"Answer: {answer}", flush=True)
except PySparkException as error:
    print(error, flush=True)
os._exit(0)
