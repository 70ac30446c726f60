package dev.kindling.connect;

import dev.kindling.spark.Scala;
import java.util.Map;
import org.apache.spark.connect.proto.ExecutePlanRequest;
import org.apache.spark.connect.proto.ExecutePlanResponse;
import org.apache.spark.connect.proto.ReattachExecuteRequest;
import org.apache.spark.sql.connect.service.ExecuteHolder;
import org.apache.spark.sql.connect.service.ExecuteKey;
import org.apache.spark.sql.connect.service.SparkConnectService$;
import org.sparkproject.connect.grpc.ForwardingServerCall.SimpleForwardingServerCall;
import org.sparkproject.connect.grpc.ServerCall;

/**
 * Puts the plan ids back on the metrics of {@code observe}. Spark looks for them in the request,
 * where it cannot see into a {@code Route}, and the Scala client waits for ever without them.
 */
final class ObservedCall<Q, R> extends SimpleForwardingServerCall<Q, R> {
  private volatile String userId = "";

  ObservedCall(ServerCall<Q, R> call) {
    super(call);
  }

  /** Notes whose request this call answers. */
  void answers(Q request) {
    if (request instanceof ExecutePlanRequest execute) {
      userId = execute.getUserContext().getUserId();
    } else if (request instanceof ReattachExecuteRequest reattach) {
      userId = reattach.getUserContext().getUserId();
    }
  }

  @Override
  @SuppressWarnings("unchecked") // A response is replaced by one of its own type.
  public void sendMessage(R message) {
    super.sendMessage(
        message instanceof ExecutePlanResponse response && response.getObservedMetricsCount() > 0
            ? (R) withPlanIds(response)
            : message);
  }

  private ExecutePlanResponse withPlanIds(ExecutePlanResponse response) {
    var key = new ExecuteKey(userId, response.getSessionId(), response.getOperationId());
    ExecuteHolder execution =
        Scala.orNull(SparkConnectService$.MODULE$.executionManager().getExecuteHolder(key));
    if (execution == null) {
      return response; // The client has released the query.
    }
    Map<String, Long> planIds = Survey.of(execution.request().getPlan()).observations();
    ExecutePlanResponse.Builder repaired = response.toBuilder();
    for (var metrics : repaired.getObservedMetricsBuilderList()) {
      metrics.setPlanId(planIds.getOrDefault(metrics.getName(), metrics.getPlanId()));
    }
    return repaired.build();
  }
}
