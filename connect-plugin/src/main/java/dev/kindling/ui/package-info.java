/** Kindling's tab in the Spark UI: shapes, the reasons for declining, and the executors. */
@NullMarked
package dev.kindling.ui;

import org.jspecify.annotations.NullMarked;
