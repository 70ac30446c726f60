package dev.kindling.site;

import dev.kindling.site.pages.Site;
import dev.kindling.site.results.Results;
import io.javalin.Javalin;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Serves a site on loopback. A request's path is only ever a key into the site, never a file. */
final class Server implements AutoCloseable {
  private static final String HOST = "127.0.0.1";
  private static final String POLICY =
      "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:";
  private static final Map<String, String> TYPES =
      Map.of(
          "html", "text/html",
          "css", "text/css",
          "js", "text/javascript",
          "json", "application/json",
          "svg", "image/svg+xml");

  private record Stamp(Path file, long modified, long length) {}

  private final Path results;
  private final String repository;
  private final Javalin javalin;
  private List<Stamp> stamps = List.of();
  private @Nullable Site site;

  Server(Path results, int port, String repository) {
    this.repository = repository;
    this.results = results;
    javalin =
        Javalin.create(
                config -> {
                  config.routes.get("*", this::answer);
                  config.routes.head("*", this::answer);
                })
            .start(HOST, port);
  }

  URI address() {
    return URI.create("http://" + HOST + ":" + javalin.port() + "/");
  }

  @Override
  public void close() {
    javalin.stop();
  }

  private void answer(Context request) throws IOException {
    String path = request.path().equals("/") ? "index.html" : request.path().substring(1);
    Site current = current();
    byte[] content = current.content(path);
    request.header("Content-Security-Policy", POLICY).header("X-Content-Type-Options", "nosniff");
    if (content == null) {
      request
          .status(HttpStatus.NOT_FOUND)
          .contentType("text/html; charset=utf-8")
          .result(current.notFound());
      return;
    }
    String type = TYPES.getOrDefault(path.substring(path.lastIndexOf('.') + 1), "text/plain");
    request.contentType(type + "; charset=utf-8").result(content);
  }

  /** The site as the folder is now, so that a run which has just finished shows on a reload. */
  private synchronized Site current() throws IOException {
    List<Stamp> now =
        Results.files(results).stream()
            .map(file -> new Stamp(file, file.toFile().lastModified(), file.toFile().length()))
            .toList();
    if (site == null || !now.equals(stamps)) {
      site = Site.of(Results.read(results), repository);
      stamps = now;
    }
    return site;
  }
}
