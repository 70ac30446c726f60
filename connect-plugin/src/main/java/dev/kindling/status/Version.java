package dev.kindling.status;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Kindling's version, which the build writes into a resource. */
public final class Version {
  private static final Pattern RELEASE = Pattern.compile("(\\d+)\\.(\\d+)\\.(\\d+)");
  private static final String TEXT = read();

  private Version() {}

  /** Such as {@code 1.2.3}, or {@code 1.3.0-SNAPSHOT}. */
  public static String text() {
    return TEXT;
  }

  /** For a column of numbers: 1.2.3 is 1,002,003. It is 0 for a version of another form. */
  static long number(String version) {
    Matcher parts = RELEASE.matcher(version);
    return parts.lookingAt()
        ? Long.parseLong(parts.group(1)) * 1_000_000
            + Long.parseLong(parts.group(2)) * 1_000
            + Long.parseLong(parts.group(3))
        : 0;
  }

  private static String read() {
    try (InputStream in = Version.class.getResourceAsStream("version.txt")) {
      return new String(Objects.requireNonNull(in, "version.txt").readAllBytes(), UTF_8).strip();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
