package dev.kindling.cli.compare;

import dev.kindling.cli.Errors;
import dev.kindling.spark.Scala;
import dev.kindling.spark.Settings;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.spark.connect.proto.AnalyzePlanRequest.AnalyzeCase;
import org.apache.spark.connect.proto.AnalyzePlanRequest.Explain.ExplainMode;
import org.apache.spark.connect.proto.Catalog;
import org.apache.spark.connect.proto.Command;
import org.apache.spark.connect.proto.ConfigRequest;
import org.apache.spark.connect.proto.DataType;
import org.apache.spark.connect.proto.DropTempView;
import org.apache.spark.connect.proto.ExecutePlanResponse;
import org.apache.spark.connect.proto.ExecutePlanResponse.ArrowBatch;
import org.apache.spark.connect.proto.KeyValue;
import org.apache.spark.connect.proto.Plan;
import org.apache.spark.connect.proto.Relation;
import org.apache.spark.connect.proto.SQL;
import org.apache.spark.connect.proto.WriteOperation;
import org.apache.spark.sql.connect.client.RetryPolicy;
import org.apache.spark.sql.connect.client.SparkConnectClient;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** A session on a Spark Connect server, through the client that is in Spark's own server jar. */
final class RemoteSession implements AutoCloseable {
  private static final Duration CONNECT_LIMIT = Duration.ofSeconds(30);
  private static final Duration CLOSE_LIMIT = Duration.ofSeconds(5);
  private static final String TAG = "kindling-compare";

  private final SparkConnectClient client;

  /** The mode to give back to a session that the connection string named, or null for our own. */
  private final @Nullable String borrowedMode;

  private final Thread atExit = new Thread(this::release, "release-session");

  private RemoteSession(SparkConnectClient client, @Nullable String borrowedMode) {
    this.client = client;
    this.borrowedMode = borrowedMode;
  }

  /** Fails with a message for the user if no server answers there. */
  static RemoteSession open(String url) throws IOException, InterruptedException {
    SparkConnectClient.Builder builder = SparkConnectClient.builder();
    try {
      builder.connectionString(url);
    } catch (Exception e) { // Scala throws checked exceptions undeclared.
      // Without the string itself, which may hold a token.
      throw new IllegalArgumentException(
          "--remote takes a Spark Connect string, such as sc://host:15002/;token=abc", e);
    }
    SparkConnectClient client =
        builder
            .userAgent(TAG)
            .allowArrowBatchChunking(false)
            // The default tries a dead server for ten minutes, and its waits would be timed.
            .retryPolicy(Scala.<RetryPolicy>seq(List.of()))
            .build();
    String server = builder.host() + ":" + builder.port();
    Map<String, String> settings;
    try {
      settings = within(CONNECT_LIMIT, () -> settings(client));
    } catch (ExecutionException e) {
      throw new IOException("cannot connect to %s: %s".formatted(server, rootCause(e)), e);
    } catch (TimeoutException e) {
      throw new IOException(
          "%s did not answer in %d s".formatted(server, CONNECT_LIMIT.toSeconds()), e);
    }
    client.addTag(TAG);
    boolean borrowed = builder.sessionId().isDefined();
    var session =
        new RemoteSession(client, borrowed ? settings.getOrDefault(Settings.MODE, "auto") : null);
    Runtime.getRuntime().addShutdownHook(session.atExit);
    return session;
  }

  static Relation sql(String text) {
    return Relation.newBuilder().setSql(SQL.newBuilder().setQuery(text)).build();
  }

  Map<String, String> settings() {
    return settings(client);
  }

  private static Map<String, String> settings(SparkConnectClient client) {
    var all = ConfigRequest.Operation.newBuilder().setGetAll(ConfigRequest.GetAll.newBuilder());
    return client.config(all.build()).getPairsList().stream()
        .collect(Collectors.toMap(KeyValue::getKey, KeyValue::getValue));
  }

