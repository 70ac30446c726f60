/** The results format: measurements, the machine they were taken on, the file and the table. */
@NullMarked
package dev.kindling.bench.results;

import org.jspecify.annotations.NullMarked;
