package dev.kindling.operator.join;

import org.apache.spark.sql.catalyst.plans.ExistenceJoin;
import org.apache.spark.sql.catalyst.plans.FullOuter$;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.catalyst.plans.LeftAnti$;
import org.apache.spark.sql.catalyst.plans.LeftOuter$;
import org.apache.spark.sql.catalyst.plans.LeftSemi$;
import org.apache.spark.sql.catalyst.plans.LeftSingle$;
import org.apache.spark.sql.catalyst.plans.RightOuter$;

/** Spark's join types, by the rows that they give. */
enum JoinKind {
  INNER,
  LEFT_OUTER,
  RIGHT_OUTER,
  FULL_OUTER,
  /** A left outer join in which a second match is an error. */
  LEFT_SINGLE,
  SEMI,
  ANTI,
  /** Each left row, and whether it has a match. */
  EXISTENCE;

  static JoinKind of(JoinType type) {
    return switch (type) {
      case InnerLike _ -> INNER;
      case LeftOuter$ _ -> LEFT_OUTER;
      case RightOuter$ _ -> RIGHT_OUTER;
      case FullOuter$ _ -> FULL_OUTER;
      case LeftSingle$ _ -> LEFT_SINGLE;
      case LeftSemi$ _ -> SEMI;
      case LeftAnti$ _ -> ANTI;
      case ExistenceJoin _ -> EXISTENCE;
      default -> throw new IllegalArgumentException("not a physical join's type: " + type);
    };
  }

  /** The outer join that keeps this side. */
  static JoinKind outerOn(Side side) {
    return side.pick(LEFT_OUTER, RIGHT_OUTER);
  }

  /** Whether it gives pairs of rows, as opposed to left rows alone. */
  boolean givesPairs() {
    return this != SEMI && this != ANTI && this != EXISTENCE;
  }

  /** Whether it gives the rows of this side that have no match. */
  boolean keepsUnmatched(Side side) {
    return switch (this) {
      case INNER, SEMI -> false;
      case LEFT_OUTER, LEFT_SINGLE, ANTI, EXISTENCE -> side == Side.LEFT;
      case RIGHT_OUTER -> side == Side.RIGHT;
      case FULL_OUTER -> true;
    };
  }

  /**
   * Whether each row of this side can be joined without regard to the others. Such a side may be
   * cut into pieces or filtered, and streaming it needs no marks on the other side's rows.
   */
  boolean streams(Side side) {
    return this == INNER || (this != FULL_OUTER && side == streamedBySortMerge());
  }

  Side streamedBySortMerge() {
    return this == RIGHT_OUTER ? Side.RIGHT : Side.LEFT;
  }
}
