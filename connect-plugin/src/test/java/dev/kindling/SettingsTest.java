package dev.kindling;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindling.spark.Mode;
import dev.kindling.spark.Settings;
import dev.kindling.testing.DocsTable;
import dev.kindling.testing.LocalSpark;
import java.io.IOException;
import org.apache.spark.SparkConf;
import org.apache.spark.internal.config.ConfigEntry;
import org.apache.spark.sql.internal.SQLConf;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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
        .contains("spark.kindling.mdoe is not a setting", Settings.MODE);
  }

  @ParameterizedTest
  @CsvSource({
    "spark.kindling.enabled, set spark.kindling.mode to auto or off",
    "spark.kindling.mod, Did you mean spark.kindling.mode?",
    "spark.Kindling.Tier, Did you mean spark.kindling.tier?",
    "spark.kindling.threads, 'spark.kindling.mode, spark.kindling.oneJob.maxRows, spark.kindling'"
  })
  void explainWarnsOfASessionsUnknownKey(String key, String advice) {
    String explain = "EXPLAIN SELECT id + 1 FROM range(3)";
    assertThat(LocalSpark.session(key + "=false").sql(explain).head().getString(0))
        .contains(key + " is not a setting", advice);
    assertThat(LocalSpark.session().sql(explain).head().getString(0))
        .doesNotContain("is not a setting");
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
