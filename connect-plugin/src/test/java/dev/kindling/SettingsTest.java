package dev.kindling;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindling.support.Mode;
import dev.kindling.support.Settings;
import dev.kindling.testing.DocsTable;
import dev.kindling.testing.LocalSpark;
import java.io.IOException;
import org.apache.spark.SparkConf;
import org.apache.spark.internal.config.ConfigEntry;
import org.apache.spark.sql.internal.SQLConf;
import org.junit.jupiter.api.Test;

class SettingsTest {
  @Test
  void aValueIsReadInAnyLetterCase() {
    var session = LocalSpark.session("spark.kindling.mode=Require");
    assertThat(Settings.mode(session.sessionState().conf())).isEqualTo(Mode.REQUIRE);
  }

  @Test
  void aMisspeltKeyIsNamedWithTheRealOnes() {
    SparkConf conf = new SparkConf(false).set(Settings.MODE, "off").set(Settings.SHAPES_DIR, "/x");
    assertThat(Settings.unknownKeys(conf)).isEmpty();
    assertThat(Settings.unknownKeys(conf.set("spark.kindling.mdoe", "off")).orElseThrow())
        .contains("ignores [spark.kindling.mdoe]", Settings.MODE);
  }

  @Test
  void aServersSettingIsRefusedInASession() {
    assertThatThrownBy(() -> LocalSpark.session(Settings.SHAPES_DIR + "=/x"))
        .hasMessageContaining("static");
  }

  @Test
  void theDocsListEverySettingAsItIsDefined() throws IOException {
    StringBuilder table =
        new StringBuilder("| setting | scope | default | meaning |\n|---|---|---|---|\n");
    for (ConfigEntry<?> entry : Settings.all()) {
      String value = entry.defaultValueString();
      table.append(
          "| `%s` | %s | %s | %s |\n"
              .formatted(
                  entry.key(),
                  SQLConf.isStaticConfigKey(entry.key()) ? "server" : "session",
                  value.isEmpty() ? "none" : "`" + value + "`",
                  entry.doc()));
    }
    DocsTable.assertCurrent("settings.md", table.toString());
  }

  @Test
  void aMisspeltValueIsRefusedWithTheValidOnes() {
    assertThatThrownBy(() -> LocalSpark.session("spark.kindling.tier=fuzed"))
        .hasMessageContainingAll("fuzed", "primitives", "fused");
  }
}
