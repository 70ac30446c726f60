package dev.kindling.site.pages;

import static dev.kindling.site.pages.Markdown.text;

/** Keeps text from a results file on its line and out of Markdown's syntax. */
final class Markdown {
  private Markdown() {}

  static String text(String text) {
    return oneLine(text).replaceAll("[\\\\`*_\\[\\]<>|&~#$!]", "\\\\$0");
  }

  /** A code span, whose fence is longer than any run of backticks in it. */
  static String code(String text) {
    String fence = "`";
    while (text.contains(fence)) {
      fence += "`";
    }
    String space = fence.length() > 1 ? " " : "";
    return fence + space + oneLine(text) + space + fence;
  }

  private static String oneLine(String text) {
    return text.replaceAll("\\R|\\p{Cc}", " ");
  }
}
