/**
 * Reads flat Parquet columns into vectors that are decoded when they are read. parquet-java finds
 * and prunes the pages; any file that is unusual or damaged goes to Spark's reader.
 */
@NullMarked
package dev.kindling.source.parquet;

import org.jspecify.annotations.NullMarked;
