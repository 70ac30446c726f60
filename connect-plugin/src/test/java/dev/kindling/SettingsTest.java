package dev.kindling;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindling.support.Mode;
import dev.kindling.support.Settings;
import dev.kindling.testing.LocalSpark;
import org.junit.jupiter.api.Test;

class SettingsTest {
  @Test
  void aValueIsReadInAnyLetterCase() {
    var session = LocalSpark.session("spark.kindling.mode=Require");
    assertThat(Settings.mode(session.sessionState().conf())).isEqualTo(Mode.REQUIRE);
  }

  @Test
  void aMisspeltValueIsRefusedWithTheValidOnes() {
    assertThatThrownBy(() -> LocalSpark.session("spark.kindling.tier=fuzed"))
        .hasMessageContainingAll("fuzed", "primitives", "fused");
  }
}
