package dev.kindling.kernels.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** The plugin's tests also compare the scanner with Jackson, on random records. */
class JsonScannerTest {
  @Test
  void aValueEndsWhereItDoesAndNoPrefixIsOne() {
    for (String json :
        List.of(
            "\"a\\\"é\\u00e9\\ud83d\\ude00 and more\"",
            "{ \"a\" : [1, -0.5e+3, true, false, null, {}, [ ]],\t\"\":\"\"}",
            "null")) {
      byte[] data = json.getBytes(UTF_8);
      assertThat(JsonScanner.valueEnd(data, 0, data.length)).as(json).isEqualTo(data.length);
      for (int end = 0; end < data.length; end++) {
        assertThat(JsonScanner.valueEnd(data, 0, end)).as(json).isEqualTo(JsonScanner.UNUSUAL);
      }
    }
  }

  @Test
  void whatParsersReadDifferentlyIsUnusual() {
    String texts =
        "[01] [1.] [.5] [+1] [1e] [-] [1,] [,1] [NaN] [truex] ['a'] {a:1} {\"a\":1,} {\"a\"} [1}"
            + " \"\t\" \"\\x\" \"\\u12g4\" \"\\ud83d\" \"\\ude00\\ud83d\" {\"\\u0000\":1} ";
    for (String json : (texts + "[".repeat(200) + "]".repeat(200)).split(" ", -1)) {
      byte[] data = json.getBytes(UTF_8);
      assertThat(JsonScanner.valueEnd(data, 0, data.length)).as(json).isEqualTo(-1);
    }
  }

  @Test
  void escapesAreResolved() {
    byte[] data = "a\\n\\/\\\\\\u0041\\u00e9\\u20AC\\ud83d\\ude00é".getBytes(UTF_8);
    byte[] target = new byte[data.length];
    int end = JsonScanner.unescape(data, 0, data.length, target, 0);
    assertThat(new String(target, 0, end, UTF_8)).isEqualTo("a\n/\\Aé€😀é");
  }

  @Test
  void utf8IsValidIfItSurvivesDecoding() {
    int[] edges = {
      0x41, 0x80, 0x8F, 0x90, 0x9F, 0xA0, 0xBF, 0xC1, 0xC2, 0xE0, 0xED, 0xF0, 0xF4, 255
    };
    Random random = new Random(1);
    for (int i = 0; i < 100_000; i++) {
      byte[] data = new byte[1 + random.nextInt(4)];
      for (int at = 0; at < data.length; at++) {
        data[at] = (byte) edges[random.nextInt(edges.length)];
      }
      assertThat(ByteScanner.isUtf8(data, 0, data.length))
          .isEqualTo(Arrays.equals(data, new String(data, UTF_8).getBytes(UTF_8)));
    }
  }
}
