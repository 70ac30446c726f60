/** The suites, one a file, and the data they read. */
@NullMarked
package dev.kindling.bench.suites;

import org.jspecify.annotations.NullMarked;
