package dev.kindling.expression.scalar;

import dev.kindling.bridge.ColumnType;
import dev.kindling.bridge.ValueAppender;
import dev.kindling.kernels.text.ByteScanner;
import dev.kindling.kernels.text.Needle;
import dev.kindling.kernels.vector.VectorBuilder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.RLike;
import org.apache.spark.sql.catalyst.expressions.RegExpExtract;
import org.apache.spark.sql.catalyst.expressions.RegExpReplace;
import org.apache.spark.sql.catalyst.expressions.StringSplit;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Functions of a constant regular expression, on the JDK's engine as in Spark. A task compiles it
 * once, and a string that lacks the text with which every match starts is not even decoded.
 */
@SuppressWarnings("BadInstanceof") // A pattern names a result that is not null.
final class RegularExpressions {
  /** Characters that stand for themselves, short of one that a quantifier may leave out. */
  private static final Pattern PREFIX =
      Pattern.compile("\\^?+((?:[\\w !\"#%&',\\-/:;<=>@~](?![?*{\\\\(])){0,64}+)");

  private final Matcher matcher;
  private final @Nullable Needle prefix;

  private RegularExpressions(Pattern pattern) {
    matcher = pattern.matcher("");
    Matcher start = PREFIX.matcher(pattern.pattern());
    String text = start.lookingAt() && !pattern.pattern().contains("|") ? start.group(1) : "";
    prefix = text.isEmpty() ? null : new Needle(text.getBytes(StandardCharsets.US_ASCII));
  }

  static @Nullable FastPath of(Expression expression) {
    return switch (expression) {
      case RLike e when compile(e, e.right()) instanceof RegularExpressions regex ->
          FastPath.ofBytes(
              e.left(),
              20,
              (data, from, to, out) -> Results.truth(out, regex.find(data, from, to)));
      case RegExpExtract e
          when compile(e, e.regexp()) instanceof RegularExpressions regex
              && Constants.integer(e.idx()) instanceof Integer group
              && group >= 0
              && group <= regex.matcher.groupCount() ->
          FastPath.ofBytes(
              e.subject(), 60, (data, from, to, out) -> regex.extract(data, from, to, group, out));
      case RegExpReplace e
          when compile(e, e.regexp()) instanceof RegularExpressions regex
              && Constants.text(e.rep()) instanceof UTF8String replacement
              && Objects.equals(Constants.integer(e.pos()), 1) -> {
        String with = replacement.toString();
        yield FastPath.ofBytes(
            e.subject(), 40, (data, from, to, out) -> regex.replace(data, from, to, with, out));
      }
      case StringSplit e
          when compile(e, e.regex()) instanceof RegularExpressions regex
              && Constants.integer(e.limit()) instanceof Integer limit ->
          regex.split(e, limit > 0 ? limit : -1);
      default -> null;
    };
  }

  /** Null for a pattern that is empty or wrong: Spark's routine has rules and errors for those. */
  private static @Nullable RegularExpressions compile(Expression function, Expression pattern) {
    UTF8String text = Constants.readsText(function) ? Constants.text(pattern) : null;
    try {
      return text == null || text.numBytes() == 0
          ? null
          : new RegularExpressions(Pattern.compile(text.toString()));
    } catch (PatternSyntaxException _) {
      return null;
    }
  }

  private boolean mayMatch(byte[] data, int from, int to) {
    return prefix == null || prefix.find(data, from, to) >= 0;
  }

  private boolean find(byte[] data, int from, int to) {
    return mayMatch(data, from, to) && matcher.reset(decode(data, from, to)).find();
  }

  private boolean extract(byte[] data, int from, int to, int group, VectorBuilder out) {
    String found = find(data, from, to) ? matcher.group(group) : null;
    return found == null ? Results.range(out, data, from, from) : Results.text(out, found);
  }

  private boolean replace(byte[] data, int from, int to, String with, VectorBuilder out) {
    return (!mayMatch(data, from, to) && ByteScanner.isUtf8(data, from, to))
        ? Results.range(out, data, from, to)
        : Results.text(out, matcher.reset(decode(data, from, to)).replaceAll(with));
  }

  private FastPath split(StringSplit function, int limit) {
    String regex = matcher.pattern().pattern();
    String plain = regex.matches("\\\\\\p{Punct}") ? regex.substring(1) : regex;
    Needle delimiter =
        plain.length() < regex.length() || regex.matches("[\\w !\"#%&',\\-/:;<=>@~\t]+")
            ? new Needle(plain.getBytes(StandardCharsets.US_ASCII))
            : null;
    ValueAppender appender = new ValueAppender(ColumnType.of(function.dataType()));
    GenericInternalRow holder = new GenericInternalRow(1);
    return FastPath.ofBytes(
        function.str(),
        100,
        (data, from, to, out) -> {
          List<UTF8String> parts = new ArrayList<>();
          if (delimiter != null && ByteScanner.isUtf8(data, from, to)) {
            int start = from;
            for (int end;
                parts.size() + 1 != limit && (end = delimiter.find(data, start, to)) >= 0;
                start = end + delimiter.length()) {
              parts.add(UTF8String.fromBytes(data, start, end - start));
            }
            parts.add(UTF8String.fromBytes(data, start, to - start));
          } else {
            for (String part : matcher.pattern().split(decode(data, from, to), limit)) {
              parts.add(UTF8String.fromString(part));
            }
          }
          holder.update(0, new GenericArrayData(parts.toArray()));
          appender.append(out, holder, 0);
          return true;
        });
  }

  private static String decode(byte[] data, int from, int to) {
    return new String(data, from, to - from, StandardCharsets.UTF_8);
  }
}
