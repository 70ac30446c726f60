package dev.kindling.aggregate;

import dev.kindling.kernels.data.Block;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.codegen.UnsafeRowWriter;

/** The groups that a task has met since it last handed them on, with their buffers. */
final class Groups {
  /** Keys' nulls are the bits of one word. */
  static final int MAX_KEYS = Long.SIZE;

  private final List<KeyCoder> coders;
  private final GroupTable table;
  private final Buffers buffers;
  private final Rows live;

  /** A column of codes for each key, and last the nulls. */
  private final long[][] codes;

  private int capacity;

  Groups(Aggregation aggregation, IntConsumer onNewHash) {
    coders = aggregation.keys().stream().map(KeyCoder::of).toList();
    codes = new long[coders.size() + 1][Block.ROWS];
    table = new GroupTable(codes.length, onNewHash);
    live = new Rows(!coders.isEmpty());
    buffers = new Buffers(aggregation.functions(), live.grouped);
    resize(live.grouped ? 2 * Block.ROWS : 1);
  }

  int size() {
    return live.grouped ? table.size() : 1;
  }

  /** The groups that it must have room for before it takes another block. */
  int neededCapacity() {
    return live.grouped && size() + Block.ROWS > capacity ? 2 * capacity : capacity;
  }

  long bytesAt(int groups) {
    long bytes = groups * (table.bytesPerGroup() + buffers.bytesPerGroup());
    for (KeyCoder coder : coders) {
      bytes += coder.bytes();
    }
    return bytes;
  }

  void resize(int groups) {
    if (groups != capacity) {
      capacity = groups;
      table.resize(groups);
      buffers.resize(groups);
    }
  }

  /** Returns the number of rows that it took. */
  int add(Input input) {
    live.select(input.selected());
    if (live.count > 0) {
      if (live.grouped) {
        readKeys(input);
        table.assign(codes, live.count, live.groups);
        live.groupCount = table.size();
      }
      buffers.add(input.outputs(), live);
    }
    return live.count;
  }

  boolean hasNullKey(int group) {
    return table.get(group, coders.size()) != 0;
  }

  UnsafeRow write(int group, UnsafeRowWriter row) {
    row.reset();
    row.zeroOutNullBytes();
    for (int key = 0; key < coders.size(); key++) {
      if ((table.get(group, coders.size()) >>> key & 1) != 0) {
        coders.get(key).writeNull(row, key);
      } else {
        coders.get(key).write(table.get(group, key), row, key);
      }
    }
    buffers.write(group, row, coders.size());
    return row.getRow();
  }

  private void readKeys(Input input) {
    long[] nulls = codes[coders.size()];
    Arrays.fill(nulls, 0, live.count, 0);
    for (int key = 0; key < coders.size(); key++) {
      long[] column = codes[key];
      long[] valid = coders.get(key).read(input, live, column);
      if (!live.areAllIn(valid)) {
        int[] rows = live.list();
        for (int i = 0; i < live.count; i++) {
          long present = valid[rows[i] >>> 6] >>> rows[i] & 1;
          column[i] &= -present;
          nulls[i] |= (present ^ 1) << key;
        }
      }
    }
  }
}
