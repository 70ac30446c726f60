package dev.kindling.expression;

import dev.kindling.kernels.vector.Batch;

/**
 * A processor's outputs with the rows that failed its filter still in place. Their values mean
 * nothing.
 *
 * @param selected a block's bitmap of the rows that passed, one at least
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record MaskedBatch(Batch batch, long[] selected) {}
