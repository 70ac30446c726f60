package dev.kindling.plan;

import dev.kindling.exec.KindlingExec;
import dev.kindling.exec.Operator;
import dev.kindling.expression.BatchProcessor;
import dev.kindling.expression.Conjuncts;
import dev.kindling.expression.Fallback;
import dev.kindling.expression.ProcessorSpec;
import dev.kindling.spark.Catalyst;
import dev.kindling.spark.Scala;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.execution.CodegenSupport;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.LimitExec;
import org.apache.spark.sql.execution.RowToColumnarExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;

/** What an {@link OperatorRule} can ask of the planner, for one of Spark's operators. */
public final class RuleContext {
  private final SparkPlan node;
  private final Position position;
  private final List<SparkPlan> inputs;
  private final SQLConf conf;
  private final List<BatchProcessor> made = new ArrayList<>();

  // Of the filter that the operator has taken in.
  private final List<Fallback> absorbed = new ArrayList<>();
  private int absorbedGain;

  RuleContext(SparkPlan node, Position position, List<SparkPlan> inputs, SQLConf conf) {
    this.node = node;
    this.position = position;
    this.inputs = inputs;
    this.conf = conf;
  }

  /** A child, as a plan that gives columns. A broadcast comes as it is. */
  public SparkPlan input(int index) {
    return inputs.get(index);
  }

  /** The operator over all inputs. */
  public KindlingExec over(Operator operator) {
    return new KindlingExec(operator, inputs);
  }

  /** Spark's operators above, from the nearest to the root of the stage. */
  public List<SparkPlan> ancestors() {
    List<SparkPlan> ancestors = new ArrayList<>(position.ancestors());
    ancestors.removeIf(
        each -> each instanceof ColumnarToRowExec || each instanceof RowToColumnarExec);
    return ancestors;
  }

  public SQLConf conf() {
    return conf;
  }

  /** False where an operator above asks which file the current row is from. */
  public boolean mayReadAhead() {
    return position.mayReadAhead();
  }

  /**
   * Whether small output batches may be joined. Under a limit, that could scan a whole table for
   * rows that nobody wants.
   */
  public boolean mayCoalesce() {
    for (SparkPlan above : position.ancestors()) {
      if (above instanceof Exchange
          || above instanceof BaseAggregateExec
          || above instanceof SortExec) {
        return mayReadAhead();
      }
      if (above instanceof LimitExec) {
        break;
      }
    }
    return false;
  }

  /** Every output is evaluated for every row. */
  public BatchProcessor projection(List<Attribute> input, List<? extends Expression> outputs) {
    return unfused(new ProcessorSpec(input, List.of(), List.copyOf(outputs), Set.of(), List.of()));
  }

  /**
   * For the operator's own output columns. An error that Spark would put off waits in its vector.
   */
  public BatchProcessor results(List<Attribute> input, List<? extends NamedExpression> outputs) {
    return unfused(
        new ProcessorSpec(input, List.of(), expressions(outputs), deferred(outputs), List.of()));
  }

  /**
   * For values that Spark evaluates one by one, and only for some rows, such as sort keys. Every
   * error waits in its vector.
   */
  public BatchProcessor deferring(List<Attribute> input, List<? extends NamedExpression> outputs) {
    Set<Integer> all = IntStream.range(0, outputs.size()).boxed().collect(Collectors.toSet());
    var spec = new ProcessorSpec(input, List.of(), expressions(outputs), all, List.of());
    // A common subexpression would be evaluated ahead, and raise at once.
    return processor(spec, unshared(spec), BatchProcessor.Required.NONE);
  }

  /** As one expression, the way that a join evaluates its condition. */
  public BatchProcessor condition(List<Attribute> input, Expression condition) {
    return unfused(
        new ProcessorSpec(input, Conjuncts.asOne(condition), List.of(), Set.of(), List.of()));
  }

  /**
   * The outputs over the one input, each evaluated for every row that passes the filter below. A
   * projection below is taken in too, if it only computes some of them.
   *
   * @param alsoShared see {@link ProcessorSpec}
   */
  public FusedInput fused(
      List<? extends Expression> outputs, List<? extends Expression> alsoShared) {
    List<Expression> own = List.copyOf(outputs);
    List<Expression> shared = List.copyOf(alsoShared);
    Fusable below = below();
    List<Expression> inlined =
        below == null ? null : KeyProjection.inline(below.processor(), own, shared);
    return inlined != null
        ? fuse(below, List.of(), inlined, Set.of(), shared)
        : fuse(filterBelow(), List.of(), own, Set.of(), shared);
  }

