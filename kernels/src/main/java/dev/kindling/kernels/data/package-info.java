/**
 * What kernels read and write: blocks of rows as heap arrays, with validity in {@code long} words.
 */
@NullMarked
package dev.kindling.kernels.data;

import org.jspecify.annotations.NullMarked;
