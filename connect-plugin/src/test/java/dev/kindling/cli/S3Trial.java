package dev.kindling.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.operations.Child;
import dev.kindling.testing.SparkDistribution;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Parquet through Hadoop's S3 connector, from SeaweedFS on loopback. */
final class S3Trial {
  private static final String KEY = "made-up";
  private static final String SECRET = "made-up-too";

  /** The connector's two kinds of stream. Each has a bucket of its name. */
  private static final List<String> STREAMS = List.of("classic", "analytics");

  private static final List<String> QUERIES =
      List.of(
          "SELECT count(*), sum(id * 3 %% 7), max(s), sum(k) FROM %s",
          "SELECT sum(k) FROM %s",
          "SELECT id + 1, s FROM %s WHERE id = 250000",
          "SELECT k, count(*), max(s) FROM %s WHERE k < 3 GROUP BY k",
          "SELECT count(*) FROM %s");

  @TempDir Path scratch;

  @Test
  void kindlingsReaderGivesTheSameRowsInNoMoreRequests() throws Exception {
    String weed = SparkDistribution.required("KINDLING_WEED");
    Path jars = scratch.resolve("jars");
    String pom = Path.of("src/test/s3/pom.xml").toAbsolutePath().toString();
    Child.start(
            new ProcessBuilder("mvn", "-B", "-q", "-f", pom, "-DoutputDirectory=" + jars), scratch)
        .output();
    int filer = freePort();
    int s3 = freePort();
    try (Child store = startStore(weed, filer, s3);
        RequestCounter requests = new RequestCounter(s3);
        Served server =
            Served.start(
                scratch,
                Map.of("AWS_EC2_METADATA_DISABLED", "true"),
                options(jars, requests.port()))) {
      store.awaitLog("(Start Seaweed S3 API Server)");
      Path table = scratch.resolve("table");
      server.rows(
          "INSERT OVERWRITE DIRECTORY '%s' USING parquet OPTIONS ('parquet.block.size' 4000000)"
                  .formatted(table)
              + " SELECT id, id % 10 AS k, md5(string(id)) AS s FROM range(0, 600000, 1, 2)");
      server.rows("SET spark.kindling.tier=fused");
      for (String bucket : STREAMS) {
        for (int query = 0; query < QUERIES.size(); query++) {
          Map<String, List<String>> rows = new HashMap<>();
          Map<String, Long> counts = new TreeMap<>();
          long splits = server.client().stats().get("parquet_kindling");
          for (String mode : List.of("off", "auto")) {
            // A copy for each run, since the connector caches what it has read.
            String copy = bucket + "/" + mode + query;
            upload(table, filer, copy);
            server.rows("SET spark.kindling.mode=" + mode);
            long before = requests.count();
            rows.put(
                mode, server.rows(QUERIES.get(query).formatted("parquet.`s3a://" + copy + "`")));
            counts.put(mode, requests.count() - before);
          }
          System.out.printf("Requests: %s, %s, %s%n", counts, bucket, QUERIES.get(query));
          assertThat(rows.get("auto")).isNotEmpty().isEqualTo(rows.get("off"));
          assertThat(server.client().stats().get("parquet_kindling")).isGreaterThan(splits);
          assertThat(counts.get("auto")).isPositive().isLessThanOrEqualTo(counts.get("off"));
        }
      }
    }
  }

  /** With the endpoint, the region and the credentials given, the client asks no other host. */
  private static String[] options(Path jars, int port) {
    Stream<String> connector =
        Stream.of(
            "endpoint=http://127.0.0.1:" + port,
            "endpoint.region=us-east-1",
            "cross.region.access.enabled=false",
            "path.style.access=true",
            "connection.ssl.enabled=false",
            "aws.credentials.provider=org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
            "access.key=" + KEY,
            "secret.key=" + SECRET);
    Stream<String> streams =
        STREAMS.stream().map(kind -> "bucket." + kind + ".input.stream.type=" + kind);
    return Stream.concat(
            Stream.of("--jars=" + jars + "/*.jar"),
            Stream.concat(connector, streams)
                .map(setting -> "--conf=spark.hadoop.fs.s3a." + setting))
        .toArray(String[]::new);
  }

  private Child startStore(String weed, int filer, int s3) throws IOException {
    Path identities =
        Files.writeString(
            scratch.resolve("s3.json"),
            """
            {"identities": [{"name": "trial", "actions": ["Admin", "Read", "List"],
              "credentials": [{"accessKey": "%s", "secretKey": "%s"}]}]}
            """
                .formatted(KEY, SECRET));
    List<String> command =
        new ArrayList<>(
            List.of(
                weed,
                "server",
                "-ip=127.0.0.1",
                "-ip.bind=127.0.0.1",
                "-master.telemetry=false",
                "-dir=" + Files.createDirectory(scratch.resolve("store")),
                "-master.volumeSizeLimitMB=1024",
                "-volume.max=30",
                "-filer.port=" + filer,
                "-filer.localSocket=" + scratch.resolve("filer.sock"),
                "-s3",
                "-s3.config=" + identities,
                "-s3.port=" + s3,
                "-s3.port.iceberg=0",
                "-s3.localSocket=" + scratch.resolve("s3.sock")));
    for (String port :
        List.of(
            "master.port",
            "master.port.grpc",
            "volume.port",
            "volume.port.grpc",
            "filer.port.grpc",
            "s3.port.grpc")) {
      command.add("-" + port + "=" + freePort());
    }
    return Child.start(new ProcessBuilder(command), scratch);
  }

  /** Through the filer, which needs no signature and is not counted. */
  private static void upload(Path table, int filer, String prefix) throws Exception {
    try (HttpClient http = HttpClient.newHttpClient();
        var files = Files.newDirectoryStream(table, "part-*.parquet")) {
      for (Path file : files) {
        URI target =
            URI.create(
                "http://127.0.0.1:%d/buckets/%s/%s".formatted(filer, prefix, file.getFileName()));
        var response =
            http.send(
                HttpRequest.newBuilder(target).PUT(BodyPublishers.ofFile(file)).build(),
                BodyHandlers.ofString());
        assertThat(response.statusCode()).as(response.body()).isEqualTo(201);
      }
    }
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }
}
