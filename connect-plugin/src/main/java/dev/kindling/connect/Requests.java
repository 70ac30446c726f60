package dev.kindling.connect;

import org.apache.spark.connect.proto.AnalyzePlanRequest;
import org.apache.spark.connect.proto.ConfigRequest;
import org.apache.spark.connect.proto.ExecutePlanRequest;
import org.apache.spark.connect.proto.Relation;
import org.apache.spark.sql.connect.common.ProtoUtils;
import org.apache.spark.sql.connect.service.ExecuteEventsManager;
import org.apache.spark.sql.connect.service.SessionKey;
import org.apache.spark.sql.connect.utils.PlanCompressionUtils;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.util.Utils;
import org.jspecify.annotations.Nullable;
import org.sparkproject.connect.protobuf.Message;

/** What the interceptor reads from a request, and how it rewrites one. */
final class Requests {
  /** Routing copies a plan a few times. A larger one is mostly data, and not worth copying. */
  private static final int MAX_ROUTED_BYTES = 1 << 20;

  private Requests() {}

  /** The session of a request that depends on the mode, or null for any other request. */
  static @Nullable SessionKey session(Object request) {
    return switch (request) {
      case ExecutePlanRequest r -> new SessionKey(r.getUserContext().getUserId(), r.getSessionId());
      case AnalyzePlanRequest r -> new SessionKey(r.getUserContext().getUserId(), r.getSessionId());
      case ConfigRequest r -> new SessionKey(r.getUserContext().getUserId(), r.getSessionId());
      default -> null;
    };
  }

  /** Spark does this only after all interceptors, and does not do it twice. */
  static Message decompressed(Message request) {
    return switch (request) {
      case ExecutePlanRequest r when r.getPlan().hasCompressedOperation() ->
          r.toBuilder().setPlan(PlanCompressionUtils.decompressPlan(r.getPlan())).build();
      case AnalyzePlanRequest r when r.getExplain().getPlan().hasCompressedOperation() -> {
        var plan = PlanCompressionUtils.decompressPlan(r.getExplain().getPlan());
        yield r.toBuilder().setExplain(r.getExplain().toBuilder().setPlan(plan)).build();
      }
      default -> request;
    };
  }

  /**
   * Puts a query's root relation in a {@code Route}. That has no plan id, so the input keeps its
   * own, and Spark's plan cache never skips the plugin.
   */
  static Message routed(Message request, SQLConf conf) {
    if (!(request instanceof ExecutePlanRequest execute) || !execute.getPlan().hasRoot()) {
      return request;
    }
    Relation root = execute.getPlan().getRoot();
    if (root.getSerializedSize() > MAX_ROUTED_BYTES) {
      return request;
    }
    Relation.Builder route = Relation.newBuilder().setExtension(Wire.route(root));
    var origin = route.getCommonBuilder().getOriginBuilder().getJvmOriginBuilder();
    origin.setSqlText(statement(root, conf));
    return execute.toBuilder().setPlan(execute.getPlan().toBuilder().setRoot(route)).build();
  }

  /** The plan as Spark's UI and event log print it. Without this they would show only bytes. */
  private static String statement(Relation root, SQLConf conf) {
    Message shortened =
        ProtoUtils.abbreviate(
            root,
            ExecuteEventsManager.MAX_STATEMENT_TEXT_SIZE(),
            ExecuteEventsManager.MAX_STATEMENT_NESTING_LEVEL());
    // Redacted now: Spark will see this text escaped, when the pattern may no longer match.
    return Utils.redact(conf.stringRedactionPattern(), shortened.toString());
  }
}
