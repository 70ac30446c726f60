package dev.kindling.operator.expand;

import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.kernels.vector.FailingVector;
import dev.kindling.kernels.vector.Selection;
import dev.kindling.kernels.vector.Vector;
import dev.kindling.kernels.vector.VectorBuilder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Hands on all projections of a row before any of the next row. */
public final class InterleavedProjections implements BatchIterator {
  private final BatchIterator input;
  private final int[][] projections;

  /** For each column that differs between projections, its values one projection after another. */
  private final @Nullable VectorBuilder[] stacked;

  private Batch batch = new Batch(0);
  private int position;
  private BatchIterator pending = () -> null;

  /** A projection lists the positions of its columns in the input. */
  public InterleavedProjections(BatchIterator input, int[][] projections) {
    this.input = input.bounded();
    this.projections = projections;
    stacked = new VectorBuilder[projections[0].length];
  }

  @Override
  public @Nullable Batch next() {
    Batch rest = pending.next();
    if (rest != null) {
      return rest;
    }
    if (position == batch.size()) {
      Batch next = input.next();
      if (next == null) {
        return null;
      }
      batch = next;
      position = 0;
    }
    int rows = Math.clamp(Batch.MAX_ROWS / projections.length, 1, batch.size() - position);
    pending = BatchIterator.over(expand(batch.slice(position, rows)));
    position += rows;
    return pending.next();
  }

  private Batch expand(Batch rows) {
    int count = rows.size() * projections.length;
    int[] repeated = new int[count];
    int[] transposed = new int[count];
    for (int row = 0, i = 0; row < rows.size(); row++) {
      for (int projection = 0; projection < projections.length; projection++, i++) {
        repeated[i] = row;
        transposed[i] = projection * rows.size() + row;
      }
    }
    Selection ofInput = new Selection(repeated, count);
    Selection ofStack = new Selection(transposed, count);
    Vector[] columns = new Vector[stacked.length];
    for (int column = 0; column < columns.length; column++) {
      Vector first = rows.column(projections[0][column]);
      // Spark evaluates all that an expansion reads, so an error that was put off is raised here.
      Vector source = first instanceof FailingVector ? first.load() : first;
      columns[column] =
          isSameInAll(column) ? source.select(ofInput) : stack(rows, column).select(ofStack);
    }
    return new Batch(count, columns);
  }

  private boolean isSameInAll(int column) {
    return Arrays.stream(projections)
        .allMatch(projection -> projection[column] == projections[0][column]);
  }

  private Vector stack(Batch rows, int column) {
    VectorBuilder builder = stacked[column];
    if (builder == null) {
      builder = new VectorBuilder(rows.column(projections[0][column]).type());
      stacked[column] = builder;
    }
    builder.clear();
    for (int[] projection : projections) {
      builder.append(rows.column(projection[column]));
    }
    return builder.build();
  }
}
