/** What the samples say: medians, their noise, ratios, targets, and changes between runs. */
@NullMarked
package dev.kindling.site.analysis;

import org.jspecify.annotations.NullMarked;
