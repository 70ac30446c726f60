package dev.kindling.plan;

import dev.kindling.exec.KindlingProject;
import dev.kindling.kernels.shape.Term;
import dev.kindling.support.Scala;
import dev.kindling.translate.Translation;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.ToPrettyString;
import org.apache.spark.sql.execution.ProjectExec;
import org.jspecify.annotations.Nullable;

/** Moves a projection's entries to kernels. Those that stay run above them, in Spark's operator. */
final class Projections {
  private static final String DEFERRED =
      "it can raise an error, and Spark puts it off until an operator above has dropped rows";

  private Projections() {}

  /** The entries that compute something. */
  static List<Expression> computing(ProjectExec project) {
    List<Expression> computing = new ArrayList<>();
    for (NamedExpression entry : Scala.list(project.projectList())) {
      if (entry instanceof Alias alias && !isFree(alias.child())) {
        computing.add(alias.child());
      }
    }
    return computing;
  }

  /** Whether it is a column or a constant, perhaps as {@code show()} displays it. */
  static boolean isFree(Expression expression) {
    return expression instanceof Attribute
        || expression instanceof Literal
        || (expression instanceof ToPrettyString shown && isFree(shown.child()));
  }

  static Planned plan(ProjectExec project, Feed feed, Parent parent, Policy policy) {
    Predicate<Attribute> eager = parent.eager();
    Draft draft = new Draft(feed, policy);
    List<NamedExpression> entries = Scala.list(project.projectList());
    List<NamedExpression> taken = new ArrayList<>();
    List<NamedExpression> above = new ArrayList<>();
    List<Expression> left = new ArrayList<>();
    List<Decline> declines = new ArrayList<>();
    for (NamedExpression entry : entries) {
      String reason = entry instanceof Alias alias ? offer(alias, draft, eager) : null;
      if (reason == null) {
        taken.add(entry);
        above.add(entry.toAttribute());
      } else {
        Expression expression = ((Alias) entry).child();
        above.add(entry);
        left.add(expression);
        if (!isFree(expression)) {
          declines.add(new Decline(expression, reason));
        }
      }
    }
    boolean onlyPrunes = entries.stream().allMatch(Attribute.class::isInstance);
    if (onlyPrunes && draft.isEmpty()) {
      return new Planned(project, feed);
    }
    List<Expression> computing = computing(project);
    draft.addShared(computing);
    if (!declines.isEmpty()) {
      draft.setWhole(
          entries.stream()
              .filter(entry -> entry instanceof Alias && eager.test(entry.toAttribute()))
              .map(entry -> ((Alias) entry).child())
              .toList());
    }
    KindlingProject operator = draft.project(withColumnsOf(left, taken));
    int gain = draft.gain(operator.kernel());
    Feed whole = onlyPrunes ? feed : Feed.of(Links.copy(project, operator), gain);
    if (!left.isEmpty()) {
      boolean allEager =
          above.stream()
              .allMatch(entry -> !(entry instanceof Alias) || eager.test(entry.toAttribute()));
      whole =
          allEager
              ? Detours.project(
                  above,
                  draft.isEmpty() && taken.stream().allMatch(Attribute.class::isInstance)
                      ? feed
                      : whole,
                  List.copyOf(declines))
              : null;
    }
    boolean gains =
        policy.repaysRows(gain, operator)
            || (left.isEmpty() && parent.gainsFromAnyKernel(operator, gain));
    if (draft.isEmpty() || !gains) {
      computing.removeAll(left);
      declines.addAll(Decline.all(computing, Policy.TOO_CHEAP));
      return new Planned(onlyPrunes ? project : Decline.mark(project, declines), whole);
    }
    Links.copy(project, operator);
    return left.isEmpty()
        ? new Planned(operator, whole)
        : new Planned(
            Decline.mark(
                Links.copy(project, new ProjectExec(Scala.seq(above), operator)), declines),
            whole);
  }

  /** The entries, and after them the other columns that the expressions read. */
  static List<NamedExpression> withColumnsOf(
      List<? extends Expression> expressions, List<NamedExpression> entries) {
    Set<ExprId> present = new HashSet<>();
    entries.forEach(entry -> present.add(entry.exprId()));
    List<NamedExpression> all = new ArrayList<>(entries);
    for (Expression expression : expressions) {
      for (Attribute column : Scala.list(expression.references().toSeq())) {
        if (present.add(column.exprId())) {
          all.add(column);
        }
      }
    }
    return all;
  }

  /** Adds the entry to the draft, or gives the reason not to. */
  private static @Nullable String offer(Alias alias, Draft draft, Predicate<Attribute> eager) {
    if (alias.child() instanceof Attribute column) {
      draft.rename(alias, column);
      return null;
    }
    return switch (draft.translate(alias.child())) {
      case Translation.Declined(String reason) -> reason;
      case Translation.Taken(Term term) when term.raises() && !eager.test(alias.toAttribute()) ->
          DEFERRED;
      case Translation.Taken(Term term) -> {
        draft.add(alias, term);
        yield null;
      }
      case Translation.Chosen string
          when string.term().raises() && !eager.test(alias.toAttribute()) ->
          DEFERRED;
      case Translation.Chosen string -> {
        draft.add(alias, string);
        yield null;
      }
    };
  }
}
