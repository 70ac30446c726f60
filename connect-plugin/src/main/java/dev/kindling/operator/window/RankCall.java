package dev.kindling.operator.window;

import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.kernels.vector.Vector;

/** The functions of a row's place in its partition. Only {@code ntile} reads {@code buckets}. */
record RankCall(Kind kind, int buckets) implements WindowCall {
  enum Kind {
    ROW_NUMBER,
    RANK,
    DENSE_RANK,
    PERCENT_RANK,
    CUME_DIST,
    NTILE
  }

  @Override
  public Vector evaluate(WindowRows rows) {
    int[] first = rows.partitions().starts();
    int[] end = rows.partitions().ends();
    long[] values = new long[rows.size()];
    switch (kind) {
      case ROW_NUMBER -> {
        for (int row = 0; row < values.length; row++) {
          values[row] = row - first[row] + 1L;
        }
      }
      case RANK -> {
        int[] firstPeer = rows.peers().starts();
        for (int row = 0; row < values.length; row++) {
          values[row] = firstPeer[row] - first[row] + 1L;
        }
      }
      case DENSE_RANK -> {
        int[] firstPeer = rows.peers().starts();
        for (int row = 0, rank = 0; row < values.length; row++) {
          rank = (first[row] == row ? 0 : rank) + (firstPeer[row] == row ? 1 : 0);
          values[row] = rank;
        }
      }
      case PERCENT_RANK -> {
        int[] firstPeer = rows.peers().starts();
        for (int row = 0; row < values.length; row++) {
          values[row] = ratio(firstPeer[row] - first[row], Math.max(1, end[row] - first[row] - 1));
        }
      }
      case CUME_DIST -> {
        int[] endOfPeers = rows.peers().ends();
        for (int row = 0; row < values.length; row++) {
          values[row] = ratio(endOfPeers[row] - first[row], end[row] - first[row]);
        }
      }
      case NTILE -> {
        for (int row = 0; row < values.length; row++) {
          values[row] = bucket(row - first[row], end[row] - first[row]);
        }
      }
    }
    boolean isRatio = kind == Kind.PERCENT_RANK || kind == Kind.CUME_DIST;
    return new FlatVector(isRatio ? ValueType.DOUBLE : ValueType.INT, values.length, values, null);
  }

  private static long ratio(int part, int whole) {
    return Double.doubleToRawLongBits((double) part / whole);
  }

  /** The first buckets take one row more each, until the remainder is used up. */
  private int bucket(int index, int rows) {
    int size = rows / buckets;
    int larger = rows % buckets;
    return 1 + (index < larger * (size + 1) ? index / (size + 1) : (index - larger) / size);
  }
}
