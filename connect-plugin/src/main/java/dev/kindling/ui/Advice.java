package dev.kindling.ui;

import java.util.List;
import java.util.regex.Pattern;

/** What a user can do about a reason for declining. */
final class Advice {
  private record Rule(Pattern reason, String advice) {
    Rule(String reason, String advice) {
      this(Pattern.compile(reason), advice);
    }
  }

  private static final Rule NO_LOSS =
      new Rule(
          "^too cheap|^the limit is 0|^the range (is empty|has no)|only one row|(literal rows|OneRowRelation|Range) gives",
          "Nothing: Spark's code is as fast here.");

  /** The first that matches holds. */
  private static final List<Rule> RULES =
      List.of(
          NO_LOSS,
          new Rule(
              "Spark's own cache",
              "Unset spark.sql.cache.serializer, so that tables are cached in Kindling's format."),
          new Rule(
              "^its input comes in rows, from|gives rows, not columns",
              "Cache the table, or store it as Parquet or ORC with the vectorised reader on."),
          new Rule(
              "^(translating|planning) it failed", "Report it as a bug, with the driver's log."),
          new Rule(
              "input_file_name|input_file_block", "Read the column _metadata.file_path instead."),
          new Rule(
              "not deterministic",
              "Compute that value in a last SELECT, after the joins and aggregates, or store it in"
                  + " the table."),
          new Rule(
              "Python|UDF|Scala or Java",
              "Write the function with Spark's built-in SQL functions, or apply it after filters"
                  + " and aggregates have made the rows few."),
          new Rule("^a sample", "Sample by a key instead, as in WHERE pmod(id, 100) < 10."),
          new Rule("^observe", "Compute those metrics in a query of their own."),
          new Rule("stream", "Nothing for a stream. A batch job over the same data can gain."),
          new Rule("writes only", "Write Parquet, if the readers of the table allow it."),
          new Rule(
              "^too big|branches deep",
              "Split it into several columns, or replace a long CASE by a join with a table."),
          new Rule("IN list", "Shorten the list, or join with a table of its values."),
          new Rule("subquery", "Write the subquery as a join."),
          new Rule(
              "raise an error",
              "Use a try_ function, such as try_add or try_divide, if a null will do for an"
                  + " error."),
          new Rule(
              "(?i)collate|different bytes",
              "Use a key of a plain type, such as a string with the default collation."),
          new Rule(
              "^kernels do not compute on|of type|grouping by",
              "Store the part that the query needs in a column of its own, as a number, a date or a"
                  + " string."),
          new Rule("a constant|are constants", "Give that argument as a constant."),
          new Rule(
              "^no kernel for",
              "Store the result in a column when the table is written, or apply the function after"
                  + " filters and aggregates have made the rows few."));

  private static final String GENERAL =
      "If the time is large, filter or aggregate before this step, so that it sees fewer rows.";

  private Advice() {}

  static String on(String reason) {
    return RULES.stream()
        .filter(rule -> rule.reason().matcher(reason).find())
        .map(Rule::advice)
        .findFirst()
        .orElse(GENERAL);
  }

  static boolean costsNothing(String reason) {
    return NO_LOSS.reason().matcher(reason).find();
  }
}
