package dev.kindling.queries;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;

/** Window functions. Those that tell tied rows apart get an order that leaves no ties. */
final class Windows {
  /** Spark computes a shrinking or wide frame anew for each row. */
  static final int MOST_ROWS_FOR_ANY_FRAME = 700;

  private final Dice dice;
  private final Scalars scalars;
  private final Aggregates aggregates;

  Windows(Dice dice, Scalars scalars, Aggregates aggregates) {
    this.dice = dice;
    this.scalars = scalars;
    this.aggregates = aggregates;
  }

  Relation over(Relation input) {
    List<Term> terms = new ArrayList<>(dice.some(input.columns(), 1, 4));
    // Two such orders could pair the results of identical rows in more than one way.
    int byPosition = dice.between(0, input.hasUniqueColumn() ? 2 : 1);
    for (int spec = 0; spec < byPosition; spec++) {
      String window = partition(input) + totalOrder(input);
      terms.addAll(dice.times(1, 3, () -> byPosition(input, window)));
    }
    String partition = partition(input);
    terms.addAll(dice.times(byPosition == 0 ? 1 : 0, 2, () -> byValue(input, partition)));
    return Relation.select(dice, "", terms, input.from(), input.rows());
  }

  /** The first rows of each partition, which Spark plans with a group limit. */
  Relation topOfEach(Relation input) {
    String function = dice.oneOf("row_number()", "rank()", "dense_rank()");
    String order = function.startsWith("row") ? totalOrder(input) : orderWithTies(input);
    List<Term> terms = new ArrayList<>(input.columns());
    terms.add(new Term(function + " OVER (" + partition(input) + order + ")", SqlType.INT));
    Relation ranked = Relation.select(dice, "", terms, input.from(), input.rows());
    String bound = dice.oneOf(" = 1", " <= 3", " < 20", " = 2");
    return ranked.with("WHERE " + ranked.columns().getLast() + bound, input.rows());
  }

  private Term byPosition(Relation input, String window) {
    Term value = scalars.any(input.columns());
    String nulls = dice.maybe(35, " IGNORE NULLS");
    String whole = " OVER (" + window + ")";
    String framed = " OVER (" + window + frame("ROWS", input, "1", "2", "7", "40") + ")";
    return switch (dice.between(0, 9)) {
      case 0 -> new Term("row_number()" + whole, SqlType.INT);
      case 1 -> new Term("ntile(" + dice.oneOf(1, 3, 100) + ")" + whole, SqlType.INT);
      case 2, 3 -> {
        String otherwise = dice.maybe(40, ", " + dice.pick(value.type().constants));
        String arguments = value + ", " + dice.oneOf(0, 1, 1, 2, -1, 50, 1500);
        // A default is cast to the value's type, and a decimal one might not fit.
        boolean decimal = value.type() == SqlType.DECIMAL || value.type() == SqlType.WIDE;
        String call = dice.oneOf("lag(", "lead(") + arguments + (decimal ? "" : otherwise) + ")";
        yield new Term(call + nulls + whole, value.type());
      }
      case 4, 5 -> {
        String call =
            dice.oneOf("first_value(#)", "last_value(#)", "nth_value(#, 1)", "nth_value(#, 3)");
        yield new Term(call.replace("#", value.sql()) + nulls + framed, value.type());
      }
      default -> aggregate(input).with(framed);
    };
  }

  /** Rows that tie get the same result. */
  private Term byValue(Relation input, String partition) {
    String window = partition + orderWithTies(input);
    return switch (dice.between(0, 9)) {
      case 0, 1 ->
          new Term(dice.oneOf("rank()", "dense_rank()") + " OVER (" + window + ")", SqlType.INT);
      case 2 ->
          new Term(
              dice.oneOf("percent_rank()", "cume_dist()") + " OVER (" + window + ")",
              SqlType.DOUBLE);
      case 3, 4 -> aggregates.call(input.columns()).with(" OVER (" + partition + ")");
      case 5, 6 -> aggregate(input).with(" OVER (" + window + frame("RANGE", input) + ")");
      default ->
          input.rows() > MOST_ROWS_FOR_ANY_FRAME
              ? aggregate(input).with(" OVER (" + window + ")")
              : aggregate(input).with(" OVER (" + partition + rangeWithOffsets(input) + ")");
    };
  }

  /** An aggregate that keeps its rows costs the square of a growing frame. */
  private Aggregates.Call aggregate(Relation input) {
    Aggregates.Call call = aggregates.call(input.columns());
    return input.rows() > MOST_ROWS_FOR_ANY_FRAME && call.function().matches("(collect|perc).*")
        ? aggregate(input)
        : call;
  }

  /** The keys are such that adding an offset cannot overflow. */
  private String rangeWithOffsets(Relation input) {
    List<String> keyAndOffsets =
        dice.oneOf(
            List.of("{INT} % 1000", "1", "5", "300"),
            List.of("{BIGINT} div 2", "1", "64", "4000000000"),
            List.of("{DOUBLE}", "0.5", "1", "2000"),
            List.of("CAST({DECIMAL} AS decimal(18,2))", "0.01", "1.5", "9000"),
            List.of("{DATE}", "1", "31", "4000"),
            List.of("{TIMESTAMP}", "INTERVAL 1 SECOND", "INTERVAL 30 DAYS", "INTERVAL 3000 DAYS"));
    String key = scalars.fill(keyAndOffsets.getFirst(), SqlType.INT, input.columns());
    String[] offsets = keyAndOffsets.stream().skip(1).toArray(String[]::new);
    return "ORDER BY " + key + Relation.direction(dice) + frame("RANGE", input, offsets);
  }

  /** Any two bounds in their order. The offsets ascend. */
  private String frame(String unit, Relation input, String... offsets) {
    List<String> bounds = new ArrayList<>(List.of("UNBOUNDED PRECEDING"));
    List.of(offsets).reversed().forEach(offset -> bounds.add(offset + " PRECEDING"));
    bounds.add("CURRENT ROW");
    List.of(offsets).forEach(offset -> bounds.add(offset + " FOLLOWING"));
    int last = bounds.size();
    bounds.add("UNBOUNDED FOLLOWING");
    boolean small = input.rows() <= MOST_ROWS_FOR_ANY_FRAME;
    int start = dice.chance(30) || (!small && offsets.length == 0) ? 0 : dice.between(1, last - 1);
    int end =
        (small || start == 0) && dice.chance(25)
            ? last
            : dice.between(Math.max(1, start), last - 1);
    return " %s BETWEEN %s AND %s".formatted(unit, bounds.get(start), bounds.get(end));
  }

  private String partition(Relation input) {
    List<Term> keys = dice.times(0, 2, () -> scalars.any(input.columns()));
    return keys.isEmpty() ? "" : "PARTITION BY " + Term.list(keys) + " ";
  }

  private String totalOrder(Relation input) {
    return "ORDER BY " + input.totalOrder(dice, dice.some(input.columns(), 0, 2));
  }

  private String orderWithTies(Relation input) {
    return dice.times(1, 2, () -> scalars.any(input.columns()) + Relation.direction(dice)).stream()
        .collect(joining(", ", "ORDER BY ", ""));
  }
}
