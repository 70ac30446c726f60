package dev.kindling.expression;

import dev.kindling.bridge.ValueTypes;
import dev.kindling.expression.translate.Choice;
import dev.kindling.expression.translate.Translation;
import dev.kindling.expression.translate.Translator;
import dev.kindling.expression.vectorized.VectorCompiler;
import dev.kindling.expression.vectorized.VectorProgram;
import dev.kindling.kernels.Tier;
import dev.kindling.kernels.shape.BoundShape;
import dev.kindling.kernels.shape.Node;
import dev.kindling.kernels.shape.ShapeBuilder;
import dev.kindling.kernels.shape.Term;
import dev.kindling.spark.Catalyst;
import dev.kindling.spark.Settings;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;

/** Divides a processor's expressions between one kernel and the rest. */
final class ProcessorCompiler {
  /**
   * Something that the kernel does not compute.
   *
   * @param subject as the user's plan has it; null for a common subexpression
   * @param reason why the kernel does not; null if it is only the order of the conjuncts
   */
  private record Left(
      Expression expression, @Nullable Expression subject, @Nullable String reason) {}

  /** A conjunct on the kernel. One that does not filter is evaluated for its errors alone. */
  private record KernelConjunct(Expression expression, Term term, boolean filters) {}

  private final ProcessorSpec spec;
  private final SQLConf conf;
  private final BatchProcessor.Required required;
  private final Translator translator;
  private final ShapeBuilder shape = new ShapeBuilder();
  private final List<KernelConjunct> onKernel = new ArrayList<>();
  private final List<Expression> allConjuncts = new ArrayList<>();
  private final List<Left> restConjuncts = new ArrayList<>();
  private final List<Left> restOutputs = new ArrayList<>();
  private final List<Fallback> fallbacks = new ArrayList<>();
  private final ProcessorProgram program;
  private int kernelOutputs;
  private boolean outputsRaise;
  private int gain;

  ProcessorCompiler(
      ProcessorSpec spec, SQLConf conf, BatchProcessor.Required required, boolean isPart) {
    this.required = required;
    this.spec = spec;
    this.conf = conf;
    translator = new Translator(spec.input());
    addConjuncts();
    List<ProcessorProgram.Output> outputs = new ArrayList<>();
    List<Expression> computed = new ArrayList<>();
    Set<Integer> deferred = new HashSet<>();
    for (Expression marked : spec.outputs()) {
      Expression output = OnKernel.strip(marked instanceof Alias alias ? alias.child() : marked);
      if (output instanceof Attribute column) {
        outputs.add(new ProcessorProgram.Passed(translator.position(column)));
      } else if (output instanceof Literal literal) {
        outputs.add(new ProcessorProgram.Constant(literal));
      } else {
        if (spec.deferred().contains(outputs.size())) {
          deferred.add(computed.size());
        }
        computed.add(output);
        outputs.add(addOutput(output, marked));
      }
    }
    List<Expression> hoisted = addCommonSubexpressions(computed, !deferred.isEmpty());
    boolean hasKernel =
        (!onKernel.isEmpty() || kernelOutputs > 0) && (!isPart || restOutputs.isEmpty());
    Kernel kernel = hasKernel ? kernel() : null;
    VectorProgram rest = null;
    if (!restConjuncts.isEmpty() || !restOutputs.isEmpty()) {
      rest = isPart ? leaveToGeneratedCode() : rest(computed, hoisted, hasKernel);
    }
    program =
        new ProcessorProgram(
            outputs, kernel, rest, rowProgram(allConjuncts, computed, deferred, hoisted));
  }

  ProcessorProgram program() {
    return program;
  }

  List<Fallback> fallbacks() {
    return fallbacks;
  }

  int gain() {
    return gain;
  }

