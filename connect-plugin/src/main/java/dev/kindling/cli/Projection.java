package dev.kindling.cli;

import dev.kindling.spark.Scala;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.catalyst.QueryPlanningTracker;
import org.apache.spark.sql.catalyst.analysis.Analyzer;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry;
import org.apache.spark.sql.catalyst.analysis.RelationCache$;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAlias;
import org.apache.spark.sql.catalyst.catalog.InMemoryCatalog;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.optimizer.ConvertToLocalRelation;
import org.apache.spark.sql.catalyst.optimizer.Optimizer;
import org.apache.spark.sql.catalyst.optimizer.PropagateEmptyRelation;
import org.apache.spark.sql.catalyst.parser.CatalystSqlParser;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation$;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.connector.catalog.DefaultCatalogManager;
import org.apache.spark.sql.execution.datasources.v2.V2SessionCatalog;
import org.apache.spark.sql.internal.SQLConf;
import scala.Option;

/**
 * A select list as the planner would see it in a query. Catalyst's parser, analyser and optimiser
 * do the work, without the seconds that a SparkContext takes to start.
 *
 * @param outputs one resolved and optimised expression for each text given
 */
public record Projection(List<Attribute> columns, List<Expression> outputs) {
  /** Throws an {@link IllegalArgumentException} that names the text at fault. */
  public static Projection of(String schema, List<String> expressions) {
    return of(schema, expressions, new SQLConf());
  }

  /** With these settings, which it changes. */
  public static Projection of(String schema, List<String> expressions, SQLConf conf) {
    // The table has no rows, and these rules would answer the query on that ground.
    conf.setConfString(
        "spark.sql.optimizer.excludedRules",
        ConvertToLocalRelation.ruleName() + "," + PropagateEmptyRelation.ruleName());
    conf.setConfString("spark.sql.timeType.enabled", "true");
    return SQLConf.withExistingConf(conf, () -> plan(schema, expressions));
  }

  private static Projection plan(String schema, List<String> expressions) {
    CatalystSqlParser parser = new CatalystSqlParser();
    LocalRelation table =
        blaming(
            "schema", schema, () -> LocalRelation$.MODULE$.apply(parser.parseTableSchema(schema)));
    Analyzer analyzer = analyzer();
    Optimizer optimizer =
        new Optimizer(analyzer.catalogManager()) {
          // Or its notes would be logged as Kindling's, which are shown by default.
          @Override
          public String logName() {
            return Optimizer.class.getName();
          }
        };
    List<Expression> outputs = new ArrayList<>();
    for (String text : expressions) {
      outputs.add(
          blaming(
              "expression",
              text,
              () -> {
                LogicalPlan query =
                    new Project(Scala.seq(List.of(named(parser.parseExpression(text)))), table);
                return output(
                    optimizer.execute(
                        analyzer.executeAndCheck(query, new QueryPlanningTracker(Option.empty()))));
              }));
    }
    return new Projection(Scala.list(table.output()), outputs);
  }

  /** Knows the built-in functions, and no table. */
  private static Analyzer analyzer() {
    SessionCatalog catalog =
        new SessionCatalog(
            new InMemoryCatalog(new SparkConf(), new Configuration(false)),
            FunctionRegistry.builtin());
    return new Analyzer(
        new DefaultCatalogManager(new V2SessionCatalog(catalog), catalog),
        RelationCache$.MODULE$.empty(),
        Option.empty());
  }

  private static NamedExpression named(Expression parsed) {
    return parsed instanceof NamedExpression named
        ? named
        : new UnresolvedAlias(parsed, Option.empty());
  }

  private static Expression output(LogicalPlan query) {
    if (query.output().size() != 1) {
      throw new IllegalArgumentException("it gives several columns; name each one");
    }
    return inline(query.output().head(), query);
  }

  /** In terms of the table's columns: Spark may stack projections, as it does for nullif. */
  private static Expression inline(Expression expression, LogicalPlan plan) {
    if (plan instanceof LocalRelation) {
      return expression;
    }
    if (!(plan instanceof Project project)) {
      throw new IllegalArgumentException(
          "it is not computed row by row; for an aggregate or a window, give its argument");
    }
    Map<ExprId, Expression> definitions = new HashMap<>();
    for (NamedExpression column : Scala.list(project.projectList())) {
      if (column instanceof Alias alias) {
        definitions.put(alias.exprId(), alias.child());
      }
    }
    Expression inlined =
        expression.transformUp(
            Scala.rule(
                e -> e instanceof Attribute a ? definitions.getOrDefault(a.exprId(), e) : e));
    return inline(inlined, project.child());
  }

  private static <T> T blaming(String kind, String text, Supplier<T> step) {
    try {
      return step.get();
    } catch (Exception | StackOverflowError e) { // Scala throws checked exceptions undeclared.
      String cause =
          e instanceof StackOverflowError ? "it is nested too deeply" : Errors.describe(e);
      throw new IllegalArgumentException("bad %s '%s': %s".formatted(kind, brief(text), cause), e);
    }
  }

  private static String brief(String text) {
    String line = text.replaceAll("\\s+", " ");
    return line.length() <= 80 ? line : line.substring(0, 77) + "...";
  }
}
