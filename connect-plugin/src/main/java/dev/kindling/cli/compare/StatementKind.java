package dev.kindling.cli.compare;

import java.util.Map;
import org.apache.spark.sql.catalyst.analysis.UnresolvedIdentifier;
import org.apache.spark.sql.catalyst.parser.SqlBaseParser;
import org.apache.spark.sql.catalyst.parser.SqlBaseParser.CacheTableContext;
import org.apache.spark.sql.catalyst.parser.SqlBaseParser.CreateFunctionContext;
import org.apache.spark.sql.catalyst.parser.SqlBaseParser.CreateTempViewUsingContext;
import org.apache.spark.sql.catalyst.parser.SqlBaseParser.CreateUserDefinedFunctionContext;
import org.apache.spark.sql.catalyst.parser.SqlBaseParser.CreateVariableContext;
import org.apache.spark.sql.catalyst.parser.SqlBaseParser.CreateViewContext;
import org.apache.spark.sql.catalyst.parser.SqlBaseParser.DropFunctionContext;
import org.apache.spark.sql.catalyst.parser.SqlBaseParser.DropVariableContext;
import org.apache.spark.sql.catalyst.parser.SqlBaseParser.DropViewContext;
import org.apache.spark.sql.catalyst.parser.SqlBaseParser.SetCatalogContext;
import org.apache.spark.sql.catalyst.parser.SqlBaseParser.SingleStatementContext;
import org.apache.spark.sql.catalyst.parser.SqlBaseParser.StatementDefaultContext;
import org.apache.spark.sql.catalyst.parser.SqlBaseParser.UncacheTableContext;
import org.apache.spark.sql.catalyst.parser.SqlBaseParser.UseContext;
import org.apache.spark.sql.catalyst.parser.SqlBaseParser.UseNamespaceContext;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.SparkSqlParser;
import org.apache.spark.sql.internal.SQLConf;

/**
 * What a statement does, by the rule of Spark's grammar that it matches. Whatever is not known to
 * be harmless is {@link Other}.
 */
sealed interface StatementKind {
  /** It only reads, and may run any number of times. */
  record Query(LogicalPlan parsed) implements StatementKind {}

  /** It prepares the session for the queries after it, and stores nothing. */
  record SessionChange() implements StatementKind {}

  /** It is a change of the session if the view is a temporary one. */
  record DropView(String view) implements StatementKind {}

  /** It writes, or may: DML, DDL, a script, {@code EXECUTE IMMEDIATE}, {@code CALL}. */
  record Other() implements StatementKind {}

  /**
   * Throws Spark's error if it does not parse.
   *
   * @param settings the session's, which hold its dialect and the values of {@code ${variables}}
   */
  static StatementKind of(String sql, Map<String, String> settings) {
    SQLConf conf = new SQLConf();
    conf.settings().putAll(settings);
    return SQLConf.withExistingConf(conf, () -> of(sql, new SparkSqlParser()));
  }

  private static StatementKind of(String sql, SparkSqlParser parser) {
    SingleStatementContext single =
        parser.parse(sql, SqlBaseParser::compoundOrSingleStatement).singleStatement();
    if (single == null) {
      return new Other();
    }
    return switch (single.statement()) {
      case null -> new SessionChange(); // SET and RESET have a rule of their own.
      case StatementDefaultContext _ -> new Query(parser.parsePlan(sql));
      case UseContext _, UseNamespaceContext _, SetCatalogContext _ -> new SessionChange();
      case CreateVariableContext _, DropVariableContext _ -> new SessionChange();
      case CacheTableContext _, UncacheTableContext _ -> new SessionChange();
      case CreateViewContext view when view.TEMPORARY() != null && view.GLOBAL() == null ->
          new SessionChange();
      case CreateTempViewUsingContext view when view.GLOBAL() == null -> new SessionChange();
      case CreateFunctionContext function when function.TEMPORARY() != null -> new SessionChange();
      case CreateUserDefinedFunctionContext function when function.TEMPORARY() != null ->
          new SessionChange();
      case DropFunctionContext function when function.TEMPORARY() != null -> new SessionChange();
      case DropViewContext _
          when parser.parsePlan(sql).children().head() instanceof UnresolvedIdentifier view
              && view.nameParts().size() == 1 ->
          new DropView(view.nameParts().head());
      default -> new Other();
    };
  }
}
