package dev.kindling.connect;

import dev.kindling.spark.Mode;
import org.apache.spark.connect.proto.Expression;
import org.apache.spark.connect.proto.Relation;
import org.jspecify.annotations.Nullable;

/** The messages of {@code kindling.proto}, with their inputs parsed. */
sealed interface KindlingMessage {
  /** A null mode is the session's. */
  record Route(Relation input, @Nullable Mode mode) implements KindlingMessage {}

  record Report(Relation input) implements KindlingMessage {}

  record OnKernel(Expression input) implements KindlingMessage {}
}
