package dev.kindling.connect;

import dev.kindling.kernels.Engine;
import dev.kindling.spark.Mode;
import dev.kindling.spark.QueryMode;
import org.apache.spark.sql.connect.service.SessionHolder;
import org.apache.spark.sql.connect.service.SessionKey;
import org.apache.spark.sql.connect.service.SparkConnectService;
import org.apache.spark.sql.connect.utils.ErrorUtils;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;
import org.sparkproject.connect.grpc.ForwardingServerCallListener.SimpleForwardingServerCallListener;
import org.sparkproject.connect.grpc.Metadata;
import org.sparkproject.connect.grpc.ServerCall;
import org.sparkproject.connect.grpc.ServerCallHandler;
import org.sparkproject.connect.grpc.ServerInterceptor;
import org.sparkproject.connect.protobuf.Message;
import scala.Option;

/**
 * Gives each request its mode, and routes an unchanged client's queries through {@link
 * KindlingRelationPlugin}.
 *
 * <p>Spark checks a call's token after this has seen the headers, but before any message is read.
 * So nothing happens here until a message arrives.
 */
public final class RoutingInterceptor implements ServerInterceptor {
  @Override
  public <Q, R> ServerCall.Listener<Q> interceptCall(
      ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
    var observed = new ObservedCall<>(call);
    return new Router<>(next.startCall(observed, headers), observed, headers);
  }

  private static final class Router<Q> extends SimpleForwardingServerCallListener<Q> {
    private final ObservedCall<Q, ?> call;
    private final @Nullable String option;
    private @Nullable Mode routeMode;
    private boolean refused;

    Router(ServerCall.Listener<Q> next, ObservedCall<Q, ?> call, Metadata headers) {
      super(next);
      this.call = call;
      this.option = headers.get(ConnectionMode.HEADER);
    }

    @Override
    public void onMessage(Q request) {
      Engine.shared().activity().request();
      call.answers(request);
      SessionKey session = Requests.session(request);
      Q forwarded = request;
      if (session != null) {
        try {
          forwarded = prepare(request, session);
        } catch (Exception e) { // Spark's checked exceptions arrive undeclared.
          refused = true;
          ErrorUtils.handleError("kindling", call, session.userId(), session.sessionId()).apply(e);
          return;
        }
      }
      super.onMessage(forwarded);
    }

    /** Spark handles the request here: on this thread, or on one that it starts from this one. */
    @Override
    public void onHalfClose() {
      if (!refused) {
        try (var _ = QueryMode.enter(routeMode)) {
          super.onHalfClose();
        }
      }
    }

    @SuppressWarnings("unchecked") // Each rewrite keeps the request's type.
    private Q prepare(Q request, SessionKey session) {
      SessionHolder holder =
          SparkConnectService.getOrCreateIsolatedSession(
              session.userId(), session.sessionId(), Option.empty());
      SQLConf conf = holder.session().sessionState().conf();
      if (option != null) {
        ConnectionMode.apply(option, conf);
      }
      Message plain = Requests.decompressed((Message) request);
      routeMode = Survey.of(plain).mode();
      return (Q) Requests.routed(plain, conf);
    }
  }
}
