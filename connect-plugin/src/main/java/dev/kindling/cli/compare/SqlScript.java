package dev.kindling.cli.compare;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CodePointCharStream;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.Interval;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.parser.SqlBaseLexer;
import org.apache.spark.sql.catalyst.parser.SqlBaseParser;
import org.apache.spark.sql.catalyst.parser.UpperCaseCharStream;
import org.apache.spark.sql.execution.SparkSqlParser;

/** Splits SQL files into statements with Spark's lexer, which knows its quotes and comments. */
final class SqlScript {
  private static final int MAX_MEGABYTES = 16;
  private static final String BYTE_ORDER_MARK = "\uFEFF";

  private final CodePointCharStream text;

  /** Without comments and spaces. */
  private final List<Token> tokens = new ArrayList<>();

  private SqlScript(String name, String sql) {
    text = CharStreams.fromString(sql);
    SqlBaseLexer lexer = new SqlBaseLexer(new UpperCaseCharStream(text));
    lexer.removeErrorListeners();
    for (Token token = lexer.nextToken(); token.getType() != Token.EOF; token = lexer.nextToken()) {
      if (lexer.has_unclosed_bracketed_comment) {
        throw new IllegalArgumentException(
            "%s:%d: this comment has no */ to close it".formatted(name, token.getLine()));
      }
      if (token.getChannel() == Token.DEFAULT_CHANNEL) {
        tokens.add(token);
      }
    }
  }

  /** The statements of all the files, in order. A file is named by its path only if it must be. */
  static List<SqlStatement> read(List<Path> files, Consumer<String> warnings) throws IOException {
    boolean namesClash =
        files.stream().map(Path::getFileName).distinct().count()
            < files.stream().distinct().count();
    List<SqlStatement> statements = new ArrayList<>();
    for (Path file : files) {
      String sql = textOf(file);
      List<SqlStatement> own = split((namesClash ? file : file.getFileName()).toString(), sql);
      if (own.isEmpty()) {
        warnings.accept("warning: there is no statement in " + file);
      }
      statements.addAll(own);
    }
    return statements;
  }

  static List<SqlStatement> split(String name, String sql) {
    SqlScript script = new SqlScript(name, sql);
    List<SqlStatement> statements = new ArrayList<>();
    int start = 0;
    while (start < script.tokens.size()) {
      int end = script.endOf(start);
      if (end > start) {
        String place = name + ":" + script.tokens.get(start).getLine();
        statements.add(new SqlStatement(place, script.between(start, end)));
      }
      start = end + 1;
    }
    return statements.size() == 1
        ? List.of(new SqlStatement(name, statements.getFirst().sql()))
        : statements;
  }

  private static String textOf(Path file) throws IOException {
    if (Files.isDirectory(file)) {
      throw new IOException(
          "%s is a folder; give its files, as in %s".formatted(file, file.resolve("*.sql")));
    }
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(MAX_MEGABYTES << 20);
      if (in.read() >= 0) {
        throw new IOException("%s is larger than %d MB".formatted(file, MAX_MEGABYTES));
      }
      String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
      return text.substring(text.startsWith(BYTE_ORDER_MARK) ? 1 : 0)
          .lines()
          .collect(Collectors.joining("\n"));
    } catch (NoSuchFileException e) {
      throw new IOException("there is no file " + file, e);
    } catch (CharacterCodingException e) {
      throw new IOException(file + " is not UTF-8 text; save it as UTF-8", e);
    }
  }

  /** The index of the semicolon that ends a statement, or the number of tokens. */
  private int endOf(int start) {
    boolean block = opensBlock(start);
    for (int at = start; at < tokens.size(); at++) {
      if (is(at, SqlBaseLexer.SEMICOLON)
          && (!block || (is(at - 1, SqlBaseLexer.END) && isWholeBlock(between(start, at))))) {
        return at;
      }
    }
    return tokens.size();
  }

  /** Other databases' {@code BEGIN;} and {@code BEGIN TRANSACTION;} open none. */
  private boolean opensBlock(int start) {
    return is(start, SqlBaseLexer.BEGIN)
        && !is(start + 1, SqlBaseLexer.SEMICOLON)
        && !is(start + 2, SqlBaseLexer.SEMICOLON);
  }

  /** Only the parser can tell the END of a block from that of a CASE, or a column of that name. */
  private static boolean isWholeBlock(String sql) {
    try {
      String withoutVariables = sql.replaceAll("\\$\\{[^}]*}", "x");
      new SparkSqlParser().parse(withoutVariables, SqlBaseParser::singleCompoundStatement);
      return true;
    } catch (Exception e) { // Scala throws checked exceptions undeclared.
      if (e instanceof ParseException) {
        return false;
      }
      throw e;
    }
  }

  private boolean is(int at, int type) {
    return at < tokens.size() && tokens.get(at).getType() == type;
  }

  private String between(int start, int end) {
    return text.getText(
        Interval.of(tokens.get(start).getStartIndex(), tokens.get(end - 1).getStopIndex()));
  }
}
