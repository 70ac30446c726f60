package dev.kindling.cli.compare;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.arrow.compression.CommonsCompressionFactory;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.util.Text;
import org.apache.spark.connect.proto.DataType;
import org.apache.spark.connect.proto.ExecutePlanResponse.ArrowBatch;
import org.jspecify.annotations.Nullable;

/** A query's answer as the server sent it, so that no time spent on decoding is the query's. */
record QueryResult(DataType schema, List<ArrowBatch> batches) {
  List<String> columns() {
    return schema.getStruct().getFieldsList().stream().map(DataType.StructField::getName).toList();
  }

  /** Each value is equal to another by {@code equals}. Arrays, maps and structs are lists. */
  List<List<?>> rows() {
    List<List<?>> rows = new ArrayList<>();
    try (BufferAllocator memory = new RootAllocator()) {
      for (ArrowBatch batch : batches) {
        try (var reader =
            new ArrowStreamReader(
                batch.getData().newInput(), memory, CommonsCompressionFactory.INSTANCE)) {
          while (reader.loadNextBatch()) {
            addRows(reader.getVectorSchemaRoot(), rows);
          }
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return rows;
  }

  private static void addRows(VectorSchemaRoot batch, List<List<?>> rows) {
    List<FieldVector> columns = batch.getFieldVectors();
    IntStream.range(0, batch.getRowCount())
        .forEach(
            row -> rows.add(columns.stream().map(each -> plain(each.getObject(row))).toList()));
  }

  private static @Nullable Object plain(@Nullable Object value) {
    return switch (value) {
      case null -> null;
      case Text text -> text.toString();
      case byte[] bytes -> "X'" + HexFormat.of().formatHex(bytes) + "'";
      case List<?> items -> items.stream().map(QueryResult::plain).toList();
      // Arrow leaves a null field out of a struct, so the names are needed to tell the others
      // apart.
      case Map<?, ?> fields ->
          fields.entrySet().stream()
              .map(field -> Arrays.asList(field.getKey(), plain(field.getValue())))
              .toList();
      default -> value;
    };
  }
}
