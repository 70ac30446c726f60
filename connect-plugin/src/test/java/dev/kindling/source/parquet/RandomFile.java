package dev.kindling.source.parquet;

import static org.apache.parquet.schema.MessageTypeParser.parseMessageType;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.StructType;

/** A file of every kind of column, with random pages, nulls and dictionaries, by parquet-java. */
final class RandomFile {
  interface Maker {
    void add(Group row, String name, long seed);
  }

  record Kind(String stored, String sql, Maker maker, Function<Cell, Object> value) {}

  record Cell(Group row, int field) {
    int asInt() {
      return row.getInteger(field, 0);
    }

    long asLong() {
      return row.getLong(field, 0);
    }

    byte[] bytes() {
      return row.getBinary(field, 0).getBytes();
    }
  }

  private static final Maker INT = (row, name, seed) -> row.add(name, (int) seed);
  private static final Maker LONG = (row, name, seed) -> row.add(name, seed);
  private static final Maker FLOAT =
      (row, name, seed) -> row.add(name, Float.intBitsToFloat((int) seed));
  private static final Maker TEXT =
      (row, name, seed) -> row.add(name, ("é" + seed).substring(0, Long.bitCount(seed) % 3 * 5));
  static final List<Kind> KINDS =
      List.of(
          new Kind(
              "boolean %s",
              "boolean",
              (row, name, seed) -> row.add(name, seed < 0),
              cell -> cell.row.getBoolean(cell.field, 0)),
          new Kind("int32 %s", "int", INT, Cell::asInt),
          new Kind("int32 %s (INT_8)", "byte", INT, cell -> (byte) cell.asInt()),
          new Kind("int32 %s (INT_16)", "short", INT, cell -> (short) cell.asInt()),
          new Kind("int32 %s (DATE)", "date", INT, Cell::asInt),
          new Kind("int32 %s", "long", INT, cell -> (long) cell.asInt()),
          new Kind("int32 %s", "double", INT, cell -> (double) cell.asInt()),
          new Kind("int32 %s (UINT_32)", "long", INT, cell -> Integer.toUnsignedLong(cell.asInt())),
          new Kind("int64 %s", "long", LONG, Cell::asLong),
          new Kind(
              "int64 %s (TIMESTAMP_MILLIS)",
              "timestamp",
              (row, name, seed) -> row.add(name, seed >> 20),
              cell -> cell.asLong() * 1000),
          new Kind(
              "int96 %s",
              "timestamp",
              (row, name, seed) ->
                  row.add(name, new NanoTime(2_440_588 + (short) seed, seed >>> 20)),
              cell -> {
                NanoTime time = NanoTime.fromBinary(cell.row.getInt96(cell.field, 0));
                return (time.getJulianDay() - 2_440_588) * 86_400_000_000L
                    + time.getTimeOfDayNanos() / 1000;
              }),
          new Kind("float %s", "float", FLOAT, cell -> cell.row.getFloat(cell.field, 0)),
          new Kind("float %s", "double", FLOAT, cell -> (double) cell.row.getFloat(cell.field, 0)),
          new Kind(
              "double %s",
              "double",
              (row, name, seed) -> row.add(name, Double.longBitsToDouble(seed)),
              cell -> cell.row.getDouble(cell.field, 0)),
          new Kind("binary %s (STRING)", "string", TEXT, cell -> Arrays.toString(cell.bytes())),
          new Kind("binary %s", "binary", TEXT, cell -> Arrays.toString(cell.bytes())),
          fixed(2, 4, 13),
          fixed(6, 12, 39),
          fixed(8, 18, 59),
          fixed(9, 20, 64),
          fixed(16, 38, 64),
          fixed(11, 25, 82),
          fixed(16, 38, 126));

  /** The row's number, and then a column of each kind. */
  static final StructType SCHEMA = schema();

  private RandomFile() {}

  static void write(Path file, Random random, int rows, CompressionCodecName codec)
      throws IOException {
    write(file, random, rows, codec, false);
  }

