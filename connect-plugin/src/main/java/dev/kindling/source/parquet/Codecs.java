package dev.kindling.source.parquet;

import com.github.luben.zstd.ZstdDecompressCtx;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.jspecify.annotations.Nullable;

/**
 * parquet-java's codecs, with two changes. A data page stays compressed until it is needed. And the
 * two common codecs go from array to array, where parquet-java's streams copy a page several times.
 */
final class Codecs implements CompressionCodecFactory {
  private final CompressionCodecFactory usual;
  private @Nullable ZstdDecompressCtx zstd;
  private boolean deferring;
  private @Nullable Compressed deferred;

  /** Bytes as the file has them, and their size once they are decompressed. */
  record Compressed(CompressionCodecName codec, BytesInput bytes, int size) {}

  /** A data page. If it has a compressed body, that stands for the page's own empty one. */
  record StoredPage(DataPage header, @Nullable Compressed body) {}

  Codecs(CompressionCodecFactory usual) {
    this.usual = usual;
  }

  /** parquet-java has no way to pass over a page, so the decompressor only takes note of it. */
  @Nullable StoredPage nextPage(PageReader pages) {
    deferring = true;
    deferred = null;
    try {
      DataPage page = pages.readPage();
      return page == null ? null : new StoredPage(page, deferred);
    } finally {
      deferring = false;
    }
  }

  /** The length of the array that {@link #decompress} needs. */
  static int room(Compressed page) {
    Declined.unless(page.size() >= 0);
    return isOwn(page.codec()) ? Math.addExact(page.size(), Snappy.SLACK) : 0;
  }

  BytesInput decompress(Compressed page, byte[] into) throws IOException {
    int size = page.size();
    if (!isOwn(page.codec())) {
      return usual.getDecompressor(page.codec()).decompress(page.bytes(), size);
    }
    if (size == 0) {
      return BytesInput.empty();
    }
    Bytes in = Bytes.of(page.bytes());
    int found =
        page.codec() == CompressionCodecName.SNAPPY
            ? Snappy.decompress(in, into)
            : zstd(in, into, size);
    Declined.unless(found == size);
    return BytesInput.from(into, 0, size);
  }

  @Override
  public BytesInputDecompressor getDecompressor(CompressionCodecName codec) {
    return new BytesInputDecompressor() {
      @Override
      public BytesInput decompress(BytesInput bytes, int size) throws IOException {
        Compressed page = new Compressed(codec, bytes, size);
        if (deferring) {
          deferred = page;
          return BytesInput.empty();
        }
        return Codecs.this.decompress(page, new byte[room(page)]);
      }

      // Only for a direct allocator, which Kindling does not set.
      @Override
      public void decompress(ByteBuffer input, int compressedSize, ByteBuffer output, int size) {
        throw new UnsupportedOperationException("pages are decompressed on the heap");
      }

      @Override
      public void release() {}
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

  private static boolean isOwn(CompressionCodecName codec) {
    return codec == CompressionCodecName.SNAPPY || codec == CompressionCodecName.ZSTD;
  }

  private int zstd(Bytes in, byte[] into, int expected) {
    if (zstd == null) {
      zstd = new ZstdDecompressCtx();
    }
    return zstd.decompressByteArray(into, 0, expected, in.data(), in.position(), in.remaining());
  }
}
