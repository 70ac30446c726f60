package dev.kindling.parquet;

import com.github.luben.zstd.ZstdDecompressCtx;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.jspecify.annotations.Nullable;

/**
 * parquet-java's codecs, except that the two common ones go from array to array. parquet-java's
 * streams copy each page several times, and at last into a new array.
 */
final class Codecs implements CompressionCodecFactory {
  private final CompressionCodecFactory usual;
  private @Nullable ZstdDecompressCtx zstd;

  private interface Codec {
    /** Returns the page's size. */
    int decompress(Bytes in, byte[] into, int expected);
  }

  Codecs(CompressionCodecFactory usual) {
    this.usual = usual;
  }

  /** parquet-java asks once for each column chunk, so no two columns share an array. */
  @Override
  public BytesInputDecompressor getDecompressor(CompressionCodecName codec) {
    return switch (codec) {
      case SNAPPY -> new IntoOneArray((in, into, _) -> Snappy.decompress(in, into));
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
      if (page.length - Snappy.SLACK < size) {
        page = new byte[Math.addExact(size, Snappy.SLACK)];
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
