package dev.kindling.bench.engines;

import com.fasterxml.jackson.databind.JsonNode;
import dev.kindling.cli.Workloads;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/**
 * A PySpark client in a process of its own, with one session at a time on a server. Its times are
 * taken in Python, from the call of the action to its return.
 */
public final class PySpark implements Engine {
  /** How the rows reach the program. */
  public enum Action {
    COLLECT,
    /** The answer is one row: the number of rows, the columns' types, and a checksum. */
    TO_PANDAS
  }

  /** A run, and how long the {@code spark.sql()} call before its action took. */
  public record Call(Timed action, double sqlMillis) {}

  private final PythonProcess python;
  private final Action action;
  private SparkEngine server;
  private Map<String, String> settings = Map.of();

  private PySpark(SparkEngine server, Action action) throws IOException {
    this.server = server;
    this.action = action;
    python = new PythonProcess();
  }

  /** Throws, saying what to do, if no interpreter is named. Ask before starting a server. */
  public static void require() {
    var _ = PythonProcess.interpreter();
  }

  /** A client with a new session. */
  public static PySpark start(SparkEngine server, Action action) throws IOException {
    PySpark client = new PySpark(server, action);
    try {
      client.connect(server);
    } catch (RuntimeException e) {
      client.close();
      throw e;
    }
    return client;
  }

  /** Goes on in a new session, which has no views or settings, on this server or another. */
  public void connect(SparkEngine next) {
    server = next;
    settings = Map.of();
    python.call("connect", Map.of("url", "sc://127.0.0.1:" + next.port()));
  }

  public SparkEngine server() {
    return server;
  }

  @Override
  public String name() {
    return server.name();
  }

  @Override
  public Answer run(Query query) {
    return time(query).answer();
  }

  @Override
  public Timed time(Query query) {
    return call(query).action();
  }

  public Call call(Query query) {
    if (query.discarded()) {
      throw new IllegalArgumentException("PySpark's cases fetch their rows: " + query.sql());
    }
    JsonNode reply =
        python.call(
            "query",
            Map.of(
                "sql", query.sql(),
                "arguments", query.arguments(),
                "to_pandas", action == Action.TO_PANDAS));
    Answer answer =
        new Answer(
            reply.get("columns").valueStream().map(JsonNode::asText).toList(),
            reply
                .get("rows")
                .valueStream()
                .map(row -> row.valueStream().map(PySpark::cell).toList())
                .toList());
    return new Call(
        new Timed(answer, reply.get("actionMillis").asDouble()), reply.get("sqlMillis").asDouble());
  }

  /** Runs a command, such as {@code CACHE TABLE}. */
  public void statement(String sql) {
    python.call("statement", Map.of("sql", sql));
  }

  /** The session must not have a table of that name. */
  @Override
  public void cache(String table, String select) {
    statement("CACHE TABLE " + table + " AS " + select);
  }

  @Override
  public void view(String view, Path parquet) {
    python.call("view", Map.of("name", view, "path", parquet.toString()));
  }

  @Override
  public void use(Map<String, String> wanted) {
    if (!wanted.equals(settings)) {
      // Unsetting gives Spark's default, not the value that the server was started with.
      Map<String, String> all = new HashMap<>(Workloads.SETTINGS);
      all.keySet().retainAll(settings.keySet());
      all.putAll(wanted);
      python.call("configure", Map.of("unset", settings.keySet(), "settings", all));
      settings = wanted;
    }
  }

  @Override
  public Stats stats() {
    return server.stats();
  }

  @Override
  public void settle(Duration patience) {
    server.settle(patience);
  }

  /** Ends the client, and leaves the server running. */
  @Override
  public void close() {
    python.close();
  }

  private static Answer.Cell cell(JsonNode value) {
    if (value.has("exact")) {
      return Answer.Cell.of(new BigDecimal(value.get("exact").asText()));
    }
    if (value.has("floating")) {
      return Answer.Cell.of(Double.valueOf(value.get("floating").asText()));
    }
    return Answer.Cell.of(value.isNull() ? null : value.asText());
  }
}
