package dev.kindling.operator.exchange;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32C;
import net.jpountz.lz4.LZ4Factory;

/**
 * Streams of LZ4 blocks whose buffers last for a task. Spark's codec allocates 64 KB and a native
 * checksum for every partition of every task, which costs more than a small partition's rows.
 *
 * <p>A frame is a CRC-32C of the rest, the plain length, the stored length, and the stored bytes.
 * They are plain if the lengths are equal. Streams may be joined end to end.
 */
final class Frames {
  private static final int HEADER = 3 * Integer.BYTES;

  /** The reach of LZ4's matches. */
  private static final int MAX_PLAIN = 64 << 10;

  private static final LZ4Factory LZ4 = LZ4Factory.fastestInstance();

  private Frames() {}

  private static int checksum(byte[] frame, int start, int storedLength) {
    CRC32C crc = new CRC32C();
    crc.update(frame, start + Integer.BYTES, HEADER - Integer.BYTES + storedLength);
    return (int) crc.getValue();
  }

  /** Writes one stream after another. */
  static final class Output extends OutputStream {
    /** Below this, a call of the compressor saves too little. */
    private static final int MIN_COMPRESSED = 512;

    /** After each frame that shrinks by less than an eighth, more are left plain, up to this. */
    private static final int MAX_SKIPPED = 15;

    private final boolean compresses;
    private OutputStream target = OutputStream.nullOutputStream();
    private byte[] plain = new byte[HEADER];
    private byte[] compressed = {};
    private int length;
    private int backOff;
    private int toSkip;

    Output(boolean compresses) {
      this.compresses = compresses;
    }

    /** Starts a stream. Closing this closes the target. */
    OutputStream open(OutputStream target) {
      this.target = target;
      return this;
    }

    @Override
    public void write(int value) throws IOException {
      write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int from, int count) throws IOException {
      for (int done = 0; done < count; ) {
        int part = Math.min(count - done, MAX_PLAIN - length);
        if (plain.length < HEADER + length + part) {
          plain = Arrays.copyOf(plain, HEADER + Math.min(MAX_PLAIN, 2 * (length + part)));
        }
        System.arraycopy(bytes, from + done, plain, HEADER + length, part);
        length += part;
        done += part;
        if (length == MAX_PLAIN) {
          writeFrame();
        }
      }
    }

    @Override
    public void close() throws IOException {
      if (length > 0) {
        writeFrame();
      }
      target.close();
    }

    private void writeFrame() throws IOException {
      int stored = compresses && length >= MIN_COMPRESSED ? compress() : length;
      byte[] frame = stored == length ? plain : compressed;
      ByteBuffer header = ByteBuffer.wrap(frame);
      header.putInt(Integer.BYTES, length).putInt(2 * Integer.BYTES, stored);
      header.putInt(0, checksum(frame, 0, stored));
      length = 0;
      target.write(frame, 0, HEADER + stored);
    }

    /** The compressed length, or the plain one if it is not worth decompressing. */
    private int compress() {
      if (toSkip > 0) {
        toSkip--;
        return length;
      }
      var compressor = LZ4.fastCompressor();
      int most = compressor.maxCompressedLength(plain.length);
      if (compressed.length < HEADER + most) {
        compressed = new byte[HEADER + most];
      }
      int stored = compressor.compress(plain, HEADER, length, compressed, HEADER, most);
      boolean pays = stored < length - length / 8;
      toSkip = pays ? 0 : backOff;
      backOff = pays ? 0 : Math.min(MAX_SKIPPED, 2 * backOff + 1);
      return pays ? stored : length;
    }
  }

  /** Reads one stream after another. A damaged frame is an {@link IOException}. */
  static final class Input extends InputStream {
    private InputStream source = InputStream.nullInputStream();

    // What has been read from the source and not yet taken as a frame.
    private byte[] buffer = new byte[4 << 10];
    private int start;
    private int end;

    private byte[] decompressed = {};

    // What is left of the current frame.
    private byte[] plain = {};
    private int position;
    private int limit;

    /** Starts a stream. Closing this closes the source. */
    InputStream open(InputStream source) {
      this.source = source;
      start = 0;
      end = 0;
      position = 0;
      limit = 0;
      return this;
    }

    @Override
    public int read() throws IOException {
      return position < limit || nextFrame() ? plain[position++] & 0xFF : -1;
    }

    @Override
    public int read(byte[] into, int at, int count) throws IOException {
      if (count == 0) {
        return 0;
      }
      if (position == limit && !nextFrame()) {
        return -1;
      }
      int part = Math.min(count, limit - position);
      System.arraycopy(plain, position, into, at, part);
      position += part;
      return part;
    }

    @Override
    public void close() throws IOException {
      source.close();
    }

    private boolean nextFrame() throws IOException {
      if (!fill(HEADER)) {
        check(start == end);
        return false;
      }
      ByteBuffer header = ByteBuffer.wrap(buffer, start, HEADER);
      int crc = header.getInt();
      int length = header.getInt();
      int stored = header.getInt();
      check(0 < stored && stored <= length && length <= MAX_PLAIN);
      check(fill(HEADER + stored) && crc == checksum(buffer, start, stored));
      if (stored == length) {
        plain = buffer;
        position = start + HEADER;
      } else {
        if (decompressed.length < length) {
          decompressed = new byte[Math.min(MAX_PLAIN, 2 * length)];
        }
        var decompressor = LZ4.safeDecompressor();
        check(
            length
                == decompressor.decompress(
                    buffer, start + HEADER, stored, decompressed, 0, length));
        plain = decompressed;
        position = 0;
      }
      limit = position + length;
      start += HEADER + stored;
      return true;
    }

    /** Reads until so many bytes are in the buffer, and returns false if the source ends first. */
    private boolean fill(int count) throws IOException {
      if (count > buffer.length - start) {
        byte[] next = count > buffer.length / 2 ? new byte[4 * count] : buffer;
        System.arraycopy(buffer, start, next, 0, end - start);
        buffer = next;
        end -= start;
        start = 0;
      }
      while (end - start < count) {
        int read = source.read(buffer, end, buffer.length - end);
        if (read < 0) {
          return false;
        }
        end += read;
      }
      return true;
    }

    private static void check(boolean isSound) throws IOException {
      if (!isSound) {
        throw new IOException("a shuffle block is cut short or corrupt");
      }
    }
  }
}
