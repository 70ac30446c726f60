package dev.kindling.source.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.commons.lang3.SerializationUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.util.SerializableConfiguration;
import org.junit.jupiter.api.Test;

class PlainConfigurationTest {
  @Test
  void anExecutorReadsTheSameSettings() {
    Configuration settings = new Configuration();
    settings.set("folder", "/données");
    settings.set("file", "${folder}/a");
    Configuration read =
        SerializationUtils.clone(new SerializableConfiguration(new PlainConfiguration(settings)))
            .value();
    assertThat(read).containsExactlyInAnyOrderElementsOf(settings);
    assertThat(read.get("file")).isEqualTo("/données/a");
  }
}
