package dev.kindling.queries;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Makes a whole query with exactly one right answer. No result depends on the order in which rows
 * arrive, and only the outermost step may raise, since it alone sees the same rows in any plan.
 */
final class QueryGenerator {
  private static final int MOST_ROWS = 20_000;

  /** Each raises one condition only, so it does not matter which row fails first. */
  private static final List<String> MAY_RAISE =
      List.of(
          "{INT} + {INT}",
          "{BIGINT} * {BIGINT}",
          "100 div {INT}",
          "{DECIMAL} % {TINYINT}",
          "int({BIGINT})",
          "CAST({DECIMAL} AS decimal(7,2))",
          "int({STRING})");

  private final Dice dice;
  private final Scalars scalars;
  private final Aggregates aggregates;
  private final Windows windows;
  private final Joins joins;
  private final int landmark;

  QueryGenerator(Dice dice, boolean ansi) {
    this.dice = dice;
    scalars = new Scalars(dice, ansi);
    aggregates = new Aggregates(dice, scalars, ansi);
    windows = new Windows(dice, scalars, aggregates);
    joins = new Joins(dice, scalars, aggregates);
    landmark = Tables.landmark(dice);
  }

  String query() {
    Relation body = relation(dice.oneOf(1, 1, 2, 2, 2, 3, 3, 4), MOST_ROWS);
    return switch (dice.between(0, 11)) {
      case 0, 1, 2 -> body.with(orderBy(body), body.rows()).sql();
      case 3, 4 -> top(body).sql();
      case 5 -> {
        String risky = scalars.fill(dice.pick(MAY_RAISE), SqlType.INT, body.columns());
        yield dice.oneOf("SELECT *, # AS risky ", "SELECT max(#) AS risky, count(*) AS n ")
                .replace("#", risky)
            + body.from();
      }
      default -> body.sql();
    };
  }

  private Relation relation(int depth, int most) {
    if (depth == 0) {
      return Tables.scan(dice, landmark, most);
    }
    Relation made = step(relation(depth - 1, Math.max(most, 300)), depth - 1);
    if (dice.chance(15)) {
      made = made.with("WHERE " + scalars.predicate(made.columns()), made.rows());
    }
    return made.rows() <= most ? made : shrink(made, most);
  }

  private Relation step(Relation input, int depth) {
    return switch (dice.between(0, 24)) {
      case 0, 1, 2, 3, 4, 5, 6 -> joins.join(input, most -> beside(depth, most));
      case 7, 8 -> joins.subquery(input, most -> beside(depth, most));
      case 9, 10, 11, 12, 13 -> aggregates.group(input);
      case 14, 15 -> windows.over(input);
      case 16 -> windows.over(shrink(input, Windows.MOST_ROWS_FOR_ANY_FRAME));
      case 17 -> windows.topOfEach(input);
      case 18, 19 -> setOperation(input, beside(depth, Tables.ROWS));
      case 20 -> dice.chance(80) ? top(input) : countOfSome(input);
      case 21, 22 -> repartition(input);
      case 23 -> explode(input);
      default -> project(input, dice.times(1, 6, () -> scalars.any(input.columns())));
    };
  }

  /**
   * The other input of a step with two. Mostly shallow, or queries would grow too large to read.
   */
  private Relation beside(int depth, int most) {
    return relation(depth > 0 && dice.chance(35) ? 1 : 0, most);
  }

  private Relation project(Relation input, List<Term> terms) {
    return Relation.select(dice, "", terms, input.from(), input.rows());
  }

  private Relation setOperation(Relation left, Relation source) {
    String operator =
        dice.chance(60)
            ? "UNION ALL"
            : dice.oneOf("UNION", "INTERSECT", "INTERSECT ALL", "EXCEPT", "EXCEPT ALL");
    List<Term> chosen = dice.some(left.columns(), 1, operator.startsWith("UNION") ? 5 : 2);
    // These keep either of two equal rows, so 0.0 and -0.0 must be made the same first.
    boolean merges = !operator.equals("UNION ALL");
    List<Relation> inputs = new ArrayList<>(List.of(left, source));
    if (dice.chance(25)) {
      inputs.add(Tables.scan(dice, landmark, 1100));
    }
    List<Relation> branches = new ArrayList<>();
    for (Relation input : inputs) {
      Stream<Term> terms =
          chosen.stream()
              .map(
                  column ->
                      input.equals(left) ? column : scalars.of(column.type(), input.columns()))
              .map(it -> merges && it.type().isFloating() ? new Term(it + " + 0F", it.type()) : it);
      branches.add(project(input, terms.map(Term::repeated).toList()));
    }
    return new Relation(
        String.join(" " + operator + " ", branches.stream().map(Relation::nested).toList()),
        branches.getFirst().columns(),
        inputs.stream().mapToInt(Relation::rows).sum());
  }

