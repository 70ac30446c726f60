package dev.kindling.plan;

import dev.kindling.exec.KindlingProject;
import dev.kindling.kernels.shape.Term;
import dev.kindling.support.Scala;
import dev.kindling.translate.Translation;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.execution.FilterExec;

/** Moves a filter's conjuncts to kernels. Those that stay run afterwards, in Spark's filter. */
final class Filters {
  private static final String OUT_OF_TURN =
      "testing it ahead of a condition that stays with Spark could change which rows raise an error";
  static final String NOT_IN_TURN =
      "the filter can raise an error, and Spark evaluates it outside whole-stage code generation";

  private Filters() {}

  static Planned plan(FilterExec filter, Feed feed, Parent parent, Policy policy) {
    Draft draft = new Draft(feed, policy);
    List<Expression> conjuncts = Conjuncts.inOrder(filter);
    List<Feed.Gate> gates = new ArrayList<>();
    List<Decline> declines = new ArrayList<>();
    boolean harmlessSoFar = true;
    boolean raises = false;
    for (Expression conjunct : conjuncts) {
      boolean mayPass = harmlessSoFar;
      switch (draft.translate(conjunct)) {
        case Translation.Taken(Term term)
            when declines.isEmpty() || (mayPass && !term.raises()) -> {
          gates.add(new Feed.Gate(policy.unmarked(conjunct), term, true));
          raises |= term.raises();
        }
        case Translation.Taken _, Translation.Chosen _ -> {
          declines.add(new Decline(conjunct, OUT_OF_TURN));
          harmlessSoFar = false;
        }
        case Translation.Declined(String reason) -> {
          declines.add(new Decline(conjunct, reason));
          harmlessSoFar &= Conjuncts.isHarmless(conjunct);
        }
      }
    }
    if (gates.isEmpty()) {
      return new Planned(
          Decline.mark(filter, declines), Detours.filter(filter, feed, declines, policy));
    }
    if ((raises || !harmlessSoFar) && !Conjuncts.areTestedInTurn(filter, policy.conf())) {
      return Planned.declined(filter, Decline.all(List.of(filter.condition()), NOT_IN_TURN));
    }
    List<Expression> taken = gates.stream().map(Feed.Gate::expression).toList();
    if (raises && policy.conf().subexpressionEliminationFilterExecEnabled()) {
      addChecks(gates, conjuncts, draft, policy);
    }
    return finish(
        filter, feed.filtered(gates, Conjuncts.and(taken)), taken, declines, parent, policy);
  }

  private static Planned finish(
      FilterExec filter,
      Feed filtered,
      List<Expression> taken,
      List<Decline> declines,
      Parent parent,
      Policy policy) {
    Draft draft = new Draft(filtered, policy);
    // The taken null tests make some columns not nullable.
    FilterExec takenPart =
        declines.isEmpty() ? filter : new FilterExec(Conjuncts.and(taken), filter.child());
    KindlingProject operator = draft.project(Scala.list(takenPart.output()));
    Feed whole = declines.isEmpty() ? filtered : Detours.filter(filter, filtered, declines, policy);
    int gain = draft.gain(operator.kernel());
    if (!policy.repaysRows(gain, operator)
        && !(declines.isEmpty() && parent.gainsFromAnyKernel(operator, gain))) {
      List<Decline> all = new ArrayList<>(Decline.all(taken, Policy.TOO_CHEAP));
      all.addAll(declines);
      return new Planned(Decline.mark(filter, all), whole);
    }
    Links.copy(filter, operator);
    if (declines.isEmpty()) {
      return new Planned(operator, whole);
    }
    Expression rest = Conjuncts.and(declines.stream().map(Decline::expression).toList());
    return new Planned(
        Decline.mark(Links.copy(filter, new FilterExec(rest, operator)), declines), whole);
  }

  /** Spark computes a shared subexpression just before the first conjunct that holds it. */
  private static void addChecks(
      List<Feed.Gate> gates, List<Expression> conjuncts, Draft draft, Policy policy) {
    List<Expression> sharing = conjuncts.stream().filter(c -> !(c instanceof IsNotNull)).toList();
    for (Feed.Gate check : Shared.raising(sharing, draft, policy)) {
      for (int i = 0; i < gates.size(); i++) {
        Expression conjunct = gates.get(i).expression();
        if (!(conjunct instanceof IsNotNull)
            && conjunct.exists(check.expression()::semanticEquals)) {
          gates.add(i, check);
          break;
        }
      }
    }
  }
}
