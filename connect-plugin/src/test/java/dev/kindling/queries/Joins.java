package dev.kindling.queries;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/** Joins, and the subqueries that Spark turns into joins. */
final class Joins {
  /** The most pairs of rows that one join may have to look at: keys can all be equal. */
  private static final int MOST_PAIRS = 120_000;

  private final Dice dice;
  private final Scalars scalars;
  private final Aggregates aggregates;

  Joins(Dice dice, Scalars scalars, Aggregates aggregates) {
    this.dice = dice;
    this.scalars = scalars;
    this.aggregates = aggregates;
  }

  /**
   * Joins a relation to another.
   *
   * @param other makes a relation with at most that many rows
   */
  Relation join(Relation one, IntFunction<Relation> other) {
    return switch (dice.between(0, 9)) {
      case 0 -> withoutKeys(one, other.apply(partnerRows(one) / 4 + 1));
      case 1, 2, 3 -> onDistinctKeys(one, other.apply(Tables.ROWS));
      case 4 -> {
        // The same plan twice, so that Spark reuses an exchange.
        Relation twin = Relation.select(dice, "", one.columns(), one.from(), one.rows());
        yield one.rows() <= partnerRows(one) ? onKeys(one, twin) : onDistinctKeys(one, twin);
      }
      default -> onKeys(one, other.apply(partnerRows(one)));
    };
  }

  Relation subquery(Relation outer, IntFunction<Relation> other) {
    Relation inner = other.apply(partnerRows(outer));
    List<Term> theirs = dice.some(inner.columns(), 1, dice.chance(75) ? 1 : 2);
    List<Term> ours = theirs.stream().map(key -> partner(key, outer)).toList();
    String correlated = inner.from() + " WHERE " + equalities(ours, theirs);
    String not = dice.maybe(50, "NOT ");
    String or = dice.chance(30) ? " OR " + scalars.predicate(outer.columns()) : "";
    // One NULL in the list leaves NOT IN with no rows.
    String known = dice.maybe(70, " WHERE " + theirs.getFirst() + " IS NOT NULL");
    return switch (dice.between(0, 7)) {
      case 0, 1, 2 ->
          outer.with(
              "WHERE (%s) %sIN (SELECT %s %s)%s"
                  .formatted(Term.list(ours), not, Term.list(theirs), inner.from() + known, or),
              outer.rows());
      case 3, 4 -> {
        String more = dice.chance(50) ? " AND " + inequality(outer, inner) : "";
        yield outer.with(
            "WHERE %sEXISTS (SELECT 1 %s%s)%s".formatted(not, correlated, more, or), outer.rows());
      }
      case 5 -> {
        Term result = aggregates.result(inner.columns());
        yield outer.with(
            "WHERE %s %s (SELECT %s %s)%s"
                .formatted(
                    scalars.of(result.type(), outer.columns()),
                    dice.oneOf("<", ">=", "<>"),
                    result,
                    inner.from(),
                    or),
            outer.rows());
      }
      default -> {
        Term result = aggregates.call(inner.columns()).with("");
        List<Term> terms = new ArrayList<>(dice.some(outer.columns(), 1, 4));
        String source = dice.chance(70) ? correlated : inner.from();
        terms.add(new Term("(SELECT " + result + " " + source + ")", result.type()));
        yield Relation.select(dice, "", terms, outer.from(), outer.rows());
      }
    };
  }

  private static int partnerRows(Relation one) {
    return Math.clamp(MOST_PAIRS / Math.max(1, one.rows()), 1, Tables.ROWS);
  }

  private Relation onKeys(Relation one, Relation other) {
    List<Term> theirs = keys(other);
    List<Term> ours = theirs.stream().map(key -> partner(key, one)).toList();
    // Few keys hold as much as a quarter of the rows.
    int rows = one.rows() + other.rows() + one.rows() * other.rows() / 4;
    return assemble(one, other, equalities(ours, theirs) + extra(one, other), rows);
  }