  private Relation top(Relation input) {
    int limit = dice.oneOf(1, 10, 100, 1025, 5000);
    String offset = " OFFSET " + dice.oneOf(1, 7, 30, 1024);
    return dice.chance(15)
        ? input.with(orderBy(input) + offset, input.rows())
        : input.with(
            orderBy(input) + " LIMIT " + limit + dice.maybe(30, offset),
            Math.min(limit, input.rows()));
  }

  /** A limit with no order may keep any rows, so only their number is sure. */
  private Relation countOfSome(Relation input) {
    Relation some =
        input.with("LIMIT " + dice.oneOf(1, 200, 3000) + dice.maybe(40, " OFFSET 9"), 0);
    return Relation.select(dice, "", List.of(new Term("count(*)", SqlType.BIGINT)), some.from(), 1);
  }

  private String orderBy(Relation input) {
    return "ORDER BY "
        + input.totalOrder(dice, dice.times(1, 3, () -> scalars.any(input.columns())));
  }

  private Relation shrink(Relation input, int most) {
    return most < 50 || dice.chance(25)
        ? input.with(orderBy(input) + " LIMIT " + most, Math.min(most, input.rows()))
        : input.with(
            "WHERE pmod(xxhash64(%s), %d) = 0"
                .formatted(Term.list(input.columns()), input.rows() / most + 1),
            Math.min(most, input.rows()));
  }

  private Relation repartition(Relation input) {
    String keys = Term.list(dice.some(input.columns(), 1, 3));
    int count = dice.oneOf(1, 2, 3, 3, 5, 17);
    if (dice.chance(35)) {
      // Hash partitioning must give Spark's ids.
      Relation hashed = hinted(input, "REPARTITION(%d, %s)".formatted(count, keys));
      List<Term> terms = new ArrayList<>(hashed.columns());
      terms.add(new Term("spark_partition_id()", SqlType.INT));
      return project(hashed, terms);
    }
    Relation moved =
        hinted(
            input,
            dice.oneOf(
                "REPARTITION(" + count + ")",
                "REPARTITION(" + keys + ")",
                "REPARTITION(%d, %s)".formatted(count, keys),
                "REPARTITION_BY_RANGE(%d, %s)".formatted(count, keys),
                "REBALANCE",
                "REBALANCE(" + keys + ")",
                "COALESCE(" + count + ")"));
    return dice.chance(25) ? moved.with("SORT BY " + keys, moved.rows()) : moved;
  }

  private static Relation hinted(Relation input, String hint) {
    return new Relation(
        "SELECT /*+ " + hint + " */ * " + input.from(), input.columns(), input.rows());
  }

  /** A call of a generator, and the types of its columns. */
  private record Generator(String call, List<SqlType> types) {
    Generator(String call, SqlType... types) {
      this(call, List.of(types));
    }
  }

  private Relation explode(Relation input) {
    Term array = scalars.of(SqlType.ARRAY, input.columns());
    Term other = scalars.any(input.columns());
    Term struct = scalars.of(SqlType.STRUCT, input.columns());
    Generator generator =
        dice.oneOf(
            new Generator("explode(%s)".formatted(array), SqlType.INT),
            new Generator("posexplode(%s)".formatted(array), SqlType.INT, SqlType.INT),
            new Generator("explode(array(%s, NULL))".formatted(other), other.type()),
            new Generator(
                "explode(map(1, %s, 2, NULL))".formatted(other), SqlType.INT, other.type()),
            new Generator("inline(array(%s, NULL))".formatted(struct), SqlType.INT, SqlType.STRING),
            new Generator("stack(2, %s, 1, NULL)".formatted(other), other.type(), SqlType.INT));
    List<Term> generated =
        generator.types().stream().map(type -> new Term(dice.name("v"), type)).toList();
    List<Term> terms = new ArrayList<>(input.columns().stream().map(Term::repeated).toList());
    terms.addAll(generated);
    String view =
        " LATERAL VIEW %s%s AS %s"
            .formatted(dice.maybe(40, "OUTER "), generator.call(), Term.list(generated));
    return Relation.select(dice, "", terms, input.from() + view, input.rows() * 3);
  }
}
