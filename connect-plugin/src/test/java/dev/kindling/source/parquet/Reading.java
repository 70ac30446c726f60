package dev.kindling.source.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.bridge.ColumnarBatches;
import dev.kindling.bridge.VectorAdapter;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.Selection;
import dev.kindling.kernels.vector.Vector;
import dev.kindling.spark.Scala;
import dev.kindling.testing.Vectors;
import java.io.Closeable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.spark.paths.SparkPath;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.execution.datasources.FileFormat;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.unsafe.types.UTF8String;
import scala.collection.Iterator;

/** What a format's reader gives for a file, with no query around it: rows, and perhaps an error. */
record Reading(List<List<Object>> rows, List<Integer> batches, String error) {
  static Function<Path, Reading> by(
      ParquetFileFormat format, SparkSession session, StructType schema, Filter... filters) {
    var batches = batches(format, session, schema, filters);
    return file -> {
      List<List<Object>> rows = new ArrayList<>();
      List<Integer> sizes = new ArrayList<>();
      try {
        Iterator<ColumnarBatch> iterator = batches.apply(file);
        try (var _ = (Closeable) iterator) {
          iterator.foreach(batch -> sizes.add(batch.numRows()) && add(batch, rows));
        }
        return new Reading(rows, sizes, null);
      } catch (Exception e) {
        // A hot method's index errors lose their text, and parquet-java prints objects' addresses.
        String text = e instanceof IndexOutOfBoundsException ? "" : e.getMessage();
        return new Reading(
            rows, sizes, (e.getClass().getName() + ": " + text).replaceAll("@\\p{XDigit}+", ""));
      }
    };
  }

  @SuppressWarnings("unchecked")
  static Function<Path, Iterator<ColumnarBatch>> batches(
      ParquetFileFormat format, SparkSession session, StructType schema, Filter... filters) {
    var reader =
        format.buildReaderWithPartitionValues(
            session,
            schema,
            new StructType(),
            schema,
            Scala.seq(List.of(filters)),
            Scala.map(Map.of(FileFormat.OPTION_RETURNING_BATCH(), "true")),
            session.sessionState().newHadoopConf());
    return file -> {
      long size = file.toFile().length();
      SparkPath path = SparkPath.fromUri(file.toUri());
      Iterator<?> batches =
          reader.apply(
              new PartitionedFile(
                  InternalRow.empty(), path, 0, size, new String[0], 0, size, Scala.map(Map.of())));
      return (Iterator<ColumnarBatch>) batches;
    };
  }

  /** One reader loads everything. The other leaves out most vectors, and reads the rest in part. */
  static void assertPartialReadsAgree(
      Function<Path, Iterator<ColumnarBatch>> reader, Path file, Random random) {
    var whole = reader.apply(file);
    var partial = reader.apply(file);
    while (whole.hasNext()) {
      Batch expected = unwrap(whole.next());
      Batch actual = unwrap(partial.next());
      for (int column = 0; column < expected.width(); column++) {
        List<Object> values = Vectors.values(expected.column(column));
        Vector vector = actual.column(column);
        int choice = random.nextInt(4);
        if (choice == 0) {
          Vectors.assertReadsAgree(vector, random);
          assertThat(Vectors.values(vector)).isEqualTo(values);
        } else if (choice == 1) {
          int row = random.nextInt(vector.size());
          assertThat(Vectors.values(vector.gather(Selection.range(row, 1))))
              .isEqualTo(values.subList(row, row + 1));
        }
      }
    }
    assertThat(partial.hasNext()).isFalse();
  }

  private static boolean add(ColumnarBatch batch, List<List<Object>> rows) {
    Object[][] cells = new Object[batch.numRows()][batch.numCols()];
    for (int column = 0; column < batch.numCols(); column++) {
      ColumnVector vector = batch.column(column);
      Object[] values = new Object[batch.numRows()];
      for (int row = 0; row < values.length; row++) {
        values[row] =
            vector.isNullAt(row) ? null : plain(batch.getRow(row).get(column, vector.dataType()));
        cells[row][column] = values[row];
      }
      if (vector instanceof VectorAdapter) {
        assertThat(vector.numNulls())
            .isEqualTo(Arrays.stream(values).filter(Objects::isNull).count());
      }
    }
    return rows.addAll(Arrays.stream(cells).map(Arrays::asList).toList());
  }

  private static Object plain(Object value) {
    return switch (value) {
      case UTF8String text -> Arrays.toString(text.getBytes());
      case byte[] bytes -> Arrays.toString(bytes);
      default -> value;
    };
  }

  /** Kindling's vectors of a batch, which must have at most a block of rows. */
  static Batch unwrap(ColumnarBatch batch) {
    List<DataType> types =
        IntStream.range(0, batch.numCols()).mapToObj(i -> batch.column(i).dataType()).toList();
    return ColumnarBatches.toBatches(Scala.seq(List.of(batch)).iterator(), types).next();
  }
}
