/**
 * The one model of data in columns, shared by kernels, sources and operators. {@link
 * dev.kindling.kernels.vector.BatchIterator} states who owns a batch.
 */
@NullMarked
package dev.kindling.kernels.vector;

import org.jspecify.annotations.NullMarked;
