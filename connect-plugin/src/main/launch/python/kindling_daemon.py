"""Starts PySpark's daemon for the Python UDFs of `kindling serve`, or says what to install.

Spark puts this module's stderr in the query's error. Left to itself, a worker of another
release can leave the query hanging.
"""

import runpy
import sys
from typing import NoReturn

SPARK = "${spark.version}"  # Maven fills it in.


def refuse(found: str) -> NoReturn:
    sys.exit(
        f"Python UDFs need PySpark {SPARK} on the server, and {sys.executable} has {found}."
        f" Run '{sys.executable} -m pip install \"pyspark[connect]=={SPARK}\"', or start the"
        " server with PYSPARK_PYTHON naming a Python that has it."
    )


try:
    import pyspark
except ImportError as error:
    refuse(f"none that it can import ({error})")

if pyspark.__version__.split(".")[:2] != SPARK.split(".")[:2]:
    refuse(f"PySpark {pyspark.__version__}")

runpy.run_module("pyspark.daemon", run_name="__main__", alter_sys=True)
