package dev.kindling.expression;

import dev.kindling.kernels.shape.Shape;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.execution.ScalarSubquery;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;

/**
 * A filter and a projection, compiled on the driver. Any deterministic expression may be part of
 * it.
 */
public final class BatchProcessor {
  /** The expressions for which {@code require} mode insists on kernels. */
  public enum Required {
    NONE,
    CONJUNCTS,
    ALL
  }

  private final ProcessorSpec spec;
  private final SQLConf conf;
  private final Required required;
  private final boolean isPart;
  private final List<ScalarSubquery> subqueries;
  private final ProcessorCompiler compiled;
  private @Nullable String hash;

  public BatchProcessor(ProcessorSpec spec, SQLConf conf, Required required) {
    this(spec, conf, required, false);
  }

  /** A part of another processor is one kernel, or else all Spark's generated code. */
  BatchProcessor(ProcessorSpec spec, SQLConf conf, Required required, boolean isPart) {
    this.isPart = isPart;
    this.spec = spec;
    this.conf = conf;
    this.required = required;
    subqueries = spec.expressions().flatMap(Subqueries::in).toList();
    // The results are not known yet, but a shape does not depend on them.
    compiled = compile(Subqueries::placeholder);
  }

  public ProcessorSpec spec() {
    return spec;
  }

  /** The scalar subqueries that must have run before it is bound. */
  public List<ScalarSubquery> subqueries() {
    return subqueries;
  }

  /** Null if no kernel runs. */
  public @Nullable Shape shape() {
    Kernel kernel = compiled.program().kernel();
    return kernel == null ? null : kernel.bound().shape();
  }

  public synchronized @Nullable String hash() {
    Shape shape = shape();
    if (hash == null && shape != null) {
      hash = shape.hash();
    }
    return hash;
  }

  /** Whether it does more than pass columns on. */
  public boolean computes() {
    return compiled.program().all() != null;
  }

  /** The expressions that are left to Spark's code. */
  public List<Fallback> fallbacks() {
    return compiled.fallbacks();
  }

  /** What it saves against Spark's generated code, in nanoseconds a row. It may be negative. */
  public int gain() {
    return compiled.gain();
  }

  /** For a plan node that has no subquery, and shows no metrics of its expressions. */
  public BoundProcessor bind(SparkContext unused) {
    return bind(List.of(), null);
  }

  /** With the results of the finished subqueries as constants. */
  public BoundProcessor bind(
      List<? extends Expression> finished, @Nullable ProcessorMetrics metrics) {
    ProcessorCompiler bound =
        subqueries.isEmpty()
            ? compiled
            : compile(subquery -> Subqueries.result(subquery, finished));
    return new BoundProcessor(bound.program(), metrics);
  }

  private ProcessorCompiler compile(Function<ScalarSubquery, Literal> results) {
    return new ProcessorCompiler(
        subqueries.isEmpty() ? spec : spec.map(root -> Subqueries.replace(root, results)),
        conf,
        required,
        isPart);
  }
}
