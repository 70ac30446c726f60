package dev.kindling.operator.join;

import org.apache.spark.sql.catalyst.optimizer.BuildLeft$;
import org.apache.spark.sql.catalyst.optimizer.BuildSide;

/** One of a join's two inputs. */
enum Side {
  LEFT,
  RIGHT;

  static Side of(BuildSide side) {
    return side instanceof BuildLeft$ ? LEFT : RIGHT;
  }

  /** Its position among the join's children. */
  int index() {
    return pick(0, 1);
  }

  Side other() {
    return pick(RIGHT, LEFT);
  }

  <T> T pick(T left, T right) {
    return this == LEFT ? left : right;
  }
}
