package dev.kindling.spark;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry$;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.CodegenObjectFactoryMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.ToPrettyString;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.Complete$;
import org.apache.spark.sql.catalyst.expressions.aggregate.Partial$;
import org.apache.spark.sql.catalyst.expressions.objects.Invoke;
import org.apache.spark.sql.catalyst.expressions.objects.StaticInvoke;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.WholeStageCodegenExec;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StructType;
import scala.Option;

/** What several rules need to know of Spark's expressions and of its code generation. */
public final class Catalyst {
  private static final String EXPRESSIONS = Expression.class.getPackageName();

  /** The functions whose evaluators are named otherwise. */
  private static final Map<String, String> EVALUATORS =
      Map.of(
          "StructsToJson",
          "to_json",
          "JsonToStructs",
          "from_json",
          "CsvToStructs",
          "from_csv",
          "XmlToStructs",
          "from_xml");

  private Catalyst() {}

  /** Whether the node's class is one of Catalyst's own, and not a user's or a library's. */
  public static boolean owns(Expression node) {
    return owns(node.getClass());
  }

  /** Whether it needs none of the state that Spark's operator sets up: a seed, or a subquery. */
  public static boolean needsNoSetUp(Expression expression) {
    return expression.deterministic() && !expression.containsPattern(TreePattern.PLAN_EXPRESSION());
  }

  /** Whether it merges buffers, and so names its arguments but never evaluates them. */
  public static boolean onlyMerges(AggregateExpression call) {
    return !(call.mode() instanceof Partial$ || call.mode() instanceof Complete$);
  }

  /** Whether whole-stage code generation is on, and takes rows as wide as each of these. */
  public static boolean generatesStage(SQLConf conf, StructType... rows) {
    return conf.wholeStageEnabled()
        && !conf.codegenFactoryMode().equals(CodegenObjectFactoryMode.NO_CODEGEN())
        && Arrays.stream(rows).noneMatch(row -> WholeStageCodegenExec.isTooManyFields(conf, row));
  }

  /**
   * A plan over other children. Catalyst's own methods would drop a child that equals the old one,
   * as Kindling's scans and shuffles do.
   */
  @SuppressWarnings("ReferenceEquality")
  public static SparkPlan withChildren(SparkPlan plan, List<SparkPlan> children) {
    var next = Scala.seq(children);
    if (next.corresponds(plan.children(), (child, old) -> child == old)) {
      return plan;
    }
    SparkPlan rewritten = plan.withNewChildrenInternal(next.toIndexedSeq());
    rewritten.copyTagsFrom(plan);
    return rewritten;
  }

  /** The number of its nodes. */
  public static int size(Expression root) {
    return 1 + Scala.list(root.children()).stream().mapToInt(Catalyst::size).sum();
  }

  /** A new column. Java cannot use the default arguments of Scala's constructor. */
  public static Alias alias(Expression value, String name) {
    return new Alias(
        value,
        name,
        NamedExpression.newExprId(),
        Scala.seq(List.of()),
        Option.empty(),
        Scala.seq(List.of()));
  }

  /** Whether it is a column or a constant, perhaps as {@code show()} displays it. */
  public static boolean isColumnOrConstant(Expression expression) {
    return expression instanceof Attribute
        || expression instanceof Literal
        || (expression instanceof ToPrettyString shown && isColumnOrConstant(shown.child()));
  }

  /** The name by which a user knows a function. Spark plans many as a call of some Java method. */
  public static String sqlName(Expression expression) {
    String alias = Scala.orNull(expression.getTagValue(FunctionRegistry$.MODULE$.FUNC_ALIAS()));
    if (alias != null) {
      return alias;
    }
    return switch (expression) {
      case StaticInvoke call -> snakeCase(call.functionName());
      case Invoke call
          when call.targetObject() instanceof Literal target && target.value() != null -> {
        String evaluator = target.value().getClass().getSimpleName().replace("Evaluator", "");
        yield EVALUATORS.getOrDefault(
            evaluator,
            owns(target.value().getClass()) ? snakeCase(evaluator) : "a Scala or Java function");
      }
      default -> expression.prettyName().toLowerCase(Locale.ROOT);
    };
  }

  private static boolean owns(Class<?> type) {
    return type.getName().startsWith(EXPRESSIONS);
  }

  private static String snakeCase(String name) {
    return name.replaceAll("(?<=[a-z0-9])(?=[A-Z])", "_").toLowerCase(Locale.ROOT);
  }
}
