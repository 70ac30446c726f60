package dev.kindling.kernels.run;

import dev.kindling.kernels.lanes.Value;
import java.util.List;

/** One run of a numbered loop, with the values that its arrays and scalars stand for. */
public record Call(int loop, List<Value> reads, List<Value> writes, List<Value> scalars) {}
