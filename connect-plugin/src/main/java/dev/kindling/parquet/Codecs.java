package dev.kindling.parquet;

import com.github.luben.zstd.ZstdDecompressCtx;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.jspecify.annotations.Nullable;
import org.xerial.snappy.Snappy;

/**
 * parquet-java's codecs, except that the libraries of the two common ones are called from array to
 * array. parquet-java's streams copy each page several times, and at last into a new array.
 */
final class Codecs implements CompressionCodecFactory {
  private final CompressionCodecFactory usual;
  private @Nullable ZstdDecompressCtx zstd;

  private interface Codec {
    /** Returns the page's size, and writes no more than the size that is expected. */
    int decompress(Bytes in, byte[] into, int expected) throws IOException;
  }

  Codecs(CompressionCodecFactory usual) {
    this.usual = usual;
  }

  /** parquet-java asks once for each column chunk, so no two columns share an array. */
  @Override
  public BytesInputDecompressor getDecompressor(CompressionCodecName codec) {
    return switch (codec) {
      case SNAPPY -> new IntoOneArray(Codecs::snappy);
      case ZSTD -> new IntoOneArray(this::zstd);
      default -> usual.getDecompressor(codec);
    };
  }

  @Override
  public BytesInputCompressor getCompressor(CompressionCodecName codec) {
    return usual.getCompressor(codec);
  }

  @Override
  public void release() {
    usual.release();
    if (zstd != null) {
      zstd.close();
      zstd = null;
    }
  }

  private static int snappy(Bytes in, byte[] into, int expected) throws IOException {
    // The library writes as much as the page says, whatever the size of the array.
    Declined.unless(
        Snappy.uncompressedLength(in.data(), in.position(), in.remaining()) == expected);
    return Snappy.uncompress(in.data(), in.position(), in.remaining(), into, 0);
  }

  private int zstd(Bytes in, byte[] into, int expected) {
    if (zstd == null) {
      zstd = new ZstdDecompressCtx();
    }
    return zstd.decompressByteArray(into, 0, expected, in.data(), in.position(), in.remaining());
  }

  private static final class IntoOneArray implements BytesInputDecompressor {
    private final Codec codec;
    private byte[] page = {};

    IntoOneArray(Codec codec) {
      this.codec = codec;
    }

    @Override
    public BytesInput decompress(BytesInput compressed, int size) throws IOException {
      if (size == 0) {
        return BytesInput.empty();
      }
      Declined.unless(size > 0);
      if (page.length - Bytes.SLACK < size) {
        page = new byte[Math.addExact(size, Bytes.SLACK)];
      }
      Declined.unless(codec.decompress(Bytes.of(compressed), page, size) == size);
      return BytesInput.from(page, 0, size);
    }

    /** Only for a direct allocator, which Kindling does not set. */
    @Override
    public void decompress(ByteBuffer input, int compressedSize, ByteBuffer output, int size) {
      throw new UnsupportedOperationException("pages are decompressed on the heap");
    }

    @Override
    public void release() {}
  }
}
