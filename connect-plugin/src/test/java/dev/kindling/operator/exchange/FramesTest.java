package dev.kindling.operator.exchange;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FramesTest {
  private final Random random = new Random(2);

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void streamsJoinedEndToEndComeBack(boolean compresses) throws IOException {
    Frames.Output frames = new Frames.Output(compresses);
    ByteArrayOutputStream plain = new ByteArrayOutputStream();
    ByteArrayOutputStream framed = new ByteArrayOutputStream();
    for (int stream = 0; stream < 60; stream++) {
      try (OutputStream out = frames.open(framed)) {
        for (int part = 0; part < 3; part++) {
          byte[] bytes = new byte[random.nextInt(1 << random.nextInt(18))];
          if (stream % 5 == 0) {
            random.nextBytes(bytes);
          }
          out.write(bytes);
          plain.write(bytes);
        }
      }
    }
    assertThat(read(framed.toByteArray())).isEqualTo(plain.toByteArray());
    assertThat(framed.size() < plain.size()).isEqualTo(compresses);
  }

  @Test
  void anyDamageIsAnError() throws IOException {
    ByteArrayOutputStream framed = new ByteArrayOutputStream();
    try (OutputStream out = new Frames.Output(true).open(framed)) {
      out.write(new byte[3000]);
    }
    for (int at = 0; at < framed.size(); at++) {
      byte[] flipped = framed.toByteArray();
      flipped[at] ^= 4;
      byte[] cut = Arrays.copyOf(framed.toByteArray(), Math.max(1, at));
      assertThatThrownBy(() -> read(flipped)).isInstanceOf(IOException.class);
      assertThatThrownBy(() -> read(cut)).isInstanceOf(IOException.class);
    }
  }

  private static byte[] read(byte[] framed) throws IOException {
    return new Frames.Input().open(new ByteArrayInputStream(framed)).readAllBytes();
  }
}
