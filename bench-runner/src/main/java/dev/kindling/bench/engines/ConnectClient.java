package dev.kindling.bench.engines;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.spark.connect.proto.AnalyzePlanRequest;
import org.apache.spark.connect.proto.AnalyzePlanRequest.Explain;
import org.apache.spark.connect.proto.Command;
import org.apache.spark.connect.proto.ConfigRequest;
import org.apache.spark.connect.proto.ExecutePlanRequest;
import org.apache.spark.connect.proto.ExecutePlanResponse;
import org.apache.spark.connect.proto.KeyValue;
import org.apache.spark.connect.proto.Plan;
import org.apache.spark.connect.proto.Relation;
import org.apache.spark.connect.proto.SparkConnectServiceGrpc;
import org.apache.spark.connect.proto.SparkConnectServiceGrpc.SparkConnectServiceBlockingStub;
import org.apache.spark.connect.proto.UserContext;
import org.sparkproject.connect.grpc.ManagedChannel;
import org.sparkproject.connect.grpc.netty.NettyChannelBuilder;

/**
 * One session on a loopback Spark Connect server. The gRPC-Java stubs are those in Spark's own jar,
 * so they always match the protocol of the server under test.
 */
final class ConnectClient implements AutoCloseable {
  private static final UserContext USER = UserContext.newBuilder().setUserId("bench").build();

  /** A server that hangs fails its case instead of the run. */
  private static final Duration QUERY_LIMIT = Duration.ofMinutes(20);

  /** The same for a call that runs no job. A server that is out of heap may never answer one. */
  private static final Duration CALL_LIMIT = Duration.ofMinutes(1);

  private final String session = UUID.randomUUID().toString();
  private final BufferAllocator memory = new RootAllocator();
  private final ManagedChannel channel;
  private final SparkConnectServiceBlockingStub service;

  ConnectClient(int port) {
    channel =
        NettyChannelBuilder.forAddress("127.0.0.1", port)
            .usePlaintext()
            .proxyDetector(_ -> null)
            .maxInboundMessageSize(Integer.MAX_VALUE)
            .maxInboundMetadataSize(1 << 20)
            .build();
    service = SparkConnectServiceGrpc.newBlockingStub(channel);
  }

  Answer collect(Relation relation) {
    return execute(Plan.newBuilder().setRoot(relation));
  }

  Answer run(Command command) {
    return execute(Plan.newBuilder().setCommand(command));
  }

  /** Plans a query without running it, and gives the physical plan. */
  String explain(Relation relation) {
    Explain.Builder explain =
        Explain.newBuilder()
            .setPlan(Plan.newBuilder().setRoot(relation))
            .setExplainMode(Explain.ExplainMode.EXPLAIN_MODE_SIMPLE);
    return service
        .withDeadlineAfter(CALL_LIMIT)
        .analyzePlan(analysis().setExplain(explain).build())
        .getExplain()
        .getExplainString();
  }

  void set(Map<String, String> settings) {
    ConfigRequest.Set.Builder set = ConfigRequest.Set.newBuilder();
    settings.forEach(
        (key, value) -> set.addPairs(KeyValue.newBuilder().setKey(key).setValue(value)));
    configure(ConfigRequest.Operation.newBuilder().setSet(set));
  }

  void unset(Collection<String> keys) {
    configure(
        ConfigRequest.Operation.newBuilder()
            .setUnset(ConfigRequest.Unset.newBuilder().addAllKeys(keys)));
  }

  @Override
  public void close() {
    channel.shutdownNow();
    memory.close();
  }

  private AnalyzePlanRequest.Builder analysis() {
    return AnalyzePlanRequest.newBuilder().setSessionId(session).setUserContext(USER);
  }

  private void configure(ConfigRequest.Operation.Builder operation) {
    service
        .withDeadlineAfter(CALL_LIMIT)
        .config(
            ConfigRequest.newBuilder()
                .setSessionId(session)
                .setUserContext(USER)
                .setOperation(operation)
                .build());
  }

  private Answer execute(Plan.Builder plan) {
    Answer answer = new Answer(new ArrayList<>(), new ArrayList<>());
    service
        .withDeadlineAfter(QUERY_LIMIT)
        .executePlan(
            ExecutePlanRequest.newBuilder()
                .setSessionId(session)
                .setUserContext(USER)
                .setPlan(plan)
                .build())
        .forEachRemaining(
            response -> {
              if (response.hasArrowBatch()) {
                decode(response.getArrowBatch(), answer);
              }
            });
    return answer;
  }

  private void decode(ExecutePlanResponse.ArrowBatch batch, Answer into) {
    try (ArrowStreamReader reader = new ArrowStreamReader(batch.getData().newInput(), memory)) {
      VectorSchemaRoot columns = reader.getVectorSchemaRoot();
      if (into.columns().isEmpty()) {
        columns.getSchema().getFields().forEach(field -> into.columns().add(field.getName()));
      }
      while (reader.loadNextBatch()) {
        IntStream.range(0, columns.getRowCount())
            .forEach(row -> into.rows().add(cells(columns, row)));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<Answer.Cell> cells(VectorSchemaRoot columns, int row) {
    return columns.getFieldVectors().stream()
        .map(column -> Answer.Cell.of(column.getObject(row)))
        .toList();
  }
}
