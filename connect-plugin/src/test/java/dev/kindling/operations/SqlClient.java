package dev.kindling.operations;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.spark.connect.proto.ExecutePlanRequest;
import org.apache.spark.connect.proto.ExecutePlanResponse;
import org.apache.spark.connect.proto.SparkConnectServiceGrpc;
import org.sparkproject.connect.grpc.ManagedChannel;
import org.sparkproject.connect.grpc.StatusRuntimeException;
import org.sparkproject.connect.grpc.netty.NettyChannelBuilder;

/** One Connect session on loopback, light enough to run dozens beside the server. */
public final class SqlClient implements AutoCloseable {
  private static final Pattern CONDITION = Pattern.compile("\\[([A-Z_.]{6,})]");

  private final String session = UUID.randomUUID().toString();
  private final BufferAllocator memory = new RootAllocator();
  private final ManagedChannel channel;

  /** Each setting is {@code key=value}. */
  public SqlClient(int port, String... settings) {
    channel =
        NettyChannelBuilder.forAddress("127.0.0.1", port)
            .usePlaintext()
            .proxyDetector(_ -> null)
            .maxInboundMetadataSize(1 << 20)
            .build();
    for (String setting : settings) {
      rows("SET " + setting);
    }
  }

  /** The sorted rows, their cells parted by {@code |}. */
  public List<String> rows(String sql) {
    return rows(sql, ExecutePlanRequest.newBuilder());
  }

  /** Starts a query as the real clients do, and does not come back when its first stream ends. */
  void abandon(String sql) {
    var request = ExecutePlanRequest.newBuilder();
    request.addRequestOptionsBuilder().getReattachOptionsBuilder().setReattachable(true);
    rows(sql, request);
  }

  private List<String> rows(String sql, ExecutePlanRequest.Builder request) {
    request.setSessionId(session);
    request.getUserContextBuilder().setUserId("test");
    request.getPlanBuilder().getRootBuilder().getSqlBuilder().setQuery(sql);
    List<String> rows = new ArrayList<>();
    SparkConnectServiceGrpc.newBlockingStub(channel)
        .withDeadlineAfter(Duration.ofMinutes(15))
        .executePlan(request.build())
        .forEachRemaining(response -> read(response, rows));
    return rows.stream().sorted().toList();
  }

  /** The rows, or {@code raises} with the condition of Spark's error. */
  List<String> outcome(String sql) {
    try {
      return rows(sql);
    } catch (StatusRuntimeException e) {
      Matcher condition = CONDITION.matcher(e.getMessage());
      if (!condition.find()) {
        throw e;
      }
      return List.of("raises " + condition.group(1));
    }
  }

  public Map<String, Long> stats() {
    return rows("SELECT * FROM kindling_stats()").stream()
        .map(row -> row.split("\\|", -1))
        .collect(toMap(cells -> cells[0], cells -> Long.parseLong(cells[1])));
  }

  /** Drops the connection without a word to the server. */
  @Override
  public void close() {
    channel.shutdownNow();
  }

  private void read(ExecutePlanResponse response, List<String> rows) {
    if (!response.hasArrowBatch()) {
      return;
    }
    try (var reader =
        new ArrowStreamReader(response.getArrowBatch().getData().newInput(), memory)) {
      VectorSchemaRoot batch = reader.getVectorSchemaRoot();
      while (reader.loadNextBatch()) {
        for (int row = 0; row < batch.getRowCount(); row++) {
          rows.add(text(batch, row));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String text(VectorSchemaRoot batch, int row) {
    return batch.getFieldVectors().stream()
        .map(column -> String.valueOf(column.getObject(row)))
        .collect(joining("|"));
  }
}
