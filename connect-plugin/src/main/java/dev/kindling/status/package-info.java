/** What the executors' engines hold and have done, as SQL functions and as metrics. */
@NullMarked
package dev.kindling.status;

import org.jspecify.annotations.NullMarked;
