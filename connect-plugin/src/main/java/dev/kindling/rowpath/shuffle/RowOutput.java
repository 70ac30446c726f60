package dev.kindling.rowpath.shuffle;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import org.apache.spark.serializer.SerializationStream;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.unsafe.Platform;
import scala.reflect.ClassTag;

/** Writes the rows of one partition, for one thread. */
final class RowOutput extends SerializationStream {
  private final OutputStream out;
  private final SQLMetric dataSize;
  private final ByteBuffer buffer = ByteBuffer.allocate(RowSerializer.BUFFER_BYTES);

  RowOutput(OutputStream out, SQLMetric dataSize) {
    this.out = out;
    this.dataSize = dataSize;
  }

  /** The key is the partition's number, which no reader needs. */
  @Override
  public <T> SerializationStream writeKey(T key, ClassTag<T> tag) {
    return this;
  }

  @Override
  public <T> SerializationStream writeValue(T value, ClassTag<T> tag) {
    UnsafeRow row = (UnsafeRow) value;
    int size = row.getSizeInBytes();
    dataSize.add((long) size);
    try {
      if (size > buffer.remaining() - Integer.BYTES) {
        drain();
      }
      buffer.putInt(size);
      if (size <= buffer.remaining()) {
        row.writeToMemory(buffer.array(), (long) Platform.BYTE_ARRAY_OFFSET + buffer.position());
        buffer.position(buffer.position() + size);
      } else {
        drain();
        row.writeToStream(out, buffer.array());
      }
    } catch (IOException e) {
      throw RowSerializer.unwrapped(e);
    }
    return this;
  }

  @Override
  public <T> SerializationStream writeObject(T value, ClassTag<T> tag) {
    throw RowSerializer.notInShuffles();
  }

  @Override
  public void flush() {
    try {
      drain();
      out.flush();
    } catch (IOException e) {
      throw RowSerializer.unwrapped(e);
    }
  }

  @Override
  public void close() {
    try (out) {
      drain();
    } catch (IOException e) {
      throw RowSerializer.unwrapped(e);
    }
  }

  private void drain() throws IOException {
    if (buffer.position() > 0) {
      out.write(buffer.array(), 0, buffer.position());
      buffer.clear();
    }
  }
}
