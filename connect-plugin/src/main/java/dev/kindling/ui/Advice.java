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

  /** The first that matches holds. */
  private static final List<Rule> RULES =
      List.of(
          new Rule(
              "^its input comes in rows, from the|gives rows, not columns",
              "Cache the table, or store it as Parquet or ORC with the vectorised reader on."),
          new Rule(
              "^its input comes in rows",
              "Deal with the reason given for the operator below; this one then follows."),
          new Rule("^too cheap", "Nothing: Spark's code is as fast here."),
          new Rule(
              "^(translating|planning) it failed", "Report it as a bug, with the driver's log."),
          new Rule(
              "^too big|branches deep",
              "Split it into several columns, or replace a long CASE by a join with a table."),
          new Rule("IN list", "Shorten the list, or join with a table of its values."),
          new Rule(
              "raise an error",
              "Use a try_ function, such as try_add or try_divide, if a null will do for an"
                  + " error."),
          new Rule(
              "^kernels do not compute on",
              "Store the column in a type that Kindling's docs/functions.md lists."),
          new Rule("a constant|are constants", "Give that argument as a constant."),
          new Rule(
              "^no kernel for",
              "Rewrite it with what Kindling's docs/functions.md lists, or store its result in"
                  + " the table."));

  private static final String GENERAL = "See the limits in Kindling's docs/functions.md.";

  private Advice() {}

  static String on(String reason) {
    return RULES.stream()
        .filter(rule -> rule.reason().matcher(reason).find())
        .map(Rule::advice)
        .findFirst()
        .orElse(GENERAL);
  }
}
