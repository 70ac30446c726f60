package dev.kindling.status;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.testing.LocalSpark;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;

class VersionTest {
  @Test
  void theStatusHasTheBuildsVersionAsANumber() {
    assertThat(Version.number("1.20.3-SNAPSHOT")).isEqualTo(1_020_003);
    Row row =
        LocalSpark.session()
            .sql("SELECT value FROM kindling_stats() WHERE name = 'version'")
            .first();
    assertThat(row.getLong(0)).isEqualTo(Version.number(Version.text()));
  }
}
