package dev.kindling.expression.scalar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindling.bridge.CatalystValues;
import dev.kindling.bridge.ColumnType;
import dev.kindling.bridge.ValueAppender;
import dev.kindling.bridge.ValueTypes;
import dev.kindling.cli.Projection;
import dev.kindling.expression.BatchProcessor;
import dev.kindling.expression.ProcessorSpec;
import dev.kindling.kernels.Engine;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.DictionaryVector;
import dev.kindling.kernels.vector.Vector;
import dev.kindling.kernels.vector.VectorBuilder;
import dev.kindling.spark.Scala;
import dev.kindling.spark.Settings;
import dev.kindling.testing.Edge;
import dev.kindling.testing.LocalSpark;
import dev.kindling.testing.Outcome;
import dev.kindling.testing.Vectors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.spark.TaskContext;
import org.apache.spark.TaskContext$;
import org.apache.spark.TaskKilledException;
import org.apache.spark.metrics.source.CodegenMetrics;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DoubleType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Expressions in columns against Spark's generated code, row by row. {@code -Dkindling.rows=N}
 * tries more rows.
 */
class FastPathsTest {
  private static final int ROWS = Integer.getInteger("kindling.rows", 600);

  @ParameterizedTest
  @CsvFileSource(resources = "/fast-paths.txt", delimiter = '¦', quoteCharacter = '¬')
  void aFastPathGivesSparksValuesAndErrors(String sql) {
    List<String> zones =
        sql.matches(".*\\b(ts|day|from_unixtime)\\b.*")
            ? List.of("UTC", "America/New_York", "Pacific/Apia")
            : List.of("UTC");
    for (String zone : zones) {
      assertThat(check(sql, "spark.sql.session.timeZone=" + zone).fallbacks()).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "soundex(concat(s, t))",
        "levenshtein(s, upper(t)) + k * 2",
        "transform(a, e -> e + k)",
        "filter(names, e -> e > s)",
        "aggregate(a, 0L, (sum, e) -> sum + e * l % 100)",
        "array(k, k + 1, size(a))",
        "sort_array(names)[0]",
        "map(k, s)",
        "to_json(r)",
        "from_json(js, 'a int').a",
        "regexp_extract(s, concat(string(k), '|a'), 0)",
        "date_format(ts, 'EEEE, d MMMM')",
        "split_part(s, t, k)",
        "CASE WHEN k > 0 THEN base64(binary(s)) WHEN b THEN hex(l) END",
        "if(k = 0, NULL, string(100 div k) || bin(k))",
        "coalesce(elt(2, s, t), ascii(t) || 'x', 'none')",
        "ascii(s) > 90 OR int(num) > 0",
        "ascii(s) > 90 AND bin(k) LIKE '1%'",
        "collate(s, 'UTF8_LCASE') = t",
        "hash(r, a, w)",
        "sign(make_ym_interval(k))",
        "date_format(ts, \"HH'T''Z'\")",
        "levenshtein(s, t, k)",
        "hash(make_interval(0, 0, 0, k))",
        "xxhash64(s, array(make_interval(0, 1, 0, k)))",
        "sort_array(array(coalesce(x, 0D), 0D, coalesce(-x, 1D)))",
      })
  void sparksRoutineInColumnsGivesItsValuesAndErrors(String sql) {
    assertThat(check(sql).fallbacks()).isNotEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "int(num)",
        "double(num)",
        "date(day)",
        "to_timestamp(day, 'yyyy-MM-dd')",
        "a[k]",
        "element_at(a, k)",
        "size(a)"
      })
  void withoutAnsiModeTheyGiveSparksNulls(String sql) {
    check(sql, "spark.sql.ansi.enabled=false");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "s RLIKE '('",
        "s LIKE 'a\\\\b_'",
        "date_format(ts, 'YYYY')",
        "from_utc_timestamp(ts, 'Nowhere')",
        "to_date(s, 'qqqqqq')"
      })
  void aWrongPatternFailsThoughNoRowReachesIt(String call) {
    String sql = "SELECT %s, k + 1 FROM edge WHERE id %% 7 = 9".formatted(call);
    Outcome expected = Outcome.of(Edge.stock(), sql);

    assertThat(expected.error()).isNotNull();
    Outcome.of(Edge.session(Edge.Source.PARQUET, "spark.kindling.tier=primitives"), sql)
        .assertSameAs(expected, sql);
  }

  @Test
  void theLegacyParserIsSparksOwn() {
    assertThat(
            check("to_timestamp(day, 'yyyy-MM-dd')", "spark.sql.legacy.timeParserPolicy=LEGACY")
                .fallbacks())
        .isNotEmpty();
  }

  @Test
  void aNewPatternOrFormatCompilesNothing() {
    SparkSession session = Edge.session(Edge.Source.PARQUET, "spark.kindling.tier=primitives");
    String sql =
        "SELECT regexp_extract(s, '%s', 0), date_format(ts, '%s'), soundex(s || '%s') FROM edge WHERE id > 4096";
    assertThat(Outcome.of(session, sql.formatted("a+", "yyyy", "x")).error()).isNull();
    long classes = CodegenMetrics.METRIC_COMPILATION_TIME().getCount();

    assertThat(Outcome.of(session, sql.formatted("[0-9]b", "MMM dd", "yz")).error()).isNull();

    assertThat(CodegenMetrics.METRIC_COMPILATION_TIME().getCount()).isEqualTo(classes);
  }

  @Test
  void equalValuesInADictionaryAreEncryptedDifferently() {
    Projection parsed =
        Projection.of("s string", List.of("base64(aes_encrypt(s, '0123456789abcdef'))"));
    Batch input =
        new Batch(
            3,
            DictionaryVector.constant(
                CatalystValues.entry(Literal.create("same", DataTypes.StringType)), 3));
    assertThat(Vectors.values(open(parsed.columns(), parsed.outputs()).apply(input).column(0)))
        .hasSize(3)
        .doesNotHaveDuplicates();
  }

  @Test
  void theInputSaysWhetherAColumnMayBeNull() {
    Projection parsed = Projection.of("l bigint NOT NULL", List.of("bin(l)"));
    List<Attribute> input = List.of(parsed.columns().getFirst().withNullability(true));
    Batch nulls = new Batch(1, DictionaryVector.nulls(ValueTypes.of(DataTypes.LongType), 1));
    assertThat(open(input, parsed.outputs()).apply(nulls).column(0).isNull(0)).isTrue();
  }

  @Test
  void aKilledTaskDoesNotTryAFailedBatchAgain() {
    Projection parsed = Projection.of("s string", List.of("int(s)"));
    UnaryOperator<Batch> projection = open(parsed.columns(), parsed.outputs());
    Batch input =
        new Batch(1, CatalystValues.entry(Literal.create("no number", DataTypes.StringType)));
    TaskContext task = TaskContext$.MODULE$.empty();
    task.markInterrupted("cancelled");
    TaskContext$.MODULE$.setTaskContext(task);
    try {
      assertThatThrownBy(() -> projection.apply(input)).isInstanceOf(TaskKilledException.class);
    } finally {
      TaskContext$.MODULE$.unset();
    }
  }

  @Test
  void aMapThatFailsLeavesNothingForTheNext() {
    Projection parsed =
        Projection.of("s string, k int", List.of("repeat(s, size(map(k, 1, k * k, 2)))"));
    UnaryOperator<Batch> projection = open(parsed.columns(), parsed.outputs());
    // The keys are equal, but Spark makes no map after a null string.
    assertThat(projection.apply(rowOf(null, 1)).column(0).isNull(0)).isTrue();
    assertThat(
            CatalystValues.get(projection.apply(rowOf("a", 2)).column(0), 0, DataTypes.StringType))
        .hasToString("aa");
  }

  private static Batch rowOf(String text, int number) {
    return new Batch(
        1,
        CatalystValues.entry(Literal.create(text, DataTypes.StringType)),
        CatalystValues.entry(Literal.create(number, DataTypes.IntegerType)));
  }

  @Test
  void aVeryDeepExpressionIsLeftToGeneratedCode() {
    assertThat(check("reverse(".repeat(70) + "num" + ")".repeat(70)).fallbacks()).isNotEmpty();
  }

  private static UnaryOperator<Batch> open(List<Attribute> input, List<Expression> outputs) {
    SparkSession session = LocalSpark.session();
    session.conf().set(Settings.TIER, "primitives");
    return new BatchProcessor(
            new ProcessorSpec(input, List.of(), outputs, Set.of(), List.of()),
            session.sessionState().conf(),
            BatchProcessor.Required.NONE)
        .bind(List.of(), null)
        .wholeBatches();
  }

  private static BatchProcessor check(String sql, String... settings) {
    SparkSession session = LocalSpark.session(settings);
    session.conf().set(Settings.TIER, "primitives");
    SQLConf conf = session.sessionState().conf();
    Projection parsed = Projection.of(Samples.SCHEMA, List.of(sql), conf.clone());
    BatchProcessor processor =
        new BatchProcessor(
            new ProcessorSpec(parsed.columns(), List.of(), parsed.outputs(), Set.of(), List.of()),
            conf,
            BatchProcessor.Required.NONE);
    UnsafeProjection oracle =
        UnsafeProjection.create(Scala.seq(parsed.outputs()), Scala.seq(parsed.columns()));
    oracle.initialize(0);
    List<DataType> types = ValueTypes.dataTypes(parsed.columns());

    Samples samples = new Samples(sql.hashCode());
    List<InternalRow> good = new ArrayList<>();
    List<UnsafeRow> expected = new ArrayList<>();
    for (int i = 0; i < ROWS; i++) {
      InternalRow row = samples.row();
      UnsafeRow value = valueOrNull(oracle, row);
      if (value != null) {
        good.add(row);
        expected.add(value);
      } else {
        assertThatThrownBy(
                () ->
                    processor
                        .bind(List.of(), null)
                        .wholeBatches()
                        .apply(batch(types, List.of(row))),
                "%s of %s",
                sql,
                row)
            .isInstanceOf(Exception.class);
      }
    }
    assertThat(good).as("rows that raise no error").isNotEmpty();

    UnaryOperator<Batch> actual = processor.bind(List.of(), null).wholeBatches();
    long onSparksTier = Engine.shared().stats().get("rows_spark");
    DataType type = parsed.outputs().getFirst().dataType();
    for (int from = 0; from < good.size(); from += 250) {
      int to = Math.min(from + 250, good.size());
      Batch input = batch(types, good.subList(from, to));
      List<Object> values =
          Vectors.values(batch(List.of(type), expected.subList(from, to)).column(0));
      for (Batch form : List.of(input, asDictionaries(input))) {
        List<Object> got = Vectors.values(actual.apply(form).column(0));
        for (int row = 0; row < values.size(); row++) {
          if (!Objects.equals(got.get(row), values.get(row))
              && !isNaN(expected.get(from + row), type)) {
            throw new AssertionError(
                "%s %s of %s: %s, and not %s"
                    .formatted(
                        sql,
                        List.of(settings),
                        good.get(from + row),
                        got.get(row),
                        values.get(row)));
          }
        }
      }
    }
    if (processor.fallbacks().isEmpty()) {
      assertThat(Engine.shared().stats())
          .as("no batch went to Spark's code")
          .containsEntry("rows_spark", onSparksTier);
    }
    return processor;
  }

  private static boolean isNaN(UnsafeRow value, DataType type) {
    return type instanceof DoubleType && Double.isNaN(value.getDouble(0));
  }

  private static UnsafeRow valueOrNull(UnsafeProjection oracle, InternalRow row) {
    try {
      return oracle.apply(row).copy();
    } catch (Exception _) {
      return null;
    }
  }

  private static Batch batch(List<DataType> types, List<? extends InternalRow> rows) {
    Vector[] columns = new Vector[types.size()];
    for (int i = 0; i < columns.length; i++) {
      ColumnType type = ColumnType.of(types.get(i));
      VectorBuilder column = new VectorBuilder(type.valueType());
      ValueAppender appender = new ValueAppender(type);
      for (InternalRow row : rows) {
        appender.append(column, row, i);
      }
      columns[i] = column.build();
    }
    return new Batch(rows.size(), columns);
  }

  private static Batch asDictionaries(Batch plain) {
    Vector[] columns = new Vector[plain.width()];
    int[] ids = IntStream.range(0, plain.size()).toArray();
    Arrays.setAll(
        columns,
        i -> new DictionaryVector(plain.column(i), ids.length, ids, plain.column(i).validity()));
    return new Batch(plain.size(), columns);
  }
}
