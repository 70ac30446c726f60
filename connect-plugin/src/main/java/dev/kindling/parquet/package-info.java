/**
 * Reads flat Parquet columns into vectors that kernels copy from in bulk. parquet-java finds,
 * prunes and decompresses the pages; any file that is unusual or damaged goes to Spark's reader.
 */
@NullMarked
package dev.kindling.parquet;

import org.jspecify.annotations.NullMarked;
