package dev.kindling.queries;

import com.google.common.collect.ImmutableList;

/** The types of a generated query's columns, each with some constants. */
enum SqlType {
  BOOLEAN("boolean", "true", "false"),
  TINYINT("tinyint", "0Y", "1Y", "-5Y", "127Y"),
  SMALLINT("smallint", "0S", "15S", "-25S", "32767S"),
  INT("int", "0", "1", "-1", "7", "25", "-15", "2000", "2147483647"),
  BIGINT("bigint", "0L", "1L", "-55L", "4100L", "8200L", "4294967296L"),
  FLOAT("float", "0F", "1.5F", "-2.5F", "float('NaN')"),
  DOUBLE("double", "0D", "0.5D", "-1D", "100.25D", "double('NaN')", "double('Infinity')"),
  /** Any decimal of less than 10^13 in size, whose sums therefore never overflow. */
  DECIMAL("decimal(12,2)", "0.00", "0.5", "-1.00", "1234.45", "0.000001"),
  /** A decimal of any size. */
  WIDE("decimal(38,10)", "CAST(2.5 AS decimal(38,10))", "9223372036854775808.0000000000"),
  DATE("date", "DATE'1970-01-01'", "DATE'2000-02-29'", "DATE'2024-01-31'"),
  TIMESTAMP("timestamp", "TIMESTAMP'1970-01-01 00:00:00'", "TIMESTAMP'2024-03-10 10:00:00'"),
  NTZ("timestamp_ntz", "TIMESTAMP_NTZ'2000-02-29 12:00:00.000001'"),
  MONTHS("interval year to month", "INTERVAL '1-0' YEAR TO MONTH"),
  SECONDS("interval day to second", "INTERVAL '1 00:00:00' DAY TO SECOND"),
  STRING("string", "''", "'A'", "'C'", "'abc'", "'é'", "'oak-7'", "'a constant of some length'"),
  BINARY("binary", "X''", "X'61'", "X'FF00'"),
  /** Nested types hold no floating value, so that equal ones are identical. */
  ARRAY("array<int>", "array(1, 2)", "array(0, NULL)"),
  STRUCT("struct<n:int,t:string>", "named_struct('n', 1, 't', 'A')");

  final String ddl;
  final ImmutableList<String> constants;

  SqlType(String ddl, String... constants) {
    this.ddl = ddl;
    this.constants = ImmutableList.copyOf(constants);
  }

  /** Values of these types can be equal and yet differ: 0.0 and -0.0. */
  boolean isFloating() {
    return this == FLOAT || this == DOUBLE;
  }
}
