package dev.kindling.kernels;

import dev.kindling.kernels.data.Column;
import dev.kindling.kernels.data.Lane;
import dev.kindling.kernels.hash.KeyTable;
import dev.kindling.kernels.sort.RowSorter;
import dev.kindling.kernels.sort.SortField;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchBuilder;
import dev.kindling.kernels.vector.BatchCodec;
import dev.kindling.kernels.vector.BytesVector;
import dev.kindling.kernels.vector.DictionaryVector;
import dev.kindling.kernels.vector.Selection;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.kernels.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/**
 * Runs operators' plain Java loops on made-up batches, so that the JIT has compiled them before a
 * query needs them. Unlike a kernel they are usable while cold, so a number of rounds is enough.
 */
final class Rehearsal extends WarmUp {
  /** C2 takes a method with a loop over a batch after some hundred calls. */
  private static final int ROUNDS = 120;

  private static final int KINDS = 4;

  private final List<Consumer<Batch>> parts = new ArrayList<>(List.of(Rehearsal::sharedLoops));
  private final SplittableRandom random = new SplittableRandom(1);
  private int rounds;

  /**
   * Each further part is given batches of a bigint, an int, a string and a dictionary of strings.
   */
  Rehearsal(List<Consumer<Batch>> more) {
    parts.addAll(more);
  }

  @Override
  List<IntConsumer> loops() {
    return List.of();
  }

  /** Plays one round, and says whether that was the last. */
  boolean play() {
    Batch batch = madeUp(rounds % KINDS);
    parts.forEach(part -> part.accept(batch));
    return ++rounds >= ROUNDS;
  }

  /**
   * Every other kind has nulls and a ragged end, and two have keys too far apart to index an array.
   */
  private Batch madeUp(int kind) {
    int rows = Batch.MAX_ROWS - kind % 2 * 37;
    BatchBuilder builder =
        new BatchBuilder(List.of(ValueType.LONG, ValueType.INT, ValueType.BYTES));
    byte[] text = new byte[64];
    random.nextBytes(text);
    int[] ids = new int[rows];
    for (int row = 0; row < rows; row++) {
      int key = random.nextInt(700);
      builder.column(0).appendLong(kind < 2 ? key : key * 0x1234_5678_9ABL);
      if (kind % 2 == 1 && key % 16 == 0) {
        builder.column(1).appendNull();
        builder.column(2).appendNull();
      } else {
        builder.column(1).appendLong(key % 50);
        builder.column(2).appendBytes(text, key % 20, key % 41);
      }
      ids[row] = key % 7;
    }
    builder.endRows(rows);
    Batch plain = builder.build();
    Vector entries =
        new BytesVector(
            7, text, new int[] {0, 1, 2, 3, 4, 5, 6}, new int[] {1, 9, 2, 7, 4, 5, 3}, null);
    return plain.concat(new Batch(rows, new DictionaryVector(entries, rows, ids, null)));
  }

  private static void sharedLoops(Batch batch) {
    int[] ids = new int[batch.size()];
    for (int[] columns : new int[][] {{0}, {0, 1}, {2}, {3, 1}}) {
      Batch keys = batch.project(columns);
      KeyTable table = new KeyTable(types(keys));
      table.insert(keys, ids);
      table.insert(keys, ids);
      table.finder().find(keys, ids);
    }
    int[] order =
        RowSorter.sort(
            batch, List.of(new SortField(1, true, true), new SortField(2, false, false)));
    BatchBuilder sorted = BatchBuilder.like(batch);
    sorted.append(batch.select(new Selection(order, order.length)));
    Batch decoded = BatchCodec.decode(BatchCodec.encode(sorted.build()), types(batch));
    decoded.column(1).read(0, decoded.size(), new Column(Lane.INT));
  }

  private static List<ValueType> types(Batch batch) {
    return IntStream.range(0, batch.width()).mapToObj(i -> batch.column(i).type()).toList();
  }
}
