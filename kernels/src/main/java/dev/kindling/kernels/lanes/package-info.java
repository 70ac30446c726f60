/**
 * Typed lane operations: the small language that functions are written in and that the emitter
 * turns into bytecode.
 */
@NullMarked
package dev.kindling.kernels.lanes;

import org.jspecify.annotations.NullMarked;
