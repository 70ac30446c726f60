/**
 * Reads CSV and JSON lines into batches. Strict parsers take the ordinary records, and Spark's own
 * parser takes each of the others in its turn, so that modes, partial rows and errors are Spark's.
 */
@NullMarked
package dev.kindling.source.text;

import org.jspecify.annotations.NullMarked;
