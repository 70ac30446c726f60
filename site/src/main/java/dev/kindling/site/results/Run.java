package dev.kindling.site.results;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;

/**
 * One run of one suite, as results/schema.json defines it.
 *
 * @param id its file's name without ".json", made safe for a path and a URL
 */
public record Run(
    String id,
    String suite,
    String question,
    String method,
    String command,
    Instant started,
    double seconds,
    boolean quick,
    String commit,
    boolean dirty,
    Machine machine,
    String jdk,
    List<String> flags,
    Map<String, String> engines,
    List<Measurement> measurements) {

  private static final DateTimeFormatter MINUTE =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm 'UTC'").withZone(ZoneOffset.UTC);

  public String when() {
    return MINUTE.format(started);
  }

  /** The commit as git abbreviates it, and whether the tree differed from it. */
  public String revision() {
    return commit.substring(0, 7) + (dirty ? " with local changes" : "");
  }

  /** What runs must share for their times to be comparable. */
  public String setting() {
    return machine.label() + (quick ? " (reduced run)" : "");
  }
}
