/** Results files as records, and the one place that reads and checks them. */
@NullMarked
package dev.kindling.site.results;

import org.jspecify.annotations.NullMarked;
