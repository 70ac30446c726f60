package dev.kindling.source.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.testing.LocalSpark;
import dev.kindling.testing.Outcome;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReadBuffersTest {
  /** More than any other test reads at once, since the spare arrays are the JVM's. */
  private static final int SIZE = 40 << 20;

  @Test
  void anArrayGoesToAnotherReaderOnlyOnceItIsRecycled() {
    ReadBuffers first = new ReadBuffers();
    ByteBuffer marked = first.allocate(SIZE).put(0, (byte) 1);
    assertThat(new ReadBuffers().allocate(SIZE).get(0)).isZero();
    first.recycle();
    ByteBuffer again = new ReadBuffers().allocate(SIZE - 1).put(0, (byte) 2);
    assertThat(marked.get(0)).isEqualTo((byte) 2);
    assertThat(again.capacity()).isEqualTo(SIZE - 1);
    first.recycle();
    assertThat(new ReadBuffers().allocate(SIZE).get(0)).isZero();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void tasksThatShareArraysGiveSparksAnswers(boolean verifyPages, @TempDir Path folder) {
    String files = folder.resolve("large").toString();
    LocalSpark.stock()
        .sql("SELECT xxhash64(id) AS l, hex(xxhash64(-id)) AS s FROM range(0, 600000, 1, 2)")
        .write()
        .option("parquet.block.size", 2 << 20)
        .parquet(files);
    String sql = "SELECT bit_xor(xxhash64(l, s)), max(s) FROM parquet.`" + files + "`";
    Outcome expected = Outcome.of(LocalSpark.stock(), sql);
    Readers readers = Readers.fromNow();
    Outcome.of(LocalSpark.session("parquet.page.verify-checksum.enabled=" + verifyPages), sql)
        .assertSameAs(expected, sql);
    assertThat(readers.used()).containsExactly("kindling");
  }
}
