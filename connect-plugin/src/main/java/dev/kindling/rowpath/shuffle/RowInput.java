package dev.kindling.rowpath.shuffle;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.apache.spark.serializer.DeserializationStream;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.Platform;
import scala.Tuple2;
import scala.collection.AbstractIterator;
import scala.collection.Iterator;
import scala.reflect.ClassTag;

/** Reads the rows of one block, for one thread. A row is good until the next is taken. */
final class RowInput extends DeserializationStream {
  private final InputStream in;
  private final UnsafeRow row;
  private ByteBuffer buffer = ByteBuffer.allocate(RowSerializer.BUFFER_BYTES).limit(0);
  private boolean ended;

  RowInput(InputStream in, int fields) {
    this.in = in;
    row = new UnsafeRow(fields);
  }

  /** It closes the stream at its end, which frees the block for the next fetch. */
  @Override
  public Iterator<Tuple2<Object, Object>> asKeyValueIterator() {
    Tuple2<Object, Object> pair = new Tuple2<>(0, row);
    fill(Integer.BYTES);
    return new AbstractIterator<>() {
      @Override
      public boolean hasNext() {
        return buffer.hasRemaining();
      }

      @Override
      public Tuple2<Object, Object> next() {
        readRow();
        return pair;
      }
    };
  }

  @Override
  @SuppressWarnings("NullAway") // No key was written, and Spark's reader gives null too.
  public <T> T readKey(ClassTag<T> tag) {
    return null;
  }

  @Override
  @SuppressWarnings("unchecked")
  public <T> T readValue(ClassTag<T> tag) {
    fill(Integer.BYTES);
    readRow();
    return (T) row;
  }

  @Override
  public <T> T readObject(ClassTag<T> tag) {
    throw RowSerializer.notInShuffles();
  }

  @Override
  public void close() {
    try {
      in.close();
    } catch (IOException e) {
      throw RowSerializer.unwrapped(e);
    }
  }

  /** Fetches the next row's size too, so that asking for more rows moves no bytes. */
  private void readRow() {
    need(Integer.BYTES);
    int size = buffer.getInt();
    fill(Math.addExact(size, Integer.BYTES));
    need(size);
    row.pointTo(buffer.array(), (long) Platform.BYTE_ARRAY_OFFSET + buffer.position(), size);
    buffer.position(buffer.position() + size);
  }

  private void need(int bytes) {
    if (bytes < 0 || buffer.remaining() < bytes) {
      throw RowSerializer.unwrapped(new EOFException("a shuffle block ends within a row"));
    }
  }

  /** Afterwards the buffer has so many bytes, or all that the stream had. */
  private void fill(int bytes) {
    if (buffer.remaining() >= bytes || ended) {
      return;
    }
    buffer = bytes > buffer.capacity() ? ByteBuffer.allocate(bytes).put(buffer) : buffer.compact();
    try {
      int read = in.readNBytes(buffer.array(), buffer.position(), buffer.remaining());
      ended = read < buffer.remaining();
      buffer.position(buffer.position() + read).flip();
    } catch (IOException e) {
      throw RowSerializer.unwrapped(e);
    }
    if (ended) {
      close();
    }
  }
}
