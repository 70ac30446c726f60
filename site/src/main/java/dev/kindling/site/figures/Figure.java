package dev.kindling.site.figures;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A chart of horizontal rows under headings. Each row carries its own name and number, so it needs
 * no legend and no colour.
 *
 * @param name its file's name, without ".svg"
 * @param origin where bars start; null for dots, since a log scale has no zero for a bar
 */
public record Figure(
    String name,
    String title,
    String caption,
    Axis axis,
    @Nullable Double origin,
    List<Group> groups) {

  public record Group(String heading, List<Row> rows) {}

  /**
   * A value, the range of its noise, and the value in words.
   *
   * @param dots if there are any, they are drawn in place of a bar, and the range is theirs
   */
  public record Row(
      String label,
      double value,
      double low,
      double high,
      @Nullable Double target,
      String text,
      Tone tone,
      List<Dot> dots) {

    Row(
        String label,
        double value,
        double low,
        double high,
        @Nullable Double target,
        String text,
        Tone tone) {
      this(label, value, low, high, target, text, tone, List.of());
    }
  }

  /**
   * One of the many cases of a row.
   *
   * @param offset from -1 to 1: its height within the row, which keeps it clear of its neighbours
   */
  public record Dot(String label, double value, double offset, String text, Tone tone) {}

  public enum Tone {
    /** Kindling, or a gain. */
    STRONG,
    /** What Kindling is compared with. */
    PLAIN,
    /** A loss. */
    LOSS,
    /** A ratio that noise could explain: drawn hollow. */
    UNSURE
  }
}
