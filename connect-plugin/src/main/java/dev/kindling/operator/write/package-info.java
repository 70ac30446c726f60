/**
 * Writes Parquet files from batches. Kindling encodes the pages; Spark names and commits the files,
 * and parquet-java compresses the pages and writes the indexes and the footer.
 */
@NullMarked
package dev.kindling.operator.write;

import org.jspecify.annotations.NullMarked;
