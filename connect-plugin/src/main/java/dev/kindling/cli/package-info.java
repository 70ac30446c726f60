/** The commands of the {@code kindling} launcher, and the means to run a server as a child. */
@NullMarked
package dev.kindling.cli;

import org.jspecify.annotations.NullMarked;
