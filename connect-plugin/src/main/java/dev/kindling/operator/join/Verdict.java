package dev.kindling.operator.join;

import dev.kindling.expression.Condition;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.Selection;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.TaskKilledException;

/**
 * What a join's condition says of some pairs of rows.
 *
 * @param passed the pairs for which it is true, in order
 * @param failures the pairs for which it raised an error, in order
 */
record Verdict(Selection passed, List<Failure> failures) {
  record Failure(int pair, Exception error) {}

  /** It raises nothing, since only the join knows whether Spark would have come to a pair. */
  static Verdict of(Condition condition, Batch pairs) {
    try {
      return new Verdict(condition.test(pairs), List.of());
    } catch (TaskKilledException e) {
      throw e;
    } catch (Exception e) {
      return oneByOne(condition, pairs);
    }
  }

  private static Verdict oneByOne(Condition condition, Batch pairs) {
    int[] passed = new int[pairs.size()];
    int count = 0;
    List<Failure> failures = new ArrayList<>();
    for (int pair = 0; pair < pairs.size(); pair++) {
      try {
        passed[count] = pair;
        count += condition.test(pairs.select(Selection.range(pair, 1))).count();
      } catch (TaskKilledException e) {
        throw e;
      } catch (Exception e) {
        failures.add(new Failure(pair, e));
      }
    }
    return new Verdict(new Selection(passed, count), failures);
  }
}
