package dev.kindling.kernels.shape;

import dev.kindling.kernels.data.Lane;
import dev.kindling.kernels.function.Function;
import java.util.List;

/** One step of a {@link Shape}. */
public sealed interface Node {
  Lane lane();

  /** An input column, numbered in order of first use. */
  record Column(Lane lane, int ordinal) implements Node {}

  /** A constant whose value is bound for each query. */
  record Slot(Lane lane, int index) implements Node {}

  record Null(Lane lane) implements Node {}

  /** A function of earlier nodes, by their indices. */
  record Apply(Lane lane, Function function, List<Integer> arguments) implements Node {}
}
