package dev.kindling.expression.translate;

import dev.kindling.kernels.shape.Term;

/** What became of an expression. */
public sealed interface Translation {
  record Taken(Term term) implements Translation {}

  /** A string, with the term for its choice's index. */
  record Chosen(Choice choice, Term term) implements Translation {}

  record Declined(String reason) implements Translation {}
}
