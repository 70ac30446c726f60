package dev.kindling.kernels.run;

import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.data.Block;
import dev.kindling.kernels.data.Column;
import dev.kindling.kernels.lanes.Op;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;

/** A {@link Program} with its arrays and slot values, for one thread. Running allocates nothing. */
public final class Frame {
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Bound(Loops loops, int loop, Object[] arrays, long[] scalars) {
    void run(int rows) {
      loops.run(loop, arrays, scalars, rows);
    }
  }

  private final Bound[] steps;
  private final List<Column> outputs = new ArrayList<>();
  private final long[] passing;
  private final long[] flagged;
  private final long[] selected = new long[Block.WORDS];

  public Frame(Program program, List<Column> inputs, List<Long> slots) {
    List<Long> scalars = new ArrayList<>(slots);
    program.derived.forEach(d -> scalars.add(d.derivation().applyAsLong(slots.get(d.slot()))));
    List<Object> arrays = program.buffers.stream().map(b -> array(b, inputs, scalars)).toList();
    steps =
        program.steps.stream()
            .map(
                step ->
                    new Bound(
                        step.loop() == Call.LOOKUP
                            ? Zones.named(scalars.get(step.scalars().getFirst()))
                            : step.loops(),
                        step.loop(),
                        step.buffers().stream().map(arrays::get).toArray(),
                        step.scalars().stream().mapToLong(scalars::get).toArray()))
            .toArray(Bound[]::new);
    List<Integer> results = program.results;
    for (int i = 0; i < results.size() - 2; i += 2) {
      int values = results.get(i);
      long[] valid = (long[]) arrays.get(results.get(i + 1));
      outputs.add(new Column(program.buffers.get(values).lane(), arrays.get(values), valid));
    }
    passing = (long[]) arrays.get(results.get(results.size() - 2));
    flagged = (long[]) arrays.get(results.getLast());
  }

  /** Evaluates the first rows of the inputs. False means that one of them needs Spark. */
  public boolean run(int rows) {
    int padded = Bits.words(rows) * Long.SIZE;
    for (Bound step : steps) {
      step.run(padded);
    }
    Bits.setFirst(selected, rows);
    long needSpark = 0;
    for (int word = 0; word < Block.WORDS; word++) {
      needSpark |= selected[word] & flagged[word];
      selected[word] &= passing[word];
    }
    return needSpark == 0;
  }

  /** Read-only: an output may share its arrays with an input or with another output. */
  public List<Column> outputs() {
    return outputs;
  }

  /** The rows of the last run that passed every gate. */
  public long[] selected() {
    return selected;
  }

  /** Each different loop once, as something to run on a number of rows. */
  public List<IntConsumer> loops() {
    List<Bound> distinct = new ArrayList<>();
    for (Bound step : steps) {
      if (distinct.stream().noneMatch(s -> s.loop == step.loop && s.loops.equals(step.loops))) {
        distinct.add(step);
      }
    }
    return distinct.stream().<IntConsumer>map(step -> step::run).toList();
  }

  private static Object array(Program.Buffer buffer, List<Column> inputs, List<Long> scalars) {
    int index = (int) buffer.immediate();
    if (buffer.origin() == Op.INPUT) {
      Column column = inputs.get(index / 2);
      return index % 2 == 0 ? column.values() : column.valid();
    }
    Object array = Block.newArray(buffer.lane());
    if (buffer.origin().isLeaf()) {
      long bits = buffer.origin() == Op.SCALAR ? scalars.get(index) : buffer.immediate();
      switch (buffer.lane()) {
        case BOOL, LONG -> Arrays.fill((long[]) array, bits);
        case INT -> Arrays.fill((int[]) array, (int) bits);
        case DOUBLE -> Arrays.fill((double[]) array, Double.longBitsToDouble(bits));
      }
    }
    return array;
  }
}
