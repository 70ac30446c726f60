package dev.kindling.kernels;

import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.data.Column;
import dev.kindling.kernels.run.Frame;
import dev.kindling.kernels.shape.BoundShape;
import dev.kindling.kernels.shape.ShapeBuilder;
import dev.kindling.kernels.shape.Term;
import java.util.List;

/** A shape on a pinned tier, read and written by rows. Values are bits, as in a literal. */
public final class Kernel {
  private final BoundShape bound;
  private final Evaluator evaluator;
  private final Tier tier;
  private Frame frame;

  public Kernel(Engine engine, Tier tier, BoundShape bound) {
    this.bound = bound;
    this.tier = tier;
    this.evaluator = engine.evaluator(bound, tier);
  }

  public static BoundShape shape(Term... outputs) {
    ShapeBuilder builder = new ShapeBuilder();
    List.of(outputs).forEach(builder::output);
    return builder.build();
  }

  public Column input(int source) {
    return evaluator.inputs().get(bound.sources().indexOf(source));
  }

  /** Runs the rows, each with a value or null for every source. False if they need Spark. */
  public boolean run(List<Long[]> rows) {
    for (int source : bound.sources()) {
      Column column = input(source);
      for (int row = 0; row < rows.size(); row++) {
        Long value = rows.get(row)[source];
        Bits.set(column.valid(), row, value != null);
        // A null hides what would fail most functions.
        set(column, row, value != null ? value : row % 2 == 0 ? 0 : 0x8000_0000_8000_0000L);
      }
    }
    return run(rows.size());
  }

  public boolean run(int rows) {
    frame = evaluator.run(tier, rows);
    return frame != null;
  }

  public Frame frame() {
    return frame;
  }

  public Long output(int index, int row) {
    Column column = frame.outputs().get(index);
    return Bits.get(column.valid(), row) ? get(column, row) : null;
  }

  public static void set(Column column, int row, long bits) {
    switch (column.lane()) {
      case BOOL -> Bits.set(column.bits(), row, bits != 0);
      case INT -> column.ints()[row] = (int) bits;
      case LONG -> column.longs()[row] = bits;
      case DOUBLE -> column.doubles()[row] = Double.longBitsToDouble(bits);
    }
  }

  public static long get(Column column, int row) {
    return switch (column.lane()) {
      case BOOL -> Bits.get(column.bits(), row) ? -1 : 0;
      case INT -> column.ints()[row];
      case LONG -> column.longs()[row];
      case DOUBLE -> Double.doubleToLongBits(column.doubles()[row]);
    };
  }
}
