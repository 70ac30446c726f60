package dev.kindling.site.figures;

import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleFunction;
import java.util.stream.IntStream;

/** A value axis with its ticks already chosen, so that the SVG and the browser show the same. */
public record Axis(boolean log, double min, double max, List<Tick> ticks) {

  public record Tick(double value, String label) {}

  /** As many as fit across a phone. */
  private static final int MOST_TICKS = 6;

  /** The ticks within a power of ten, densest first. */
  private static final List<List<Double>> MANTISSAS =
      List.of(
          List.of(1.0, 1.25, 1.5, 2.0, 3.0, 4.0, 5.0, 6.0, 8.0),
          List.of(1.0, 1.5, 2.0, 3.0, 5.0, 7.0),
          List.of(1.0, 2.0, 5.0),
          List.of(1.0, 3.0));

  /** A logarithmic axis with a little room around two positive values. */
  static Axis log(double least, double most, DoubleFunction<String> format) {
    double room = Math.max(1.03, Math.pow(most / least, 0.03));
    double min = least / room;
    double max = most * room;
    for (int attempt = 0; ; attempt++) {
      boolean dense = attempt < MANTISSAS.size();
      List<Double> mantissas = dense ? MANTISSAS.get(attempt) : List.of(1.0);
      int stride = dense ? 1 : attempt - MANTISSAS.size() + 1;
      var ticks = new ArrayList<Tick>();
      for (int power = (int) Math.floor(Math.log10(min)); power <= Math.log10(max); power++) {
        for (double mantissa : mantissas) {
          double value = mantissa * Math.pow(10, power);
          if (power % stride == 0 && value >= min && value <= max) {
            ticks.add(new Tick(value, format.apply(value)));
          }
        }
      }
      if (ticks.size() <= MOST_TICKS) {
        return new Axis(true, min, max, List.copyOf(ticks));
      }
    }
  }

  /** An axis of ratios. It always shows 1, and room on both sides of it. */
  public static Axis ratios(double least, double most, DoubleFunction<String> format) {
    return log(Math.min(least, 0.8), Math.max(most, 1.25), format);
  }

  /** A linear axis from zero. */
  static Axis linear(double most, DoubleFunction<String> format) {
    double max = (most == 0 ? 1 : most) * 1.03;
    double rough = max / (MOST_TICKS - 1);
    double power = Math.pow(10, Math.floor(Math.log10(rough)));
    double step = power * (rough <= 2 * power ? 2 : rough <= 5 * power ? 5 : 10);
    return new Axis(
        false,
        0,
        max,
        IntStream.rangeClosed(0, (int) (max / step))
            .mapToObj(i -> new Tick(i * step, format.apply(i * step)))
            .toList());
  }
}
