package dev.kindling.operator.exchange;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.NoSuchElementException;
import org.apache.spark.serializer.DeserializationStream;
import org.apache.spark.serializer.SerializationStream;
import org.apache.spark.serializer.Serializer;
import org.apache.spark.serializer.SerializerInstance;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;
import scala.collection.AbstractIterator;
import scala.collection.Iterator;
import scala.reflect.ClassTag;

/**
 * A shuffle's records: each chunk after its length. As with Spark's rows, the key is left out,
 * since it is only the partition.
 */
final class ChunkSerializer extends Serializer implements Serializable {
  private static final long serialVersionUID = 1;

  /** Writes one record, and returns its length. */
  static int write(byte[] chunk, OutputStream out) throws IOException {
    out.write(ByteBuffer.allocate(Integer.BYTES).putInt(chunk.length).array());
    out.write(chunk);
    return Integer.BYTES + chunk.length;
  }

  /** The next record; null at the end of the stream, which it then closes. */
  private static byte @Nullable [] read(InputStream in) throws IOException {
    byte[] header = new byte[Integer.BYTES];
    int read = in.readNBytes(header, 0, header.length);
    if (read == 0) {
      in.close();
      return null;
    }
    int length = ByteBuffer.wrap(header).getInt();
    if (read == header.length && length >= 0) {
      byte[] chunk = new byte[length];
      if (in.readNBytes(chunk, 0, length) == length) {
        return chunk;
      }
    }
    throw new IOException("a shuffle block is cut short or corrupt");
  }

  @Override
  public boolean supportsRelocationOfSerializedObjects() {
    return true;
  }

  @Override
  public SerializerInstance newInstance() {
    return new Instance();
  }

  private static final class Instance extends SerializerInstance {
    @Override
    public SerializationStream serializeStream(OutputStream out) {
      return new Output(out);
    }

    @Override
    public DeserializationStream deserializeStream(InputStream in) {
      return new Input(in);
    }

    @Override
    public <T> ByteBuffer serialize(T value, ClassTag<T> tag) {
      throw onlyRecords();
    }

    @Override
    public <T> T deserialize(ByteBuffer bytes, ClassTag<T> tag) {
      throw onlyRecords();
    }

    @Override
    public <T> T deserialize(ByteBuffer bytes, ClassLoader loader, ClassTag<T> tag) {
      throw onlyRecords();
    }
  }

  private static UnsupportedOperationException onlyRecords() {
    return new UnsupportedOperationException("this serializer is only for a shuffle's records");
  }

  private static final class Output extends SerializationStream {
    private final OutputStream out;

    Output(OutputStream out) {
      this.out = out;
    }

    @Override
    public <T> SerializationStream writeKey(T key, ClassTag<T> tag) {
      return this;
    }

    @Override
    public <T> SerializationStream writeObject(T chunk, ClassTag<T> tag) {
      unchecked(() -> write((byte[]) chunk, out));
      return this;
    }

    @Override
    public void flush() {
      unchecked(out::flush);
    }

    @Override
    public void close() {
      unchecked(out::close);
    }
  }

  private static final class Input extends DeserializationStream {
    private final InputStream in;

    Input(InputStream in) {
      this.in = in;
    }

    /** Spark's own would end each block with an exception, which costs more than a small block. */
    @Override
    public Iterator<Tuple2<Object, Object>> asKeyValueIterator() {
      return new AbstractIterator<>() {
        private byte @Nullable [] chunk;
        private boolean ended;

        @Override
        public boolean hasNext() {
          if (chunk == null && !ended) {
            chunk = nextChunk();
            ended = chunk == null;
          }
          return !ended;
        }

        @Override
        public Tuple2<Object, Object> next() {
          if (!hasNext()) {
            throw new NoSuchElementException();
          }
          var record = new Tuple2<Object, Object>(0, chunk);
          chunk = null;
          return record;
        }
      };
    }

    @Override
    @SuppressWarnings("unchecked")
    public <T> T readKey(ClassTag<T> tag) {
      return (T) Integer.valueOf(0);
    }

    @Override
    @SuppressWarnings("unchecked")
    public <T> T readObject(ClassTag<T> tag) {
      byte[] chunk = nextChunk();
      if (chunk == null) {
        throw asIs(new EOFException());
      }
      return (T) chunk;
    }

    private byte @Nullable [] nextChunk() {
      try {
        return read(in);
      } catch (IOException e) {
        throw asIs(e);
      }
    }

    @Override
    public void close() {
      unchecked(in::close);
    }
  }

  private interface Io {
    void run() throws IOException;
  }

  private static void unchecked(Io action) {
    try {
      action.run();
    } catch (IOException e) {
      throw asIs(e);
    }
  }

  /** Scala declares no checked exceptions, but its callers catch them by their own class. */
  @SuppressWarnings("unchecked")
  private static <E extends Exception> RuntimeException asIs(IOException e) throws E {
    throw (E) e;
  }
}
