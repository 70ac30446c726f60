package dev.kindling.aggregate;

import dev.kindling.columns.Values;
import java.util.List;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** One block as an aggregate gets it: its place in the input, and what the kernel made of it. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Input(
    ColumnarBatch batch, int from, int rows, long[] selected, List<Values> outputs) {}
