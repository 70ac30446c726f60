/** The engines that answer SQL: Spark Connect servers behind a gRPC client, and DuckDB. */
@NullMarked
package dev.kindling.bench.engines;

import org.jspecify.annotations.NullMarked;
