package dev.kindling.expression;

import dev.kindling.kernels.vector.BatchIterator;
import org.jspecify.annotations.Nullable;

/**
 * As a {@link BatchIterator}, for an operator that skips rows faster than they could be gathered.
 */
@FunctionalInterface
public interface MaskedIterator {
  @Nullable MaskedBatch next();
}
