package dev.kindling.queries;

import static java.util.stream.Collectors.joining;

import java.util.List;

/**
 * An expression, which may be just a column's name.
 *
 * @param unique whether it is never NULL and differs in all rows
 */
record Term(String sql, SqlType type, boolean unique) {
  Term(String sql, SqlType type) {
    this(sql, type, false);
  }

  static String list(List<Term> terms) {
    return terms.stream().map(Term::sql).collect(joining(", "));
  }

  /** The same, where rows may have been repeated or padded with NULL. */
  Term repeated() {
    return new Term(sql, type);
  }

  @Override
  public String toString() {
    return sql;
  }
}
