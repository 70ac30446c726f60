package dev.kindling.site.pages;

import dev.kindling.site.figures.Figure;

/** A figure on a page: its SVG for readers without scripts, and its data for Chart.js. */
record FigureView(Figure figure) {

  String json() {
    return Resources.json(figure);
  }
}
