package dev.kindling.operations;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.SparkPlugin;
import org.apache.spark.sql.SparkSessionExtensions;
import org.sparkproject.connect.grpc.Metadata;
import org.sparkproject.connect.grpc.ServerCall;
import org.sparkproject.connect.grpc.ServerCallHandler;
import org.sparkproject.connect.grpc.ServerInterceptor;
import scala.Function1;
import scala.runtime.BoxedUnit;

/** What a user has installed beside Kindling. Each part says on stdout that it has run. */
public final class UsersOwn {
  private UsersOwn() {}

  /** For {@code reflect} in SQL: leaves this JVM's id in a folder, and waits for a file there. */
  public static String gate(String folder) throws Exception {
    Files.writeString(Path.of(folder, Long.toString(ProcessHandle.current().pid())), "");
    while (Files.isDirectory(Path.of(folder)) && !Files.exists(Path.of(folder, "open"))) {
      Thread.sleep(20);
    }
    return "passed";
  }

  public static final class Plugin implements SparkPlugin {
    @Override
    public DriverPlugin driverPlugin() {
      System.out.println("The user's plugin ran");
      return null;
    }

    @Override
    public ExecutorPlugin executorPlugin() {
      return null;
    }
  }

  public static final class Extensions implements Function1<SparkSessionExtensions, BoxedUnit> {
    @Override
    public BoxedUnit apply(SparkSessionExtensions extensions) {
      extensions.injectCheckRule(
          _ -> {
            System.out.println("The user's extension ran");
            return _ -> BoxedUnit.UNIT;
          });
      return BoxedUnit.UNIT;
    }
  }

  public static final class Interceptor implements ServerInterceptor {
    private final AtomicBoolean said = new AtomicBoolean();

    @Override
    public <Q, R> ServerCall.Listener<Q> interceptCall(
        ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
      if (!said.getAndSet(true)) {
        System.out.println("The user's interceptor ran");
      }
      return next.startCall(call, headers);
    }
  }
}
