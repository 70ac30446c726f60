package dev.kindling.cli.compare;

import dev.kindling.cli.compare.QueryVerdict.Kind;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells a wrong answer from the differences that SQL allows between two right ones. */
final class AnswerCheck {
  private static final Pattern SUM =
      call(
          "(?:try_)?(?:sum|avg)|mean|std\\w*|var_\\w+|variance|covar_\\w+|corr|regr_\\w+|skewness|kurtosis");
  private static final Pattern ROUND = call("b?round");
  private static final Pattern PLACES = Pattern.compile(",\\s*(\\d{1,2})\\s*\\)$");

  /** Their results follow the order of their input, which a join or a grouping leaves open. */
  private static final Pattern ORDER_DEPENDENT =
      call(
          "(?:first|last|any|nth)_value|first|last|collect_list|collect_set|array_agg|listagg"
              + "|string_agg|max_by|min_by|mode|row_number|ntile|lag|lead|approx_percentile"
              + "|percentile_approx|randn?|random|monotonically_increasing_id|spark_partition_id"
              + "|tablesample");

  private static final Pattern CUT = Pattern.compile("(?m)^[ :+-]*(GlobalLimit|Offset) ");

  private static final QueryVerdict ROUNDING =
      new QueryVerdict(Kind.ROUNDING, "a floating sum differs only in its rounding");

  private final ResultOrder order;

  /** The query's text, and its plan for what its views hold. */
  private final String source;

  AnswerCheck(ResultOrder order, String sql, String analyzedPlan) {
    this.order = order;
    source = sql + "\n" + analyzedPlan;
  }

  QueryVerdict ofRows(List<List<?>> off, List<List<?>> on) {
    if (new RowMatcher(order, Tolerance.NONE).difference(off, on).isEmpty()) {
      return QueryVerdict.SAME;
    }
    RowMatcher matcher = new RowMatcher(order, tolerance());
    if (matcher.difference(off, on).isEmpty()) {
      return ROUNDING;
    }
    return matcher.differenceInsideCuts(off, on).map(this::unexplained).orElseGet(this::cut);
  }

  /** For an answer that a cut may explain, given Spark's rows without any cut. */
  QueryVerdict ofCut(List<List<?>> uncut, List<List<?>> on) {
    return new RowMatcher(order, tolerance())
        .stranger(uncut, on)
        .map(this::unexplained)
        .orElseGet(this::cut);
  }

  QueryVerdict ofChecksums(Checksum off, Checksum on) {
    if (off.rows() != on.rows()) {
      return unexplained(RowMatcher.counts(off.rows(), on.rows()));
    }
    if (Objects.equals(off.ofAll(), on.ofAll())) {
      return QueryVerdict.SAME;
    }
    if (!tolerance().isExact() && Tolerance.SUM.matches(off.rounded(), on.rounded())) {
      return ROUNDING;
    }
    return (off.rows() == order.limit() || order.hasOffset())
        ? new QueryVerdict(
            Kind.UNCHECKED, "the checksums differ, as a LIMIT or an OFFSET may make them")
        : unexplained("the checksums of the rows differ");
  }

  private QueryVerdict cut() {
    if (order.hiddenKeys() > 0) {
      return new QueryVerdict(
          Kind.UNCHECKED,
          "the answers differ, but the rows may tie in a sort key that is not among the columns");
    }
    return new QueryVerdict(
        Kind.LIMIT,
        order.isSorted()
            ? "the LIMIT or OFFSET cuts through rows that tie in the ORDER BY, and kept others"
            : "a LIMIT without an ORDER BY may keep any rows, and kept others");
  }

  private QueryVerdict unexplained(String difference) {
    Matcher function = ORDER_DEPENDENT.matcher(source);
    int outermostCuts = (order.limit() < 0 ? 0 : 1) + (order.hasOffset() ? 1 : 0);
    String cause;
    if (function.find()) {
      cause = function.group(1).toLowerCase(Locale.ROOT);
    } else if (CUT.matcher(source).results().count() > outermostCuts) {
      cause = "a LIMIT or OFFSET inside it";
    } else {
      return new QueryVerdict(Kind.DIFFERENT, difference);
    }
    return new QueryVerdict(
        Kind.UNCHECKED,
        "the answers differ, but %s depends on the order of rows (%s)"
            .formatted(cause, difference));
  }

  private Tolerance tolerance() {
    if (!SUM.matcher(source).find()) {
      return Tolerance.NONE;
    }
    return new Tolerance(
        false,
        ROUND
            .matcher(source)
            .results()
            .mapToDouble(call -> Math.pow(10, -placesOfRound(call.end())))
            .max()
            .orElse(0));
  }

  /** Of the call whose arguments start here. It is 0 unless the last is a number. */
  private int placesOfRound(int start) {
    int end = start;
    for (int depth = 1; depth > 0 && end < source.length(); end++) {
      depth += source.charAt(end) == '(' ? 1 : source.charAt(end) == ')' ? -1 : 0;
    }
    Matcher places = PLACES.matcher(source).region(start, end);
    return places.find() ? Integer.parseInt(places.group(1)) : 0;
  }

  private static Pattern call(String names) {
    return Pattern.compile("(?i)\\b(" + names + ")\\s*\\(");
  }
}
