/** Lane operations to Vector API bytecode. This package alone uses {@code java.lang.classfile}. */
@NullMarked
package dev.kindling.kernels.emit;

import org.jspecify.annotations.NullMarked;
