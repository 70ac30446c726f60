/** Spark Connect: Kindling's messages, the plugins that read them, and the interceptor. */
@NullMarked
package dev.kindling.connect;

import org.jspecify.annotations.NullMarked;