  /** With {@code byteStreams}, numbers may be in an encoding that Spark's batches cannot read. */
  static void write(
      Path file, Random random, int rows, CompressionCodecName codec, boolean byteStreams)
      throws IOException {
    StringBuilder fields = new StringBuilder("message m { required double id;");
    double[] nulls = new double[KINDS.size()];
    int[] distinct = new int[KINDS.size()];
    for (int i = 0; i < nulls.length; i++) {
      nulls[i] = List.of(0.0, 0.0, 0.002, 0.3, 0.99, 1.0).get(random.nextInt(6));
      distinct[i] = 1 + random.nextInt(1 << random.nextInt(12));
      fields.append(nulls[i] == 0 && random.nextBoolean() ? "required " : "optional ");
      fields.append(KINDS.get(i).stored.formatted("c" + i)).append(';');
    }
    MessageType type = parseMessageType(fields + "}");
    var builder = writer(file, type, random, rows, codec);
    for (int i = 0; byteStreams && i < nulls.length; i++) {
      builder.withByteStreamSplitEncoding("c" + i, true).withDictionaryEncoding("c" + i, false);
    }
    try (var writer = builder.build()) {
      for (int id = 0; id < rows; id++) {
        Group row = new SimpleGroup(type).append("id", (double) id);
        for (int i = 0; i < nulls.length; i++) {
          if (random.nextDouble() >= nulls[i]) {
            // Ever more values, so that a dictionary overflows after its first pages.
            long pick = 1L + random.nextInt(Math.min(distinct[i], 2 + id * id / 2000));
            KINDS.get(i).maker.add(row, "c" + i, pick * 0x9E3779B97F4A7C15L);
          }
        }
        writer.write(row);
      }
    }
  }

  /** Where the first version of pages falls back to plain values, the second has deltas. */
  static ExampleParquetWriter.Builder writer(
      Path file, MessageType type, Random random, int rows, CompressionCodecName codec) {
    return ExampleParquetWriter.builder(new LocalOutputFile(file))
        .withConf(new PlainParquetConfiguration())
        .withType(type)
        .withWriteMode(ParquetFileWriter.Mode.OVERWRITE)
        .withWriterVersion(
            random.nextBoolean() ? WriterVersion.PARQUET_2_0 : WriterVersion.PARQUET_1_0)
        .withCompressionCodec(codec)
        .withPageWriteChecksumEnabled(false)
        .withDictionaryEncoding(random.nextInt(5) > 0)
        .withDictionaryPageSize(1 << (6 + random.nextInt(10)))
        .withPageSize(64 + random.nextInt(4000))
        .withPageRowCountLimit(100 + random.nextInt(rows))
        .withRowGroupRowCountLimit(rows / 3 + random.nextInt(rows));
  }

  /** The rows as parquet-java's own decoders give them, in the form of {@link Reading}. */
  static List<List<Object>> read(Path file) throws IOException {
    List<List<Object>> rows = new ArrayList<>();
    try (ParquetFileReader reader = ParquetFileReader.open(new LocalInputFile(file))) {
      MessageType type = reader.getFileMetaData().getSchema();
      for (var pages = reader.readNextRowGroup();
          pages != null;
          pages = reader.readNextRowGroup()) {
        var records =
            new ColumnIOFactory()
                .getColumnIO(type)
                .getRecordReader(pages, new GroupRecordConverter(type));
        for (long i = 0; i < pages.getRowCount(); i++) {
          rows.add(values(records.read()));
        }
      }
    }
    return rows;
  }

  private static List<Object> values(Group row) {
    List<Object> values = new ArrayList<>(List.of(row.getDouble(0, 0)));
    for (int field = 1; field <= KINDS.size(); field++) {
      boolean isNull = row.getFieldRepetitionCount(field) == 0;
      values.add(isNull ? null : KINDS.get(field - 1).value.apply(new Cell(row, field)));
    }
    return values;
  }

  private static Kind fixed(int bytes, int precision, int bits) {
    return new Kind(
        "fixed_len_byte_array(" + bytes + ") %s (DECIMAL(" + precision + ",2))",
        "decimal(" + precision + ",2)",
        (row, name, seed) -> {
          // Two values in three are small, so that batches with and without wide ones are mixed.
          BigInteger value =
              BigInteger.valueOf(seed)
                  .shiftLeft((seed % 3 == 0 ? bits : Math.min(bits, Long.SIZE)) - Long.SIZE);
          byte[] stored = new byte[bytes];
          for (int i = 0; i < bytes; i++) {
            stored[bytes - 1 - i] = value.shiftRight(i * 8).byteValue();
          }
          row.add(name, Binary.fromConstantByteArray(stored));
        },
        cell -> Decimal.apply(new BigDecimal(new BigInteger(cell.bytes()), 2)));
  }

  private static StructType schema() {
    StructType schema = new StructType().add("id", "double");
    for (int i = 0; i < KINDS.size(); i++) {
      schema = schema.add("c" + i, KINDS.get(i).sql);
    }
    return schema;
  }
}
