package dev.kindling.cli.compare;

import org.jspecify.annotations.Nullable;

/** What became of a query. The note explains any kind but {@code SAME}. */
record QueryVerdict(Kind kind, String note) {
  static final QueryVerdict SAME = new QueryVerdict(Kind.SAME, "");

  /** In the order of how much a user needs to hear of it. */
  enum Kind {
    SAME,
    ROUNDING,
    LIMIT,
    UNCHECKED,
    SKIPPED,
    FAILED,
    DIFFERENT
  }

  /** Whether Kindling's answer is one that Spark may give, or null if that is not known. */
  @Nullable Boolean same() {
    return switch (kind) {
      case SAME, ROUNDING, LIMIT -> true;
      case UNCHECKED, SKIPPED, FAILED -> null;
      case DIFFERENT -> false;
    };
  }

  QueryVerdict orWorse(QueryVerdict other) {
    return other.kind.compareTo(kind) > 0 ? other : this;
  }
}
