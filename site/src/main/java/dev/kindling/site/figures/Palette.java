package dev.kindling.site.figures;

import static java.util.stream.Collectors.joining;

import java.awt.Color;
import java.util.Arrays;

/** The colours of site.css, for figures that stand alone. */
enum Palette {
  PAPER(0xffffff, 0x14171c),
  INK(0x1b1f24, 0xe8eaed),
  MUTED(0x57606a, 0xa3adb8),
  RULE(0xd8dde3, 0x343b45),
  STRONG(0x2f7ed8, 0x4a94e8),
  PLAIN(0x8b949e, 0x77818d),
  LOSS(0xb8480a, 0xf5a05a);

  private final int light;
  private final int dark;

  Palette(int light, int dark) {
    this.light = light;
    this.dark = dark;
  }

  Color color() {
    return new Color(light);
  }

  static Palette of(Figure.Tone tone) {
    return switch (tone) {
      case STRONG -> STRONG;
      case PLAIN, UNSURE -> PLAIN;
      case LOSS -> LOSS;
    };
  }

  /** A style sheet that swaps each light colour, as Batik spells it, for its dark one. */
  static String darkStyle() {
    return Arrays.stream(values())
        .map(Palette::darkRules)
        .collect(joining("", "@media (prefers-color-scheme: dark){", "}"));
  }

  private String darkRules() {
    Color c = color();
    String spelled =
        this == PAPER ? "white" : "rgb(%s,%s,%s)".formatted(c.getRed(), c.getGreen(), c.getBlue());
    return "[fill='%1$s']{fill:#%2$06x}[stroke='%1$s']{stroke:#%2$06x}".formatted(spelled, dark);
  }
}
