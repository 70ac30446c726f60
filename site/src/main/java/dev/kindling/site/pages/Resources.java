package dev.kindling.site.pages;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.samskivert.mustache.Mustache;
import com.samskivert.mustache.Template;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import tools.jackson.databind.json.JsonMapper;

/**
 * The templates and assets on the class path. Templates escape every value, as HTML or as Markdown.
 */
final class Resources {
  private static final String CHART_JS =
      "/META-INF/resources/webjars/chart.js/4.5.1/dist/chart.umd.min.js";

  private static final Mustache.Compiler MUSTACHE =
      Mustache.compiler()
          .emptyStringIsFalse(true)
          .withLoader(name -> new StringReader(source(name)));
  private static final Map<String, Template> TEMPLATES = new ConcurrentHashMap<>();

  private Resources() {}

  static String render(String template, Site.Page page) {
    return TEMPLATES
        .computeIfAbsent(template, name -> MUSTACHE.compile(source(name)))
        .execute(page);
  }

  static String markdown(String template, Object view) {
    return MUSTACHE.withEscaper(Markdown::text).compile(source(template + ".md")).execute(view);
  }

  static String json(Object value) {
    return JsonMapper.shared().writeValueAsString(value);
  }

  static byte[] asset(String name) {
    return bytes("assets/" + name);
  }

  static byte[] chartJs() {
    return bytes(CHART_JS);
  }

  private static String source(String template) {
    return new String(bytes("templates/" + template + ".mustache"), UTF_8);
  }

  private static byte[] bytes(String resource) {
    try (InputStream in = requireNonNull(Resources.class.getResourceAsStream(resource), resource)) {
      return in.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