  /** Null if Spark's generated code is to compute all of it, with no kernel before it. */
  private @Nullable VectorProgram rest(
      List<Expression> computed, List<Expression> hoisted, boolean hasKernel) {
    VectorCompiler rest =
        new VectorCompiler(
            spec.input(),
            part -> new BatchProcessor(part, conf, BatchProcessor.Required.NONE, true));
    for (Left each : restConjuncts) {
      if (each.subject == null) {
        rest.addCommon(each.expression);
      } else {
        report(each, rest.addConjunct(each.expression), required != BatchProcessor.Required.NONE);
      }
    }
    Stream.concat(hoisted.stream(), CommonSubexpressions.all(computed, conf).stream())
        .filter(common -> termOf(translator.translate(common)) == null)
        .sorted(Comparator.comparingInt(Catalyst::size))
        .forEach(rest::addCommon);
    for (Left each : restOutputs) {
      List<String> reasons = rest.addOutput(each.expression);
      if (!Catalyst.isColumnOrConstant(each.expression)) {
        report(each, reasons, required == BatchProcessor.Required.ALL);
      }
    }
    gain += rest.gain();
    return !hasKernel && (rest.isAllGenerated() || Settings.pinnedTier(conf) == Tier.SPARK)
        ? null
        : rest.program();
  }

  private @Nullable VectorProgram leaveToGeneratedCode() {
    for (Left each : restOutputs) {
      fallbacks.add(new Fallback(each.subject, Objects.requireNonNull(each.reason), false));
    }
    gain = -CostModel.toRows(spec.input().size()) - CostModel.toColumns(restOutputs.size());
    return null;
  }

  private void report(Left left, List<String> reasons, boolean isRequired) {
    reasons.forEach(reason -> fallbacks.add(new Fallback(left.subject, reason, isRequired)));
  }

  private @Nullable RowProgram rowProgram(
      List<Expression> conjuncts,
      List<Expression> outputs,
      Set<Integer> deferred,
      List<Expression> hoisted) {
    return conjuncts.isEmpty() && outputs.isEmpty()
        ? null
        : RowProgram.of(
            spec.input(),
            CommonSubexpressions.hiddenIfOff(conjuncts, conf),
            CommonSubexpressions.hiddenIfOff(outputs, conf),
            deferred,
            hoisted);
  }

  /**
   * The kernel runs first, so it takes a conjunct only if no earlier one that it lacks can raise.
   */
  private void addConjuncts() {
    List<Expression> conjuncts = spec.conjuncts().stream().map(OnKernel::strip).toList();
    List<Expression> sharing =
        conf.subexpressionEliminationFilterExecEnabled()
            ? conjuncts.stream().filter(each -> !(each instanceof IsNotNull)).toList()
            : List.of();
    List<Expression> hoisted = new ArrayList<>(CommonSubexpressions.all(sharing, conf));
    boolean maySkip = CommonSubexpressions.maySkip(sharing);
    for (int i = 0; i < conjuncts.size(); i++) {
      Expression conjunct = conjuncts.get(i);
      // Spark computes a common subexpression just before the first conjunct that holds it.
      for (Expression common : List.copyOf(hoisted)) {
        if (!(conjunct instanceof IsNotNull) && conjunct.exists(common::semanticEquals)) {
          hoisted.remove(common);
          addCommon(common, maySkip);
        }
      }
      allConjuncts.add(conjunct);
      switch (translator.translate(conjunct)) {
        case Translation.Taken(Term term) when restIsHarmless() -> {
          onKernel.add(new KernelConjunct(conjunct, term, true));
          shape.keep(term);
          gain += CostModel.savedBeyondLanes(conjunct);
        }
        case Translation.Taken _, Translation.Chosen _, Translation.Wide _ ->
            restConjuncts.add(new Left(conjunct, spec.conjuncts().get(i), null));
        case Translation.Declined(String reason) ->
            restConjuncts.add(new Left(conjunct, spec.conjuncts().get(i), reason));
      }
    }
  }

  private boolean restIsHarmless() {
    return restConjuncts.stream().allMatch(each -> Conjuncts.isHarmless(each.expression));
  }

  /** If a row may skip it, it is evaluated for that row too, for its errors. */
  private void addCommon(Expression common, boolean maySkip) {
    Term term = termOf(translator.translate(common));
    if (term != null && !(maySkip && term.raises())) {
      return;
    }
    if (maySkip) {
      allConjuncts.add(new Or(new IsNull(common), Literal.TrueLiteral()));
    }
    if (term != null && restIsHarmless()) {
      onKernel.add(new KernelConjunct(common, term, false));
      shape.check(term);
    } else {
      restConjuncts.add(new Left(common, null, null));
    }
  }

