"""Checks that pyarrow and DuckDB read the same rows from two folders of WriteTest's."""

import sys
from collections.abc import Iterator

import duckdb
from pyarrow import parquet

ARROW_FILTERS = [None, [("i", ">", 40000)], [("x", "<=", 0.0)], [("long", ">", "é" * 40 + "z")]]
DUCKDB_FILTERS = ["true", "i IS NULL", "x <= 0 AND f > 1e30", "w < -1e6", "s > 'z'", "c = 'E'"]


def rows(folder: str) -> Iterator[tuple[object, str]]:
    """Each reader's rows for each filter, as text: in that form a NaN equals a NaN."""
    for filters in ARROW_FILTERS:
        table = parquet.read_table(folder, filters=filters, page_checksum_verification=True)
        yield filters, repr(table.to_pydict())
    for where in DUCKDB_FILTERS:
        yield where, repr(duckdb.sql(f"FROM '{folder}/*.parquet' WHERE {where}").fetchall())


for (name, own), (_, sparks) in zip(rows(sys.argv[1]), rows(sys.argv[2]), strict=True):
    if own != sparks:
        sys.exit(f"other rows than in Spark's file, with the filter {name}")
