package dev.kindling.queries;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A query whose rows, as a multiset, do not depend on the plan, and which raises no error.
 *
 * @param rows about the most that it can give
 */
record Relation(String sql, List<Term> columns, int rows) {
  /** Gives each term a new name. A column's new name starts as its old one does. */
  static Relation select(Dice dice, String modifiers, List<Term> terms, String rest, int rows) {
    List<Term> columns = new ArrayList<>();
    List<String> items = new ArrayList<>();
    for (Term term : terms) {
      String name = dice.name(term.sql().matches("[a-z]+\\d*") ? origin(term) : "v");
      columns.add(new Term(name, term.type(), term.unique()));
      items.add(term + " AS " + name);
    }
    return new Relation(
        "SELECT " + modifiers + String.join(", ", items) + "\n" + rest, columns, rows);
  }

  /** The column of the edge table that a column was taken from, or {@code v}. */
  static String origin(Term column) {
    return column.sql().replaceAll("\\d", "");
  }

  String nested() {
    return "(\n" + sql.indent(2) + ")";
  }

  String from() {
    return "FROM " + nested();
  }

  /** The same columns, with more clauses. */
  Relation with(String clauses, int remaining) {
    return new Relation("SELECT * " + from() + " " + clauses, columns, remaining);
  }

  List<Term> columnsOf(SqlType type) {
    return columns.stream().filter(column -> column.type() == type).toList();
  }

  boolean hasUniqueColumn() {
    return columns.stream().anyMatch(Term::unique);
  }

  /** Sort keys that start with these, and under which only identical rows tie. */
  String totalOrder(Dice dice, List<Term> leading) {
    Stream<String> rest =
        hasUniqueColumn()
            ? columns.stream().filter(Term::unique).limit(1).map(Term::sql)
            : columns.stream().map(it -> it.type().isFloating() ? "string(" + it + ")" : it.sql());
    return Stream.concat(leading.stream().map(Term::sql), rest)
        .distinct()
        .map(key -> key + direction(dice))
        .collect(joining(", "));
  }

  static String direction(Dice dice) {
    return dice.oneOf("", "", "", " DESC", " DESC", " NULLS LAST", " DESC NULLS FIRST");
  }
}
