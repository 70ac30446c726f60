package dev.kindling.functions;

import dev.kindling.spark.Scala;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.OneRowRelation;
import org.apache.spark.sql.catalyst.plans.logical.Project;

/** A query from the description of one of Spark's functions, with a column for a constant. */
record Example(String function, String sql) {
  private static final Pattern QUERY = Pattern.compile("(?ms)^\\s*> (SELECT .*?);\\s*$");

  private static final List<String> MORE = lines("src/test/resources/more-examples.txt");

  private static List<String> lines(String file) {
    try {
      return Files.readAllLines(Path.of(file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The functions' names, in order. */
  static List<String> functions() {
    return Scala.list(FunctionRegistry.builtin().listFunction()).stream()
        .map(FunctionIdentifier::funcName)
        .distinct()
        .sorted()
        .toList();
  }

  /** Those that Spark can analyse with the session's settings. */
  static List<Example> of(SparkSession session, String function) {
    String text =
        session
            .sessionState()
            .catalog()
            .lookupFunctionInfo(new FunctionIdentifier(function))
            .getExamples();
    Stream<String> own =
        MORE.stream()
            .filter(line -> line.startsWith(function + " "))
            .map(
                line ->
                    "SELECT" + line.substring(function.length()) + " FROM edge WHERE id = 5000");
    Stream<String> sparks =
        QUERY
            .matcher(text)
            .results()
            .flatMap(
                query ->
                    variants(session, query.group(1)).stream()
                        .filter(sql -> isValid(session, sql))
                        .limit(1));
    return Stream.concat(own, sparks).map(sql -> new Example(function, sql)).toList();
  }

  /** The query with each argument in turn as a column, and last as it is. */
  private static List<String> variants(SparkSession session, String sql) {
    List<String> variants = new ArrayList<>();
    try {
      if (session.sessionState().sqlParser().parsePlan(sql) instanceof Project project
          && project.child() instanceof OneRowRelation) {
        Expression call = ((Expression) project.projectList().head()).children().head();
        for (Expression argument : Scala.list(call.children())) {
          if (argument instanceof Literal literal && literal.value() == null) {
            continue;
          }
          int from = (Integer) argument.origin().startIndex().get();
          int to = (Integer) argument.origin().stopIndex().get() + 1;
          variants.add(
              "%sc%s FROM VALUES (%s, 0) AS t(c, unused)"
                  .formatted(sql.substring(0, from), sql.substring(to), sql.substring(from, to)));
        }
      }
    } catch (Exception _) {
      // The call has no arguments with a place in the text.
    }
    variants.add(sql);
    return variants;
  }

  private static boolean isValid(SparkSession session, String sql) {
    try {
      session.sql(sql);
      return true;
    } catch (Exception _) {
      return false;
    }
  }
}
