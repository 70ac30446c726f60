package dev.kindling.bench.engines;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.io.Resources;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The Python process that runs {@code client.py}, which ends when its input is closed. */
final class PythonProcess implements AutoCloseable {
  private static final String VARIABLE = "KINDLING_PYTHON";
  private static final String ADVICE =
      "set " + VARIABLE + " to a Python that has the packages of .ci/requirements.txt";
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Process process;
  private final Path errors;
  private final BufferedWriter requests;
  private final BufferedReader replies;

  PythonProcess() throws IOException {
    String script =
        Resources.toString(
            Resources.getResource(getClass(), "/dev/kindling/bench/client.py"), UTF_8);
    ProcessBuilder builder = new ProcessBuilder(interpreter(), "-c", script);
    builder.environment().put("TZ", "UTC");
    // The servers are on this machine, so no proxy may stand between.
    builder.environment().put("no_grpc_proxy", "127.0.0.1");
    errors = Files.createTempFile("kindling-pyspark", ".log");
    process = builder.redirectError(errors.toFile()).start();
    requests = process.outputWriter(UTF_8);
    replies = process.inputReader(UTF_8);
  }

  /** Throws if there is none. */
  static String interpreter() {
    String python = System.getenv().getOrDefault(VARIABLE, "");
    if (python.isEmpty()) {
      throw new IllegalStateException("this case needs PySpark: " + ADVICE);
    }
    if (!Files.isExecutable(Path.of(python))) {
      throw new IllegalStateException(python + " is not the path of a program: " + ADVICE);
    }
    return python;
  }

  /** Calls a function of the script, with arguments by name. */
  JsonNode call(String function, Map<String, ?> arguments) {
    Map<String, Object> request = new HashMap<>(arguments);
    request.put("call", function);
    try {
      requests.write(JSON.writeValueAsString(request) + "\n");
      requests.flush();
      String line = replies.readLine();
      if (line == null) {
        throw new IOException("it gave no reply");
      }
      JsonNode reply = JSON.readTree(line);
      if (reply.has("error")) {
        throw new IllegalStateException(reply.get("error").asText());
      }
      return reply;
    } catch (IOException e) {
      throw new IllegalStateException("PySpark ended with '" + lastWords(e) + "': " + ADVICE, e);
    }
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
    errors.toFile().delete();
  }

  private String lastWords(IOException failure) {
    try {
      List<String> lines = Files.readAllLines(errors, UTF_8);
      return lines.isEmpty() ? failure.toString() : lines.getLast();
    } catch (IOException _) {
      return failure.toString();
    }
  }
}
