package dev.kindling.kernels.hash;

/** Finds the numbers of a join's build keys. A key with a null in it is never found. */
sealed interface JoinIndex permits BitmapIndex, HashedIndex, JoinIndex.NoKeys {

  /** The number of distinct keys. */
  int size();

  long retainedBytes();

  /** For one thread. */
  JoinTable.Finder finder();

  /** The index of a nested-loop join, in which all rows have the one empty key. */
  record NoKeys(int size) implements JoinIndex {
    @Override
    public long retainedBytes() {
      return 0;
    }

    @Override
    public JoinTable.Finder finder() {
      return (keys, rows, ids) -> {
        int count = keys.size() * size;
        for (int row = 0; row < count; row++) {
          rows[row] = row;
          ids[row] = 0;
        }
        return count;
      };
    }
  }
}
