package dev.kindling.expression;

import dev.kindling.bridge.ValueTypes;
import dev.kindling.expression.translate.Choice;
import dev.kindling.expression.translate.Translation;
import dev.kindling.expression.translate.Translator;
import dev.kindling.kernels.shape.BoundShape;
import dev.kindling.kernels.shape.Node;
import dev.kindling.kernels.shape.ShapeBuilder;
import dev.kindling.kernels.shape.Term;
import dev.kindling.spark.Catalyst;
import dev.kindling.spark.Settings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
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

/** Divides a processor's expressions between one kernel and Spark's code. */
final class ProcessorCompiler {
  private static final String OUT_OF_TURN =
      "testing it ahead of a condition that has no kernel could change which rows raise an error";

  /** A conjunct on the kernel. One that does not filter is evaluated for its errors alone. */
  private record KernelConjunct(Expression expression, Term term, boolean filters) {}

  private final ProcessorSpec spec;
  private final SQLConf conf;
  private final BatchProcessor.Required required;
  private final Translator translator;
  private final ShapeBuilder shape = new ShapeBuilder();
  private final List<KernelConjunct> onKernel = new ArrayList<>();
  private final List<Expression> allConjuncts = new ArrayList<>();
  private final List<Expression> restConjuncts = new ArrayList<>();
  private final List<Expression> restOutputs = new ArrayList<>();
  private final List<Fallback> fallbacks = new ArrayList<>();
  private final ProcessorProgram program;
  private int kernelOutputs;
  private boolean outputsRaise;
  private int gain;

  ProcessorCompiler(ProcessorSpec spec, SQLConf conf, BatchProcessor.Required required) {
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
    Kernel kernel = onKernel.isEmpty() && kernelOutputs == 0 ? null : kernel();
    RowProgram rest = rowProgram(restConjuncts, restOutputs, Set.of(), List.of());
    if (rest != null) {
      gain -=
          CostModel.toRows(rest.tested().positions().size() + rest.projected().positions().size())
              + CostModel.toColumns(restOutputs.size());
    }
    program =
        new ProcessorProgram(
            outputs,
            kernel,
            kernel == null ? null : rest,
            rowProgram(allConjuncts, computed, deferred, hoisted));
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
    List<Expression> hoisted = new ArrayList<>();
    if (!conjuncts.isEmpty() && conf.subexpressionEliminationFilterExecEnabled()) {
      hoisted.addAll(
          CommonSubexpressions.hoisted(
              conjuncts.stream().filter(each -> !(each instanceof IsNotNull)).toList(), conf));
    }
    for (int i = 0; i < conjuncts.size(); i++) {
      Expression conjunct = conjuncts.get(i);
      // Spark computes a common subexpression just before the first conjunct that holds it.
      for (Expression common : List.copyOf(hoisted)) {
        if (!(conjunct instanceof IsNotNull) && conjunct.exists(common::semanticEquals)) {
          hoisted.remove(common);
          addCheck(common);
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
            leave(conjunct, spec.conjuncts().get(i), OUT_OF_TURN);
        case Translation.Declined(String reason) ->
            leave(conjunct, spec.conjuncts().get(i), reason);
      }
    }
  }

  private boolean restIsHarmless() {
    return restConjuncts.stream().allMatch(Conjuncts::isHarmless);
  }

  private void leave(Expression conjunct, Expression marked, String reason) {
    restConjuncts.add(conjunct);
    fallbacks.add(new Fallback(marked, reason, required != BatchProcessor.Required.NONE));
  }

  private void addCheck(Expression common) {
    Expression alwaysTrue = new Or(new IsNull(common), Literal.TrueLiteral());
    Term term = termOf(translator.translate(common));
    if (term != null && !term.raises()) {
      return;
    }
    allConjuncts.add(alwaysTrue);
    if (term != null && restIsHarmless()) {
      onKernel.add(new KernelConjunct(common, term, false));
      shape.check(term);
    } else {
      restConjuncts.add(alwaysTrue);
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
        if (!Catalyst.isColumnOrConstant(output)) {
          fallbacks.add(
              new Fallback(
                  marked instanceof Alias alias ? alias.child() : marked,
                  reason,
                  required == BatchProcessor.Required.ALL));
        }
        restOutputs.add(output);
        yield new ProcessorProgram.BySpark(restOutputs.size() - 1);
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
