package dev.kindling.kernels.sort;

import java.io.Serializable;

/** One term of an order: a column of a batch, its direction, and where its nulls go. */
public record SortField(int column, boolean ascending, boolean nullsFirst)
    implements Serializable {}
