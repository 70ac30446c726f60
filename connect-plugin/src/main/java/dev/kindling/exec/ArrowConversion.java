package dev.kindling.exec;

import dev.kindling.bridge.ArrowBatches;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.spark.ArrowSchemas;
import dev.kindling.spark.Scala;
import java.lang.invoke.SerializedLambda;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.IndylambdaScalaClosures;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;
import scala.collection.Iterator;

/**
 * What a Connect server does to the rows of a result, done to batches. The components are the
 * arguments of Spark's {@code rowToArrowConverter}.
 */
public record ArrowConversion(
    StructType schema,
    int maxRows,
    long maxBytes,
    String timeZone,
    boolean uniqueNames,
    boolean largeOffsets)
    implements Tasks.PartitionFunction<Batch, Tuple2<byte[], Long>> {
  private static final String OWNER =
      "org/apache/spark/sql/connect/execution/SparkConnectPlanExecution";
  private static final String METHOD = "$anonfun$rowToArrowConverter$1";
  private static final String SIGNATURE =
      "(Lorg/apache/spark/sql/types/StructType;IJLjava/lang/String;ZZLscala/collection/Iterator;)"
          + "Lscala/collection/Iterator;";

  /**
   * Null unless the function is that converter, with exactly the arguments that are known here. In
   * a Spark that has another, the result goes through rows.
   */
  static @Nullable ArrowConversion standingFor(Object function) {
    if (!function.getClass().getNestHost().getName().replace('.', '/').equals(OWNER)) {
      return null;
    }
    SerializedLambda lambda = Scala.orNull(IndylambdaScalaClosures.getSerializationProxy(function));
    if (lambda == null
        || !lambda.getImplMethodName().equals(METHOD)
        || !lambda.getImplMethodSignature().equals(SIGNATURE)) {
      return null;
    }
    return new ArrowConversion(
        (StructType) lambda.getCapturedArg(0),
        (Integer) lambda.getCapturedArg(1),
        (Long) lambda.getCapturedArg(2),
        (String) lambda.getCapturedArg(3),
        (Boolean) lambda.getCapturedArg(4),
        (Boolean) lambda.getCapturedArg(5));
  }

  @Override
  public Iterator<Tuple2<byte[], Long>> apply(Iterator<Batch> input) {
    ArrowBatches batches =
        new ArrowBatches(
            Tasks.batches(input),
            Stream.of(schema.fields()).map(StructField::dataType).toList(),
            ArrowSchemas.of(schema, timeZone, uniqueNames, largeOffsets),
            maxRows,
            maxBytes);
    TaskContext.get().addTaskCompletionListener((TaskCompletionListener) _ -> batches.close());
    return batches;
  }
}
