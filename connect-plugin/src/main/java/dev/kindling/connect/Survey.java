package dev.kindling.connect;

import dev.kindling.connect.KindlingMessage.Route;
import dev.kindling.spark.Mode;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.connect.proto.DataType;
import org.apache.spark.connect.proto.Expression;
import org.apache.spark.connect.proto.Relation;
import org.apache.spark.connect.proto.RelationCommon;
import org.jspecify.annotations.Nullable;
import org.sparkproject.connect.protobuf.Descriptors.Descriptor;
import org.sparkproject.connect.protobuf.Descriptors.FieldDescriptor;
import org.sparkproject.connect.protobuf.Message;

/**
 * What the relations of a request hold, those inside a {@code Route} included. The relation plugin
 * cannot tell: Spark's plan cache skips it whenever a relation above the {@code Route} was seen
 * before. The input of a {@code Report} is another query, and is left out.
 */
final class Survey {
  /** The bulk of a plan, and none of them holds a relation. */
  private static final Set<Descriptor> SKIPPED =
      Set.of(Expression.getDescriptor(), DataType.getDescriptor(), RelationCommon.getDescriptor());

  private final Set<Mode> modes = EnumSet.noneOf(Mode.class);
  private final Map<String, Long> observations = new HashMap<>();

  private Survey() {}

  static Survey of(Message message) {
    return new Survey().walk(message);
  }

  /** The mode that the routes name, or null if none does. */
  @Nullable Mode mode() {
    if (modes.size() > 1) {
      throw new IllegalArgumentException(
          "A query runs in one Kindling mode, but its routes name several: " + Modes.names(modes));
    }
    return modes.isEmpty() ? null : modes.iterator().next();
  }

  /** The plan id of each {@code observe}, by its name. */
  Map<String, Long> observations() {
    return observations;
  }

  private Survey walk(Message root) {
    Deque<Message> pending = new ArrayDeque<>(List.of(root));
    while (!pending.isEmpty()) {
      Message message = pending.pop();
      if (message instanceof Relation relation) {
        visit(relation);
      }
      message.getAllFields().forEach((field, value) -> addChildren(field, value, pending));
    }
    return this;
  }

  private void visit(Relation relation) {
    if (relation.hasCollectMetrics()) {
      observations.put(relation.getCollectMetrics().getName(), relation.getCommon().getPlanId());
    } else if (relation.hasExtension()) {
      var _ = Wire.open(relation.getExtension(), this::enter);
    }
  }

  private Survey enter(KindlingMessage message) {
    if (message instanceof Route route) {
      if (route.mode() != null) {
        modes.add(route.mode());
      }
      walk(route.input());
    }
    return this;
  }

  private static void addChildren(FieldDescriptor field, Object value, Deque<Message> pending) {
    if (field.getJavaType() == FieldDescriptor.JavaType.MESSAGE
        && !SKIPPED.contains(field.getMessageType())) {
      List<?> children = value instanceof List<?> list ? list : List.of(value);
      children.forEach(child -> pending.push((Message) child));
    }
  }
}
