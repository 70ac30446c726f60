package dev.kindling.site.figures;

import static java.util.stream.Collectors.joining;

import dev.kindling.site.figures.Figure.Group;
import dev.kindling.site.figures.Figure.Row;
import dev.kindling.site.figures.Figure.Tone;
import dev.kindling.site.figures.RowPlot.Placed;
import java.awt.Font;
import java.awt.Graphics2D;
import java.awt.geom.Line2D;
import java.awt.geom.Rectangle2D;
import java.util.ArrayList;
import java.util.List;
import org.jfree.chart.plot.XYPlot;
import org.jfree.chart.ui.RectangleEdge;

/**
 * Lays a figure out as a document that stands alone: names, the plot, and numbers, side by side.
 */
public final class Svg {
  /** The width of a README's column on GitHub. */
  private static final int WIDTH = 830;

  private static final int MARGIN = 16;
  private static final int LINE = 16;
  private static final int WIDEST_LABEL = 270;

  /** A figure with more rows than this has its scale above them as well as below. */
  private static final int MOST_ROWS_WITH_ONE_SCALE = 20;

  private static final Font TEXT = SvgCanvas.font(13);
  private static final Font BOLD = TEXT.deriveFont(Font.BOLD);
  private static final Font SMALL = TEXT.deriveFont(12f);
  private static final Font TITLE = BOLD.deriveFont(16f);

  private record Text(String text, double x, double y, Font font, Palette colour) {}

  private final Figure figure;
  private final List<Text> texts = new ArrayList<>();
  private final List<Placed> placed = new ArrayList<>();

  /** Each group's rows. Grid lines stop at their edges, clear of the headings. */
  private final List<Rectangle2D> bands = new ArrayList<>();

  private final double left;
  private final double right;
  private double y = MARGIN;

  private Svg(Figure figure) {
    this.figure = figure;
    double labels = 0;
    double numbers = 0;
    for (Group group : figure.groups()) {
      for (Row row : group.rows()) {
        labels = Math.max(labels, SvgCanvas.width(row.label(), TEXT));
        numbers = Math.max(numbers, SvgCanvas.width(row.text(), BOLD));
      }
    }
    left = 2 * MARGIN + Math.min(Math.ceil(labels) + 1, WIDEST_LABEL);
    right = WIDTH - 2 * MARGIN - Math.min(numbers, WIDEST_LABEL);
  }

  public static String of(Figure figure) {
    return new Svg(figure).draw();
  }

  private String draw() {
    paragraph(figure.title(), TITLE, Palette.INK, WIDTH - 2 * MARGIN);
    boolean tall =
        figure.groups().stream().mapToInt(group -> group.rows().size()).sum()
            > MOST_ROWS_WITH_ONE_SCALE;
    y += tall ? 4 + LINE : 4;
    double top = y;
    figure.groups().forEach(this::place);
    double bottom = y;
    y += LINE + 12;
    paragraph(figure.caption(), SMALL, Palette.MUTED, WIDTH - 2 * MARGIN);
    int height = (int) y + MARGIN;

    var canvas = new SvgCanvas();
    Graphics2D graphics = canvas.graphics();
    graphics.setColor(Palette.PAPER.color());
    graphics.fillRect(0, 0, WIDTH, height);
    var area = new Rectangle2D.Double(left, top, right - left, bottom - top);
    XYPlot plot = RowPlot.of(figure, placed, top, bottom);
    for (Axis.Tick tick : figure.axis().ticks()) {
      double x = plot.getRangeAxis().valueToJava2D(tick.value(), area, RectangleEdge.BOTTOM);
      boolean origin = Double.valueOf(tick.value()).equals(figure.origin());
      graphics.setColor((origin ? Palette.MUTED : Palette.RULE).color());
      bands.forEach(band -> graphics.draw(new Line2D.Double(x, band.getMinY(), x, band.getMaxY())));
      double start = x - SvgCanvas.width(tick.label(), SMALL) / 2;
      canvas.text(tick.label(), start, bottom + LINE, SMALL, Palette.MUTED);
      if (tall) {
        canvas.text(tick.label(), start, top, SMALL, Palette.MUTED);
      }
    }
    plot.draw(graphics, area, null, null, null);
    texts.forEach(text -> canvas.text(text.text(), text.x(), text.y(), text.font(), text.colour()));
    return canvas.finish(WIDTH, height, figure.title(), description());
  }

  private void place(Group group) {
    y += 10;
    paragraph(group.heading(), BOLD, Palette.INK, WIDTH - 2 * MARGIN);
    y += 3;
    double start = y;
    for (Row row : group.rows()) {
      double rowTop = y;
      y += 2;
      paragraph(row.label(), TEXT, Palette.INK, left - 2 * MARGIN);
      y += 2;
      double middle = (rowTop + y) / 2;
      placed.add(new Placed(row, middle));
      boolean loss = row.tone() == Tone.LOSS;
      texts.add(
          new Text(
              row.text(),
              right + MARGIN,
              middle + 4,
              loss ? BOLD : TEXT,
              loss ? Palette.LOSS : Palette.INK));
    }
    bands.add(new Rectangle2D.Double(left, start, right - left, y - start));
  }

  private void paragraph(String text, Font font, Palette colour, double width) {
    for (String line : SvgCanvas.wrap(text, font, width)) {
      y += LINE;
      texts.add(new Text(line, MARGIN, y - 4, font, colour));
    }
  }

  /** The whole figure in words, for a screen reader. */
  private String description() {
    return figure.groups().stream()
        .map(
            group ->
                group.rows().stream()
                    .map(row -> row.label() + ": " + row.text())
                    .collect(joining("; ", group.heading() + ". ", ".")))
        .collect(joining(" "));
  }
}