  /**
   * As {@link #results} over the one input, for the rows that pass the filter below and then these
   * conjuncts.
   */
  public FusedInput fusedResults(
      List<Expression> conjuncts, List<? extends NamedExpression> outputs) {
    Fusable filter = filterBelow();
    // Two filters would share their subexpressions, which Spark's do not.
    boolean fuses =
        filter != null && (conjuncts.isEmpty() || filter.processor().spec().conjuncts().isEmpty());
    return fuse(
        fuses ? filter : null, conjuncts, expressions(outputs), deferred(outputs), List.of());
  }

  /** What the processors that the rule has made save, in nanoseconds a row. */
  int gain() {
    return made.stream().mapToInt(BatchProcessor::gain).sum() - absorbedGain;
  }

  /** The operator's own expressions that have no kernel. */
  List<Fallback> fallbacks() {
    return made.stream()
        .flatMap(processor -> processor.fallbacks().stream())
        .filter(each -> !absorbed.contains(each))
        .toList();
  }

  private @Nullable Fusable below() {
    return input(0) instanceof KindlingExec own && own.operator() instanceof Fusable operator
        ? operator
        : null;
  }

  private @Nullable Fusable filterBelow() {
    Fusable below = below();
    return below != null && below.onlyFilters() ? below : null;
  }

  private FusedInput fuse(
      @Nullable Fusable taken,
      List<Expression> conjuncts,
      List<Expression> outputs,
      Set<Integer> deferred,
      List<Expression> alsoShared) {
    SparkPlan source = input(0);
    UnaryOperator<SparkPlan> asSpark = UnaryOperator.identity();
    List<Expression> all = conjuncts;
    if (taken != null) {
      BatchProcessor filter = taken.processor();
      source = source.children().head();
      asSpark = child -> taken.asSpark(List.of(child));
      all = conjuncts.isEmpty() ? filter.spec().conjuncts() : conjuncts;
      absorbedGain += filter.gain();
      absorbed.addAll(filter.fallbacks());
    }
    ProcessorSpec spec =
        new ProcessorSpec(
            List.copyOf(Scala.list(source.output())), all, outputs, deferred, alsoShared);
    return new FusedInput(
        source,
        processor(
            spec,
            conf,
            RequireMode.covers(node)
                ? BatchProcessor.Required.ALL
                : BatchProcessor.Required.CONJUNCTS),
        asSpark);
  }

  /**
   * Within a stage of generated code, Spark shares subexpressions only in a filter, a projection
   * and an aggregate's arguments, which are all fused. Elsewhere a guard before one still holds.
   */
  private BatchProcessor unfused(ProcessorSpec spec) {
    boolean generated =
        node instanceof CodegenSupport support
            && support.supportCodegen()
            && Catalyst.generatesStage(conf, node.schema());
    return processor(spec, generated ? unshared(spec) : conf, BatchProcessor.Required.NONE);
  }

  /** The settings under which no common subexpression that can raise is evaluated ahead. */
  private SQLConf unshared(ProcessorSpec spec) {
    if (Stream.concat(spec.conjuncts().stream(), spec.outputs().stream())
        .allMatch(Conjuncts::isHarmless)) {
      return conf;
    }
    SQLConf unshared = conf.clone();
    unshared.setConfString(SQLConf.SUBEXPRESSION_ELIMINATION_ENABLED().key(), "false");
    return unshared;
  }

  private BatchProcessor processor(
      ProcessorSpec spec, SQLConf settings, BatchProcessor.Required required) {
    made.add(new BatchProcessor(spec, settings, required));
    return made.getLast();
  }

  private static List<Expression> expressions(List<? extends NamedExpression> outputs) {
    return outputs.stream().map(Expression.class::cast).toList();
  }

  private Set<Integer> deferred(List<? extends NamedExpression> outputs) {
    Set<Integer> deferred = new HashSet<>();
    int index = 0;
    for (NamedExpression output : outputs) {
      if (output instanceof Alias
          && DeferredEvaluation.putsOff(node, output, position.eager(), conf)) {
        deferred.add(index);
      }
      index++;
    }
    return deferred;
  }
}
