"""Writes one table as pyarrow and DuckDB do. Prints each file and the readers that take it."""

import os
import sys

import duckdb
from pyarrow import orc, parquet

ROWS = """
    SELECT range AS id, if(id % 7 = 0, NULL, id * 7919 % 100003)::INTEGER AS i,
      (id % 100)::TINYINT AS t, id % 5 = 0 AS b, (id / 7)::FLOAT AS f,
      if(id % 11 = 0, 'NaN'::DOUBLE, id / 3) AS x, DATE '2020-01-01' + (id % 900)::INTEGER AS d,
      to_timestamp(1583020800 + id * 2220) AS ts,
      (id * 0.37)::DECIMAL(8, 2) AS small, (id * 1234.5678)::DECIMAL(17, 4) AS medium,
      if(id % 13 = 0, NULL, id * 0.001)::DECIMAL(30, 3) AS large,
      if(id % 9 = 0, NULL, 'é' || if(id < 1500, id % 4, id)) AS text
    FROM range(3000)"""

NESTED = f"""
    SELECT id, if(id % 8 = 0, NULL, [i, t]) AS a, if(b, NULL, {{'k': text, 'l': [large]}}) AS st,
      [[text || k for k in range(j % 3)] for j in range(if(id % 997 = 1, 1500, id % 4))] AS deep,
      if(id % 6 = 0, MAP {{}}, MAP {{id: {{'d': d}}, -id - 1: NULL}}) AS m
    FROM ({ROWS})"""

os.chdir(sys.argv[1])
duckdb.sql("SET TimeZone = 'UTC'")
table = duckdb.sql(ROWS).to_arrow_table()

for name, options in {
    "mixed": {"dictionary_pagesize_limit": 256, "data_page_size": 512, "write_batch_size": 100},
    "millis": {"coerce_timestamps": "ms", "store_decimal_as_integer": True, "compression": "zstd"},
    "deltas": {
        "use_dictionary": False,
        "data_page_size": 512,
        "column_encoding": {
            "id": "DELTA_BINARY_PACKED",
            "i": "DELTA_BINARY_PACKED",
            "large": "DELTA_BYTE_ARRAY",
            "text": "DELTA_LENGTH_BYTE_ARRAY",
        },
    },
    "int96": {"use_deprecated_int96_timestamps": True, "data_page_version": "2.0"},
}.items():
    parquet.write_table(table, f"{name}.parquet", row_group_size=1700, **options)
    print(f"{name}.parquet kindling")

# Pages this small end within rows.
nested = duckdb.sql(NESTED).to_arrow_table()
parquet.write_table(nested, "spans.parquet", data_page_size=256, write_batch_size=37)
print("spans.parquet kindling")

parquet.write_to_dataset(table, "parts.parquet", partition_cols=["b"])
parquet.write_table(table.slice(0, 0).drop_columns("b"), "parts.parquet/b=true/empty.parquet")
print("parts.parquet kindling")
orc.write_table(table.drop_columns("ts"), "arrow.orc")
print("arrow.orc")

for name, query, options, reader in [
    ("duck", ROWS, "", "kindling"),
    # Spark cannot read the encoding that this version gives to floats.
    ("duck2", f"SELECT * EXCLUDE (f, x) FROM ({ROWS})", ", PARQUET_VERSION v2", "kindling"),
    (
        "huge",
        f"SELECT id, large * if(id > 2900, {10**16}, 1) AS v FROM ({ROWS})",
        "",
        "kindling",
    ),
    ("nested", NESTED, "", "kindling"),
]:
    duckdb.sql(f"COPY ({query}) TO '{name}.parquet' (FORMAT parquet{options})")
    print(f"{name}.parquet {reader}")
