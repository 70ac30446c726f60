/** {@code kindling compare}: runs a user's SQL files with Kindling off and on, and checks them. */
@NullMarked
package dev.kindling.cli.compare;

import org.jspecify.annotations.NullMarked;
