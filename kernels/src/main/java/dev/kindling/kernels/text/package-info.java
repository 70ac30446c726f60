/**
 * Text as UTF-8 bytes: searching it, and reading and writing its everyday forms of numbers and
 * dates. Callers leave any other form to Spark.
 */
@NullMarked
package dev.kindling.kernels.text;

import org.jspecify.annotations.NullMarked;
