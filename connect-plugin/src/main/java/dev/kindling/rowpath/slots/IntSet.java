package dev.kindling.rowpath.slots;

import java.io.Serializable;
import java.util.Arrays;

/** A fixed set of ints that generated code probes without boxing. */
public final class IntSet implements Serializable {
  private static final long serialVersionUID = 1;

  /** 2^32 over the golden ratio: the top bits of a product with it spread runs of keys evenly. */
  private static final int SPREAD = 0x9E3779B9;

  private final int[] table;
  private final int shift;

  /** Marks a free place: the least int that is no member. */
  private final int free;

  IntSet(int[] members) {
    // At most an eighth full, so a probe nearly always ends at its first place.
    table = new int[Integer.highestOneBit(Math.max(members.length, 1)) * 16];
    shift = Integer.numberOfLeadingZeros(table.length - 1);
    int absent = Integer.MIN_VALUE;
    for (int member : Arrays.stream(members).sorted().toArray()) {
      absent += member == absent ? 1 : 0;
    }
    free = absent;
    Arrays.fill(table, free);
    for (int member : members) {
      table[place(member)] = member;
    }
  }

  public boolean contains(int value) {
    return table[place(value)] != free;
  }

  /** Where the value is, or else the free place where it would go. */
  private int place(int value) {
    int place = (value * SPREAD) >>> shift;
    while (table[place] != free && table[place] != value) {
      place = (place + 1) & (table.length - 1);
    }
    return place;
  }
}
