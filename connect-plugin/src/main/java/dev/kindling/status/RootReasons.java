package dev.kindling.status;

import java.util.List;
import java.util.regex.Pattern;

/** Tells the reasons that a user can act on from those that only follow from them. */
public final class RootReasons {
  /** Each of these is due to a neighbouring operator, which has a reason of its own. */
  private static final Pattern CONSEQUENCE =
      Pattern.compile(
          "its input comes in rows, from|its broadcast stays in Spark|Spark's Range gives rows");

  private RootReasons() {}

  /** Of all the reasons of one query. It is empty only if they are. */
  public static List<String> of(List<String> reasons) {
    List<String> roots =
        reasons.stream().filter(reason -> !CONSEQUENCE.matcher(reason).lookingAt()).toList();
    return roots.isEmpty() ? reasons : roots;
  }
}