  private ProcessorProgram.Output addOutput(Expression output, Expression marked) {
    return switch (translator.translate(output)) {
      case Translation.Taken(Term term) -> {
        gain += CostModel.savedBeyondLanes(output);
        yield new ProcessorProgram.Computed(addToKernel(term), ValueTypes.of(output.dataType()));
      }
      case Translation.Chosen(Choice choice, Term term) -> {
        gain += CostModel.savedBeyondLanes(output);
        yield new ProcessorProgram.Chosen(addToKernel(term), choice.leaves());
      }
      case Translation.Wide(Term term, int source) -> {
        gain += CostModel.savedBeyondLanes(output);
        var _ = addToKernel(term);
        yield new ProcessorProgram.Wide(source);
      }
      case Translation.Declined(String reason) -> {
        restOutputs.add(
            new Left(output, marked instanceof Alias alias ? alias.child() : marked, reason));
        yield new ProcessorProgram.Rest(restOutputs.size() - 1);
      }
    };
  }

  private int addToKernel(Term term) {
    shape.output(term);
    outputsRaise |= term.raises();
    return kernelOutputs++;
  }

  /**
   * Makes the kernel flag the rows for which a common subexpression fails, and returns them all.
   */
  private List<Expression> addCommonSubexpressions(List<Expression> computed, boolean anyDeferred) {
    if (!outputsRaise && restOutputs.isEmpty()) {
      return List.of();
    }
    List<Expression> roots = new ArrayList<>(computed);
    spec.alsoShared().forEach(root -> roots.add(OnKernel.strip(root)));
    List<Expression> hoisted =
        (anyDeferred
                ? CommonSubexpressions.all(roots, conf)
                : CommonSubexpressions.hoisted(roots, conf))
            .stream().filter(translator::readsOnlyInput).toList();
    for (Expression common : hoisted) {
      Term term = termOf(translator.translate(common));
      if (term != null && term.raises()) {
        addToKernel(term);
      }
    }
    return hoisted;
  }

  private static @Nullable Term termOf(Translation translation) {
    return switch (translation) {
      case Translation.Taken(Term term) -> term;
      case Translation.Chosen(Choice _, Term term) -> term;
      case Translation.Wide(Term term, int _) -> term;
      case Translation.Declined _ -> null;
    };
  }

  private Kernel kernel() {
    BoundShape bound = shape.build();
    for (Node node : bound.shape().nodes()) {
      gain += node instanceof Node.Apply apply ? apply.function().cost() : 0;
    }
    return new Kernel(
        bound,
        spec.input().size(),
        translator.derivedColumns(),
        prefilter(bound),
        Settings.pinnedTier(conf));
  }

  private Kernel.Prefilter prefilter(BoundShape bound) {
    if (!readsDerived(bound)) {
      return new Kernel.Prefilter(null, Map.of());
    }
    ShapeBuilder numbers = new ShapeBuilder();
    Map<Integer, Boolean> tests = new HashMap<>();
    for (KernelConjunct conjunct : onKernel) {
      if (conjunct.term().raises()) {
        break;
      }
      Expression test =
          conjunct.expression() instanceof Not not ? not.child() : conjunct.expression();
      if (!readsDerived(new ShapeBuilder().keep(conjunct.term()).build())) {
        if (!(test instanceof IsNotNull)) {
          numbers.keep(conjunct.term());
        }
      } else if (translator.translate(test) instanceof Translation.Taken(Term.Column derived)) {
        tests.put(derived.source(), !(conjunct.expression() instanceof Not));
      }
    }
    BoundShape built = numbers.build();
    return new Kernel.Prefilter(built.shape().gates().isEmpty() ? null : built, tests);
  }

  private boolean readsDerived(BoundShape bound) {
    return bound.sources().stream().anyMatch(source -> source >= spec.input().size());
  }
}
