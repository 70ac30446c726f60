package dev.kindling.site.figures;

import dev.kindling.site.figures.Figure.Row;
import dev.kindling.site.figures.Figure.Tone;
import java.awt.BasicStroke;
import java.awt.Paint;
import java.awt.geom.Ellipse2D;
import java.util.ArrayList;
import java.util.List;
import org.jfree.chart.axis.LogAxis;
import org.jfree.chart.axis.NumberAxis;
import org.jfree.chart.axis.ValueAxis;
import org.jfree.chart.plot.DatasetRenderingOrder;
import org.jfree.chart.plot.PlotOrientation;
import org.jfree.chart.plot.XYPlot;
import org.jfree.chart.renderer.xy.StandardXYBarPainter;
import org.jfree.chart.renderer.xy.XYBarRenderer;
import org.jfree.chart.renderer.xy.XYErrorRenderer;
import org.jfree.chart.renderer.xy.XYItemRenderer;
import org.jfree.chart.renderer.xy.XYLineAndShapeRenderer;
import org.jfree.chart.ui.RectangleInsets;
import org.jfree.chart.util.ShapeUtils;
import org.jfree.data.xy.XYIntervalSeries;
import org.jfree.data.xy.XYIntervalSeriesCollection;

/** A figure's marks as a JFreeChart plot: bars or dots, their noise, and targets. */
final class RowPlot {
  private static final double HALF_BAR = 6;

  private static final double DOT_RADIUS = 3;

  /** A row, and the height of its middle in the document. */
  record Placed(Row row, double y) {}

  private RowPlot() {}

  /**
   * The plot for the band from top to bottom. Its domain is in pixels, as rows differ in height.
   */
  static XYPlot of(Figure figure, List<Placed> rows, double top, double bottom) {
    Axis axis = figure.axis();
    var heights = new NumberAxis();
    heights.setRange(top, bottom);
    heights.setInverted(true);
    heights.setVisible(false);
    ValueAxis values = axis.log() ? new LogAxis() : new NumberAxis();
    values.setRange(axis.min(), axis.max());
    values.setVisible(false);

    var plot = new XYPlot(null, heights, values, null);
    plot.setOrientation(PlotOrientation.HORIZONTAL);
    plot.setDatasetRenderingOrder(DatasetRenderingOrder.FORWARD);
    plot.setInsets(RectangleInsets.ZERO_INSETS);
    plot.setAxisOffset(RectangleInsets.ZERO_INSETS);
    plot.setBackgroundPaint(null);
    plot.setOutlineVisible(false);
    plot.setDomainGridlinesVisible(false);
    plot.setRangeGridlinesVisible(false);

    Double origin = figure.origin();
    var marks = new XYIntervalSeries("marks");
    var noise = new XYIntervalSeries("noise");
    var targets = new XYIntervalSeries("targets");
    var cases = new XYIntervalSeries("cases", false, true);
    var markTones = new ArrayList<Tone>();
    var caseTones = new ArrayList<Tone>();
    for (Placed placed : rows) {
      Row row = placed.row();
      double y = placed.y();
      for (Figure.Dot dot : row.dots()) {
        double at = y + dot.offset() * (HALF_BAR - DOT_RADIUS / 2);
        cases.add(at, at, at, dot.value(), dot.value(), dot.value());
        caseTones.add(dot.tone());
      }
      if (!row.dots().isEmpty()) {
        continue;
      }
      markTones.add(row.tone());
      marks.add(
          y,
          y - HALF_BAR,
          y + HALF_BAR,
          row.value(),
          origin == null ? row.value() : origin,
          row.value());
      noise.add(y, y, y, row.value(), Math.max(row.low(), axis.min()), row.high());
      if (row.target() != null) {
        targets.add(y, y, y, row.target(), row.target(), row.target());
      }
    }
    add(plot, 0, marks, origin == null ? dots(markTones, HALF_BAR) : bars(markTones));
    add(plot, 1, noise, whiskers());
    add(plot, 2, targets, diamonds());
    add(plot, 3, cases, dots(caseTones, DOT_RADIUS));
    return plot;
  }

  private static void add(
      XYPlot plot, int index, XYIntervalSeries series, XYItemRenderer renderer) {
    var dataset = new XYIntervalSeriesCollection();
    dataset.addSeries(series);
    plot.setDataset(index, dataset);
    plot.setRenderer(index, renderer);
  }

  private static XYItemRenderer bars(List<Tone> tones) {
    var renderer =
        new XYBarRenderer() {
          @Override
          public Paint getItemPaint(int series, int item) {
            return fill(tones.get(item));
          }

          @Override
          public Paint getItemOutlinePaint(int series, int item) {
            return Palette.of(tones.get(item)).color();
          }
        };
    renderer.setUseYInterval(true);
    renderer.setBarPainter(new StandardXYBarPainter());
    renderer.setShadowVisible(false);
    renderer.setDrawBarOutline(true);
    renderer.setSeriesOutlineStroke(0, new BasicStroke(1));
    return renderer;
  }

  private static XYItemRenderer dots(List<Tone> tones, double radius) {
    var renderer =
        new XYLineAndShapeRenderer(false, true) {
          @Override
          public Paint getItemPaint(int series, int item) {
            return fill(tones.get(item));
          }

          @Override
          public Paint getItemOutlinePaint(int series, int item) {
            return Palette.of(tones.get(item)).color();
          }
        };
    renderer.setUseOutlinePaint(true);
    renderer.setSeriesShape(0, new Ellipse2D.Double(-radius, -radius, 2 * radius, 2 * radius));
    return renderer;
  }

  private static Paint fill(Tone tone) {
    return (tone == Tone.UNSURE ? Palette.PAPER : Palette.of(tone)).color();
  }

  private static XYItemRenderer whiskers() {
    var renderer = new XYErrorRenderer();
    renderer.setDrawXError(false);
    renderer.setDefaultShapesVisible(false);
    renderer.setCapLength(HALF_BAR);
    renderer.setErrorPaint(Palette.INK.color());
    renderer.setErrorStroke(new BasicStroke(1));
    return renderer;
  }

  private static XYItemRenderer diamonds() {
    var renderer = new XYLineAndShapeRenderer(false, true);
    renderer.setSeriesShape(0, ShapeUtils.createDiamond(5));
    renderer.setSeriesPaint(0, Palette.INK.color());
    renderer.setUseOutlinePaint(true);
    renderer.setSeriesOutlinePaint(0, Palette.PAPER.color());
    return renderer;
  }
}
