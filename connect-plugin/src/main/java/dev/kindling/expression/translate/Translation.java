package dev.kindling.expression.translate;

import dev.kindling.kernels.shape.Term;

/** What became of an expression. */
public sealed interface Translation {
  record Taken(Term term) implements Translation {}

  /** A string, with the term for its choice's index. */
  record Chosen(Choice choice, Term term) implements Translation {}

  /**
   * A decimal of 128 bits.
   *
   * @param term flags the rows that need Spark's code
   * @param source the derived column whose reader has the values
   */
  record Wide(Term term, int source) implements Translation {}

  record Declined(String reason) implements Translation {
    public boolean isTooLarge() {
      return reason.startsWith(SizeLimit.TOO_BIG);
    }
  }
}
