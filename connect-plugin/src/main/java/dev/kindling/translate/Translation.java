package dev.kindling.translate;

import dev.kindling.kernels.shape.Term;

/** What became of an expression. */
public sealed interface Translation {
  record Taken(Term term) implements Translation {}

  record Declined(String reason) implements Translation {}
}
