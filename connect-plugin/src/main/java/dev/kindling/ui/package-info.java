/** Kindling's tab in the Spark UI: queries, the reasons for declining, executors and shapes. */
@NullMarked
package dev.kindling.ui;

import org.jspecify.annotations.NullMarked;