  /** Each row has one match at most, so both sides may be large. */
  private Relation onDistinctKeys(Relation one, Relation source) {
    List<Term> keys = keys(source);
    boolean distinct = keys.getFirst().unique();
    Relation other = distinct ? source : aggregates.groupBy(source, keys);
    List<Term> theirs = distinct ? keys : other.columns().subList(0, keys.size());
    List<Term> ours = theirs.stream().map(key -> partner(key, one)).toList();
    return assemble(
        one, other, equalities(ours, theirs) + extra(one, other), one.rows() + other.rows());
  }

  private Relation withoutKeys(Relation one, Relation other) {
    String condition =
        dice.oneOf(
            "true",
            inequality(one, other),
            inequality(one, other) + " AND " + inequality(one, other),
            inequality(one, other) + " OR " + scalars.predicate(other.columns()));
    return assemble(one, other, condition, (one.rows() + 1) * (other.rows() + 1));
  }

  private Relation assemble(Relation one, Relation other, String condition, int rows) {
    boolean swapped = dice.chance(35);
    Relation left = swapped ? other : one;
    Relation right = swapped ? one : other;
    String type =
        dice.oneOf("INNER", "INNER", "INNER", "LEFT", "LEFT", "RIGHT", "FULL", "SEMI", "ANTI");
    boolean filters = type.equals("SEMI") || type.equals("ANTI");
    List<Term> columns =
        filters
            ? left.columns()
            : Stream.of(left, right)
                .flatMap(side -> dice.some(side.columns(), 1, 4).stream())
                .map(Term::repeated)
                .toList();
    String leftName = dice.name("t");
    String rightName = dice.name("t");
    String strategy = dice.oneOf("BROADCAST", "SHUFFLE_HASH", "MERGE");
    // Spark obeys this hint even where there are keys, and then looks at every pair.
    if ((long) left.rows() * right.rows() <= MOST_PAIRS && dice.chance(8)) {
      strategy = "SHUFFLE_REPLICATE_NL";
    }
    String hint = "/*+ %s(%s) */ ".formatted(strategy, dice.oneOf(leftName, rightName, rightName));
    return Relation.select(
        dice,
        dice.maybe(75, hint),
        columns,
        "FROM %s %s %s JOIN %s %s ON %s"
            .formatted(left.nested(), leftName, type, right.nested(), rightName, condition),
        filters ? left.rows() : rows);
  }

  /** Often the column by which tables are bucketed, or the one by which they are partitioned. */
  private List<Term> keys(Relation side) {
    List<Term> laidOut =
        side.columns().stream().filter(it -> Relation.origin(it).matches("k|c|id")).toList();
    return !laidOut.isEmpty() && dice.chance(45)
        ? List.of(dice.pick(laidOut))
        : dice.some(side.columns(), 1, dice.chance(60) ? 1 : 3);
  }

  /** What a key is compared with: by preference the same column, whose values will match. */
  private Term partner(Term key, Relation side) {
    List<Term> same =
        side.columnsOf(key.type()).stream()
            .filter(column -> Relation.origin(column).equals(Relation.origin(key)))
            .toList();
    if (!same.isEmpty() && dice.chance(85)) {
      return dice.pick(same);
    }
    boolean widened = key.type() == SqlType.BIGINT && dice.chance(30);
    return scalars.of(widened ? SqlType.INT : key.type(), side.columns());
  }

  private String equalities(List<Term> ours, List<Term> theirs) {
    List<String> all = new ArrayList<>();
    for (int at = 0; at < ours.size(); at++) {
      String collation =
          dice.maybe(ours.get(at).type() == SqlType.STRING ? 5 : 0, " COLLATE UTF8_LCASE");
      all.add(ours.get(at) + (dice.chance(20) ? " <=> " : " = ") + theirs.get(at) + collation);
    }
    return String.join(" AND ", all);
  }

  private String extra(Relation one, Relation other) {
    return Stream.of(
            dice.maybe(30, inequality(one, other)),
            dice.maybe(10, scalars.predicate(one.columns())),
            dice.maybe(10, scalars.predicate(other.columns())))
        .filter(condition -> !condition.isEmpty())
        .map(condition -> " AND " + condition)
        .collect(joining());
  }

  private String inequality(Relation one, Relation other) {
    Term theirs = dice.pick(other.columns());
    return partner(theirs, one) + dice.oneOf(" < ", " >= ", " <> ") + theirs;
  }
}
