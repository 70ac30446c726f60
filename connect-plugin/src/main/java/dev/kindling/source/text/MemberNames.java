package dev.kindling.source.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the field of a struct that a JSON member names, from the name's bytes. Case matters. */
final class MemberNames {
  static final int UNKNOWN = -1;

  private final byte[][] names;

  /** An open-addressed table of fields, at most a quarter full, since misses are common. */
  private final int[] table;

  /** No member matches a null name. Of two fields with one name, the later is found. */
  MemberNames(List<@Nullable String> fields) {
    names = new byte[fields.size()][];
    table = new int[8 * Integer.highestOneBit(names.length + 1)];
    Arrays.fill(table, UNKNOWN);
    for (int field = 0; field < names.length; field++) {
      String name = fields.get(field);
      if (name != null) {
        byte[] bytes = name.getBytes(UTF_8);
        names[field] = bytes;
        table[slot(bytes, 0, bytes.length)] = field;
      }
    }
  }

  int find(byte[] data, int from, int to) {
    return table[slot(data, from, to)];
  }

  private int slot(byte[] data, int from, int to) {
    int hash = 0;
    for (int at = from; at < to; at++) {
      hash = 31 * hash + data[at];
    }
    for (int slot = (hash * 0x9E37_79B9) >>> 12; ; slot++) {
      int field = table[slot & (table.length - 1)];
      if (field == UNKNOWN || Arrays.equals(names[field], 0, names[field].length, data, from, to)) {
        return slot & (table.length - 1);
      }
    }
  }
}
