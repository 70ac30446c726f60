package dev.kindling.bridge;

import dev.kindling.kernels.vector.Batch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.spark.sql.execution.arrow.ArrowCompressionUtils;
import org.apache.spark.sql.execution.arrow.ArrowWriter;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.util.ArrowUtils;
import org.jspecify.annotations.Nullable;

/**
 * Turns a batch into an Arrow stream of its own, byte for byte the one that Spark makes of its
 * rows. Flat columns are copied whole; Spark's writer takes nested ones a row at a time.
 */
final class ArrowEncoder implements AutoCloseable {
  private final BufferAllocator allocator;
  private final VectorSchemaRoot root;
  private final VectorUnloader unloader;
  private final int[] copied;
  private final int[] written;
  private final RowWriter rows;
  private final ArrowWriter writer;

  ArrowEncoder(Schema schema, List<DataType> types, SQLConf conf) {
    var codec =
        ArrowCompressionUtils.createCompressionCodec(
            conf.arrowCompressionCodec(), conf.arrowZstdCompressionLevel());
    List<ColumnType> columns = ColumnType.of(types);
    IntPredicate isFlat = column -> ArrowColumns.copies(columns.get(column));
    copied = IntStream.range(0, types.size()).filter(isFlat).toArray();
    written = IntStream.range(0, types.size()).filter(isFlat.negate()).toArray();
    rows = new RowWriter(IntStream.of(written).mapToObj(types::get).toList());
    allocator = ArrowUtils.rootAllocator().newChildAllocator("kindling", 0, Long.MAX_VALUE);
    root = VectorSchemaRoot.create(schema, allocator);
    unloader = new VectorUnloader(root, true, codec, true);
    writer =
        ArrowWriter.create(
            new VectorSchemaRoot(IntStream.of(written).mapToObj(root::getVector).toList()));
  }

  byte[] encode(Batch batch) {
    for (int column : copied) {
      ArrowColumns.copy(batch.column(column), root.getVector(column));
    }
    if (written.length > 0) {
      rows.start(batch.project(written));
      for (int row = 0; row < batch.size(); row++) {
        writer.write(rows.row(row));
      }
      writer.finish();
    }
    root.setRowCount(batch.size());
    try (ArrowRecordBatch message = unloader.getRecordBatch()) {
      // The first pass only measures, so that the second needs no array that grows.
      byte[] stream = new byte[Math.toIntExact(write(message, null))];
      write(message, ByteBuffer.wrap(stream));
      return stream;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      writer.reset();
    }
  }

  private long write(ArrowRecordBatch message, @Nullable ByteBuffer into) throws IOException {
    WriteChannel channel = new WriteChannel(new Sink(into));
    MessageSerializer.serialize(channel, root.getSchema());
    MessageSerializer.serialize(channel, message);
    ArrowStreamWriter.writeEndOfStream(channel, IpcOption.DEFAULT);
    return channel.getCurrentPosition();
  }

  @Override
  public void close() {
    root.close();
    allocator.close();
  }

  /** Without a buffer, it drops what it is given. */
  private record Sink(@Nullable ByteBuffer buffer) implements WritableByteChannel {
    @Override
    public int write(ByteBuffer source) {
      int length = source.remaining();
      if (buffer == null) {
        source.position(source.limit());
      } else {
        buffer.put(source);
      }
      return length;
    }

    @Override
    public boolean isOpen() {
      return true;
    }

    @Override
    public void close() {}
  }
}
