package dev.kindling.rowpath.shuffle;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import org.apache.spark.serializer.DeserializationStream;
import org.apache.spark.serializer.SerializationStream;
import org.apache.spark.serializer.SerializerInstance;
import org.apache.spark.sql.execution.UnsafeRowSerializer;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.unsafe.Platform;
import scala.reflect.ClassTag;

/**
 * The same bytes as Spark's serializer of rows: each row after its size, a big-endian int. Spark's
 * goes through the JDK's buffered streams, which lock three times to write a row and twice to read
 * it, and that costs more than moving the row.
 */
final class RowSerializer extends UnsafeRowSerializer {
  private static final long serialVersionUID = 1;

  /** As in Spark's streams. A task may have one open for each of 200 partitions. */
  static final int BUFFER_BYTES = 8192;

  private final int fields;
  private final SQLMetric dataSize;

  RowSerializer(int fields, SQLMetric dataSize) {
    super(fields, dataSize);
    this.fields = fields;
    this.dataSize = dataSize;
  }

  @Override
  public SerializerInstance newInstance() {
    return new SerializerInstance() {
      @Override
      public SerializationStream serializeStream(OutputStream out) {
        return new RowOutput(out, dataSize);
      }

      @Override
      public DeserializationStream deserializeStream(InputStream in) {
        return new RowInput(in, fields);
      }

      @Override
      public <T> ByteBuffer serialize(T value, ClassTag<T> tag) {
        throw notInShuffles();
      }

      @Override
      public <T> T deserialize(ByteBuffer bytes, ClassTag<T> tag) {
        throw notInShuffles();
      }

      @Override
      public <T> T deserialize(ByteBuffer bytes, ClassLoader loader, ClassTag<T> tag) {
        throw notInShuffles();
      }
    };
  }

  /** Spark's serializer refuses the same calls. */
  static UnsupportedOperationException notInShuffles() {
    return new UnsupportedOperationException("a shuffle moves only streams of rows");
  }

  /** Spark's streams declare no exceptions, yet their callers tell failures apart by class. */
  static RuntimeException unwrapped(IOException e) {
    Platform.throwException(e);
    return new UncheckedIOException(e);
  }
}
