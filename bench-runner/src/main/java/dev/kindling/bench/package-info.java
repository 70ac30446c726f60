/** The runner's command line: it runs the chosen suites and writes their results. */
@NullMarked
package dev.kindling.bench;

import org.jspecify.annotations.NullMarked;
