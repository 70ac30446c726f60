package dev.kindling.site;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the web address of Kindling's repository, which the project itself does not know. */
final class Repository {
  /** A remote as git spells it: a URL, or "user@host:path". The user may be a token. */
  private static final Pattern REMOTE =
      Pattern.compile(
          "(?:(?<web>https?)://(?:[^/]*@)?|ssh://(?:[^/]*@)?|[^/:]+@)"
              + "(?<host>[\\w.-]+)(?<port>:\\d+(?=/))?[:/]/?(?<path>[\\w.~/-]+?)(?:\\.git)?/?");

  private Repository() {}

  /** The workflow's repository, or else the remote "origin" of the clone; empty with neither. */
  static Optional<String> find(Map<String, String> environment, Path clone)
      throws InterruptedException {
    String server = environment.get("GITHUB_SERVER_URL");
    String name = environment.get("GITHUB_REPOSITORY");
    if (server != null && name != null) {
      return address(server + "/" + name);
    }
    try {
      Process git =
          new ProcessBuilder("git", "-C", clone.toString(), "config", "--get", "remote.origin.url")
              .redirectError(ProcessBuilder.Redirect.DISCARD)
              .start();
      String remote = new String(git.getInputStream().readAllBytes(), UTF_8).strip();
      return git.waitFor() == 0 ? address(remote) : Optional.empty();
    } catch (IOException _) {
      // Git is not installed, and the site works without the link.
      return Optional.empty();
    }
  }

  /** The remote's page, without any credentials; empty for a remote that is a folder. */
  static Optional<String> address(String remote) {
    Matcher parts = REMOTE.matcher(remote);
    if (!parts.matches()) {
      return Optional.empty();
    }
    String web = parts.group("web");
    String port = web == null ? "" : Objects.toString(parts.group("port"), "");
    return Optional.of(
        "%s://%s%s/%s"
            .formatted(
                Objects.toString(web, "https"), parts.group("host"), port, parts.group("path")));
  }
}
