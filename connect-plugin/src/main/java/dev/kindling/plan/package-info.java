/**
 * Decides which of Spark's operators become Kindling's, places the transitions, and reports why the
 * others stay.
 */
@NullMarked
package dev.kindling.plan;

import org.jspecify.annotations.NullMarked;
