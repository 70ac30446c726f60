package dev.kindling.expression.derived;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.testing.Answer;
import dev.kindling.testing.LocalSpark;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.apache.spark.sql.catalyst.expressions.Like;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is made of a string never depends on the bytes beside it, whatever the string holds. */
class InvalidUtf8Test {
  /** ASCII, continuation bytes, the first bytes of longer characters, and bytes never allowed. */
  private static final int[] BYTES = {' ', 'a', 'B', 0x80, 0xA9, 0xC3, 0xE2, 0xF0, 0xC0, 0xFF};

  private static final int MARGIN = 8;

  private final Random random = new Random(5);

  @Test
  void aSliceIsWhatSparkMakesOfARowPaddedWithZeros() {
    for (byte[] bytes : strings()) {
      int position = random.nextInt(-4, 5);
      int length = random.nextInt(5) == 0 ? Integer.MAX_VALUE : random.nextInt(-1, 5);
      assertThat(new Text.Slice(position, length).apply(between(bytes, 'x')).getBytes())
          .isEqualTo(between(bytes, 0).substringSQL(position, length).getBytes());
    }
  }

  @Test
  void noEditOrProbeSeesANeighbour() {
    List<Text.Edit> edits = new ArrayList<>(List.of(new Text.Slice(1, 2), new Text.Slice(-1, 1)));
    for (boolean flag : List.of(true, false)) {
      edits.addAll(List.of(new Text.Recase(true, flag), new Text.Recase(false, flag)));
      edits.addAll(List.of(new Text.Trim(true, flag), new Text.Trim(flag, true)));
    }
    List<Probe> probes = new ArrayList<>(List.of(new Probe.Length()));
    for (Relation relation : Relation.values()) {
      probes.add(new Probe.Against(relation, UTF8String.fromString("é"), false));
      probes.add(new Probe.Against(relation, UTF8String.fromString("aé"), true));
    }
    for (byte[] bytes : strings()) {
      // This neighbour would complete a character.
      UTF8String crowded = between(bytes, 0xA9);
      UTF8String alone = between(bytes, 0);
      for (Text.Edit edit : edits) {
        assertThat(edit.apply(crowded)).as("%s", edit).isEqualTo(edit.apply(alone));
      }
      for (Probe probe : probes) {
        assertThat(probe.of(crowded)).as("%s", probe).isEqualTo(probe.of(alone));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"%é%", "é%a", "%a%é", "_", "%\uFFFD%", "a_%"})
  void aPatternMatchesAsSparksDoes(String pattern) {
    Probe probe = Probe.like(pattern, '\\');
    Literal text = new Literal(UTF8String.fromString(pattern), DataTypes.StringType);
    var like = new Like(text, text, '\\');
    for (byte[] bytes : strings()) {
      assertThat(probe.of(between(bytes, 0xA9)) == 1)
          .isEqualTo(like.nullSafeEval(between(bytes, 0), text.value()));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"spark", "fused"})
  void aCutOffCharacterOfACachedTableEndsInZerosAsInSparksRows(String tier) {
    String rows = "SELECT string(unhex(IF(id % 2 = 0, 'C3', hex(4000 + id)))) s FROM range(300)";
    String query = "SELECT hex(c), count(*) FROM (SELECT substring(s, 1, 1) c FROM %s) GROUP BY c";
    List<String> expected =
        Answer.of(LocalSpark.stock(), query.formatted("(" + rows + " DISTRIBUTE BY s)"));
    assertThat(expected).contains("[C300,150]");

    var session = LocalSpark.session("spark.kindling.tier=" + tier);
    var table = session.sql(rows).cache();
    try {
      table.createOrReplaceTempView("cut");
      assertThat(Answer.of(session, query.formatted("cut"))).isEqualTo(expected);
    } finally {
      table.unpersist();
    }
  }

  private List<byte[]> strings() {
    List<byte[]> strings = new ArrayList<>();
    while (strings.size() < 2000) {
      byte[] bytes = new byte[random.nextInt(7)];
      for (int i = 0; i < bytes.length; i++) {
        bytes[i] = (byte) BYTES[random.nextInt(BYTES.length)];
      }
      strings.add(bytes);
    }
    return strings;
  }

  private static UTF8String between(byte[] bytes, int neighbour) {
    byte[] all = new byte[MARGIN + bytes.length + MARGIN];
    Arrays.fill(all, (byte) neighbour);
    System.arraycopy(bytes, 0, all, MARGIN, bytes.length);
    return UTF8String.fromBytes(all, MARGIN, bytes.length);
  }
}
