/**
 * The method of the client-to-client suites: turns, warm-up, and the checks before a time counts.
 */
@NullMarked
package dev.kindling.bench.race;

import org.jspecify.annotations.NullMarked;
