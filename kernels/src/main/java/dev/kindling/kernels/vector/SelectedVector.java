package dev.kindling.kernels.vector;

/**
 * Some rows of another vector. Selecting again composes the selections, and still moves no value.
 */
final class SelectedVector extends LazyVector {
  private final Vector source;
  private final Selection selection;

  SelectedVector(Vector source, Selection selection) {
    super(source.type(), selection.count());
    this.source = source;
    this.selection = selection;
  }

  @Override
  protected Vector decode() {
    return source.gather(selection);
  }

  @Override
  public Vector gather(Selection rows) {
    return isLoaded() ? load().gather(rows) : source.gather(rows.through(selection));
  }
}