  void setMode(String mode) {
    var set =
        ConfigRequest.Set.newBuilder()
            .addPairs(KeyValue.newBuilder().setKey(Settings.MODE).setValue(mode));
    client.config(ConfigRequest.Operation.newBuilder().setSet(set).build());
  }

  QueryResult collect(Relation query) {
    DataType.Builder schema = DataType.newBuilder();
    List<ArrowBatch> batches = new ArrayList<>();
    execute(
        Plan.newBuilder().setRoot(query),
        response -> {
          if (response.hasSchema()) {
            schema.clear().mergeFrom(response.getSchema());
          }
          if (response.hasArrowBatch()) {
            batches.add(response.getArrowBatch());
          }
        });
    return new QueryResult(schema.build(), batches);
  }

  /** Runs a statement or a query, and shows each batch of its rows to a consumer. */
  void stream(Relation statement, Consumer<ArrowBatch> consumer) {
    execute(
        Plan.newBuilder().setRoot(statement),
        response -> consumer.accept(response.getArrowBatch()));
  }

  /** Computes all of a query's rows, and drops them on the server. */
  void discard(Relation query) {
    var write =
        WriteOperation.newBuilder()
            .setInput(query)
            .setSource("noop")
            .setMode(WriteOperation.SaveMode.SAVE_MODE_APPEND);
    execute(Plan.newBuilder().setCommand(Command.newBuilder().setWriteOperation(write)), _ -> {});
  }

  /** False if the session has no temporary view of that name. */
  boolean dropTemporaryView(String name) {
    var drop = Catalog.newBuilder().setDropTempView(DropTempView.newBuilder().setViewName(name));
    return collect(Relation.newBuilder().setCatalog(drop).build()).rows().contains(List.of(true));
  }

  DataType schema(Relation query) {
    return client
        .analyze(AnalyzeCase.SCHEMA, Option.apply(planOf(query)), Option.empty())
        .getSchema()
        .getSchema();
  }

  /** As text, with the definitions of its views. */
  String analyzedPlan(Relation query) {
    String plans =
        client
            .analyze(
                AnalyzeCase.EXPLAIN,
                Option.apply(planOf(query)),
                Option.apply(ExplainMode.EXPLAIN_MODE_EXTENDED))
            .getExplain()
            .getExplainString();
    return plans.replaceAll(
        "(?s)^.*?== Analyzed Logical Plan ==|== Optimized Logical Plan ==.*", "");
  }

  @Override
  public void close() {
    try {
      Runtime.getRuntime().removeShutdownHook(atExit);
      release();
    } catch (IllegalStateException _) {
      // The JVM is ending, and the hook releases the session.
    }
  }

  /** Stops our query on the server, which would otherwise run on after a Ctrl-C. */
  private void release() {
    try {
      within(
          CLOSE_LIMIT,
          () -> {
            if (borrowedMode == null) {
              return client.releaseSession();
            }
            setMode(borrowedMode);
            return client.interruptTag(TAG);
          });
    } catch (ExecutionException | TimeoutException _) {
      // The server has gone, or will expire the session by itself.
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
    client.channel().shutdownNow();
  }

  private void execute(Plan.Builder plan, Consumer<ExecutePlanResponse> consumer) {
    var responses = client.execute(plan.build(), Option.empty());
    while (responses.hasNext()) {
      consumer.accept(responses.next());
    }
  }

  private static Plan planOf(Relation query) {
    return Plan.newBuilder().setRoot(query).build();
  }

  private static <T> T within(Duration limit, Callable<T> call)
      throws ExecutionException, InterruptedException, TimeoutException {
    FutureTask<T> task = new FutureTask<>(call);
    Thread.ofPlatform().daemon().start(task);
    return task.get(limit.toMillis(), TimeUnit.MILLISECONDS);
  }

  private static String rootCause(Throwable error) {
    return error.getCause() == null ? Errors.describe(error) : rootCause(error.getCause());
  }
}
