package dev.kindling.expression.derived;

import dev.kindling.spark.Utf8;
import java.io.Serializable;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.util.StringUtils$;
import org.apache.spark.unsafe.types.UTF8String;

/** What is asked of one string: a test, which gives 1 or 0, or its length. */
public sealed interface Probe extends Serializable {
  int of(UTF8String value);

  static Probe oneOf(Collection<UTF8String> values) {
    // A few comparisons, most of which end at the length, cost less than a hash.
    return new OneOf(values.size() <= 8 ? List.copyOf(values) : new HashSet<>(values));
  }

  /** Throws Spark's error for a pattern with a misplaced escape. */
  static Probe like(String pattern, char escape) {
    // Spark matches decoded text, in which U+FFFD also stands for bytes that are not UTF-8.
    if (pattern.chars().anyMatch(c -> c == '_' || c == escape || c == '\uFFFD')
        || pattern.indexOf('%') < 0) {
      return new Matches(Pattern.compile(StringUtils$.MODULE$.escapeLikeRegex(pattern, escape)));
    }
    return new Parts(Stream.of(pattern.split("%", -1)).map(UTF8String::fromString).toList());
  }

  record Length() implements Probe {
    @Override
    public int of(UTF8String value) {
      return Utf8.length(value);
    }
  }

  /** The string is on the left unless {@code reversed}. */
  record Against(Relation relation, UTF8String constant, boolean reversed) implements Probe {
    @Override
    public int of(UTF8String value) {
      return (reversed ? relation.holds(constant, value) : relation.holds(value, constant)) ? 1 : 0;
    }
  }

  record OneOf(Collection<UTF8String> values) implements Probe {
    @Override
    public int of(UTF8String value) {
      return values.contains(value) ? 1 : 0;
    }
  }

  record Matches(Pattern pattern) implements Probe {
    @Override
    public int of(UTF8String value) {
      return pattern.matcher(value.toString()).matches() ? 1 : 0;
    }
  }

  /** A prefix, parts that follow in order, and a suffix. */
  record Parts(List<UTF8String> parts) implements Probe {
    @Override
    public int of(UTF8String value) {
      if (!value.startsWith(parts.getFirst()) || !value.endsWith(parts.getLast())) {
        return 0;
      }
      int position = parts.getFirst().numBytes();
      for (int i = 1; i < parts.size() - 1; i++) {
        UTF8String part = parts.get(i);
        int found = Utf8.find(value, part, position);
        if (found < 0) {
          return 0;
        }
        position = found + part.numBytes();
      }
      return position <= value.numBytes() - parts.getLast().numBytes() ? 1 : 0;
    }
  }
}
