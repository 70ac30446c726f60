package dev.kindling.site.pages;

import dev.kindling.site.figures.Figure;

/** A figure on a page: its SVG for readers without scripts, and its data for Chart.js. */
record FigureView(Figure figure) {

  /** More rows than this do not fit a screen. */
  private static final int MOST_OPEN_ROWS = 30;

  int rows() {
    return figure.groups().stream().mapToInt(group -> group.rows().size()).sum();
  }

  boolean isLong() {
    return rows() > MOST_OPEN_ROWS;
  }

  String json() {
    return Resources.json(figure);
  }
}
