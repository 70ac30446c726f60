/**
 * The functions, one family a file. Each is defined once, and both kernel tiers come from that
 * definition.
 */
@NullMarked
package dev.kindling.kernels.function;

import org.jspecify.annotations.NullMarked;
