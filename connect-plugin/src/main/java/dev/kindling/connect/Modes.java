package dev.kindling.connect;

import dev.kindling.spark.Mode;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;

/** Modes as clients write them. */
final class Modes {
  private Modes() {}

  /** Reads a mode, or throws an error that says where the client wrote it. */
  static Mode parse(String text, String place) {
    return Arrays.stream(Mode.values())
        .filter(mode -> name(mode).equalsIgnoreCase(text.strip()))
        .findAny()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "Unknown Kindling mode '%s' in %s. The modes are %s."
                        .formatted(
                            StringUtils.abbreviate(text, 40),
                            place,
                            names(List.of(Mode.values())))));
  }

  static String name(Mode mode) {
    return mode.name().toLowerCase(Locale.ROOT);
  }

  static String names(Collection<Mode> modes) {
    return modes.stream().map(Modes::name).collect(Collectors.joining(", "));
  }
}
