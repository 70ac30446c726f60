package dev.kindling.expression.scalar;

import dev.kindling.kernels.text.JsonScanner;
import dev.kindling.kernels.text.Parse;
import dev.kindling.kernels.vector.VectorBuilder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetJsonObject;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * {@code get_json_object} with a path of names and indexes, in strict JSON. It takes a result that
 * is a string, an integer, a boolean or absent: Spark writes any other anew.
 */
@SuppressWarnings("BadInstanceof") // A pattern names a result that is not null.
final class JsonPaths {
  private static final Pattern STEP =
      Pattern.compile("\\G(?:\\.([\\w-]++)|\\['([\\w. -]*+)'\\]|\\[(\\d{1,9})\\])");

  /** In place of a value's index: there is none. */
  private static final int ABSENT = -2;

  /** A member's name, or else an element's index. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Step(byte @Nullable [] name, int index) {}

  private JsonPaths() {}

  static @Nullable FastPath of(Expression expression) {
    if (!(expression instanceof GetJsonObject call
        && Constants.text(call.path()) instanceof UTF8String path
        && steps(path.toString()) instanceof List<Step> steps)) {
      return null;
    }
    return FastPath.ofBytes(
        call.json(),
        300,
        (data, from, to, out) -> {
          int at = JsonScanner.skipSpace(data, from, to);
          if (JsonScanner.valueEnd(data, at, to) == JsonScanner.UNUSUAL) {
            return false;
          }
          for (int i = 0; i < steps.size() && at >= 0; i++) {
            at = follow(steps.get(i), data, at, to);
          }
          return at == ABSENT ? Results.none(out) : at >= 0 && scalar(data, at, to, out);
        });
  }

  private static @Nullable List<Step> steps(String path) {
    if (!path.startsWith("$")) {
      return null;
    }
    List<Step> steps = new ArrayList<>();
    Matcher step = STEP.matcher(path.substring(1));
    int end = 0;
    for (; step.find(); end = step.end()) {
      String name = step.group(1) != null ? step.group(1) : step.group(2);
      // Spark's parser of paths skips spaces before a name.
      if (name != null && (name.isEmpty() || name.startsWith(" "))) {
        return null;
      }
      steps.add(
          name == null
              ? new Step(null, Integer.parseInt(step.group(3)))
              : new Step(name.getBytes(StandardCharsets.US_ASCII), 0));
    }
    return end > 0 && end == path.length() - 1 ? steps : null;
  }

  /** The start of the step's value within a value that is known to be well formed. */
  private static int follow(Step step, byte[] data, int value, int to) {
    byte[] name = step.name();
    if (data[value] != (name == null ? '[' : '{')) {
      return ABSENT;
    }
    char bracket = name == null ? ']' : '}';
    int found = ABSENT;
    int at = JsonScanner.enter(data, value, to);
    for (int index = 0; data[at] != bracket; index++) {
      if (name == null && index == step.index()) {
        return at;
      }
      if (name != null) {
        int end = JsonScanner.nameEnd(data, at, to);
        boolean matches = Arrays.equals(data, at + 1, end - 1, name, 0, name.length);
        // Of members with one name, Spark takes the first in which the rest of the path is found.
        if ((matches && found != ABSENT) || JsonScanner.hasEscape(data, at, end)) {
          return JsonScanner.UNUSUAL;
        }
        at = JsonScanner.skipColon(data, end, to);
        found = matches ? at : found;
      }
      at = JsonScanner.skipComma(data, JsonScanner.valueEnd(data, at, to), to, bracket);
    }
    return found >= 0 && data[found] == 'n' ? ABSENT : found;
  }

  private static boolean scalar(byte[] data, int at, int to, VectorBuilder out) {
    int end = JsonScanner.valueEnd(data, at, to);
    return switch (data[at]) {
      case '"' ->
          !JsonScanner.hasEscape(data, at, end) && Results.range(out, data, at + 1, end - 1);
      default -> {
        long number = Parse.integer(data, at, end);
        boolean plain =
            data[at] == 't'
                || data[at] == 'f'
                || (number != Parse.UNUSUAL && (number != 0 || data[at] != '-'));
        yield plain && Results.range(out, data, at, end);
      }
    };
  }
}
