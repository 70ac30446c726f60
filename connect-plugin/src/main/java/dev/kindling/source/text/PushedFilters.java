package dev.kindling.source.text;

import dev.kindling.spark.Scala;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.StructFilters;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.InSet;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.StructType;
import scala.Option;
import scala.collection.immutable.Seq;

/**
 * Applies a scan's filters as Spark's parsers do: each as soon as its columns have been parsed.
 *
 * <p>The operator above tests them again, but it is not left to that. The rest of a rejected record
 * must raise no error, other conjuncts must not see the row, and parsing it would be wasted. The
 * filters are interpreted, so that no class is compiled for their literals.
 */
final class PushedFilters {
  /** From here on a hash set is faster than comparing in turn. */
  private static final int LONG_LIST = 10;

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Test(Expression condition, int[] columns) {}

  private final boolean[] rejectsNull;
  private final Test[][] tests;

  /** For each column, the number of the latest record in which it was parsed. */
  private final long[] parsedIn;

  private long record;

  /**
   * @param required the columns of a row
   * @param parsed the same without the column for corrupt records
   */
  PushedFilters(Seq<Filter> filters, StructType required, StructType parsed) {
    rejectsNull = new boolean[required.size()];
    parsedIn = new long[required.size()];
    List<Test> all = new ArrayList<>();
    for (Filter filter :
        StructFilters.pushedFilters(Scala.list(filters).toArray(Filter[]::new), parsed)) {
      Expression condition =
          Scala.orNull(StructFilters.filterToExpression(filter, name -> bind(name, required)));
      if (condition instanceof IsNotNull test && test.child() instanceof BoundReference column) {
        rejectsNull[column.ordinal()] = true;
      } else if (condition != null) {
        all.add(
            new Test(
                condition.transform(Scala.rule(PushedFilters::hashed)),
                Arrays.stream(filter.references()).mapToInt(required::fieldIndex).toArray()));
      }
    }
    tests = new Test[required.size()][];
    Arrays.setAll(
        tests, column -> all.stream().filter(test -> reads(test, column)).toArray(Test[]::new));
  }

  void startRecord() {
    record++;
  }

  /** Whether the record fails a filter, now that this column of it is in the buffer. */
  boolean rejects(int column, boolean isNull, UnsafeBuffer buffer) {
    return (isNull && rejectsNull[column]) || (tests[column].length > 0 && fails(column, buffer));
  }

  private boolean fails(int column, UnsafeBuffer buffer) {
    parsedIn[column] = record;
    for (Test test : tests[column]) {
      if (isReady(test) && !Boolean.TRUE.equals(test.condition().eval(buffer.record()))) {
        return true;
      }
    }
    return false;
  }

  private boolean isReady(Test test) {
    for (int column : test.columns()) {
      if (parsedIn[column] != record) {
        return false;
      }
    }
    return true;
  }

  /** A constant filter is tested at whichever column comes first. */
  private static boolean reads(Test test, int column) {
    return test.columns().length == 0 || Arrays.stream(test.columns()).anyMatch(i -> i == column);
  }

  private static Option<BoundReference> bind(String name, StructType schema) {
    int column = schema.fieldIndex(name);
    return Option.apply(new BoundReference(column, schema.fields()[column].dataType(), true));
  }

  private static Expression hashed(Expression e) {
    return e instanceof In in && in.list().size() > LONG_LIST
        ? new InSet(
            in.value(), ((Seq<?>) in.list().map(literal -> literal.eval(null))).<Object>toSet())
        : e;
  }
}
