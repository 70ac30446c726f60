package dev.kindling.source.parquet;

import java.io.DataOutput;
import java.io.IOException;
import java.util.Properties;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableUtils;

/**
 * Hadoop's settings, written in Hadoop's format but without the name of each one's source. Hadoop
 * runs gzip once for each of a thousand such names, and every scan of every query would wait.
 */
final class PlainConfiguration extends Configuration {
  PlainConfiguration(Configuration settings) {
    super(settings);
  }

  /** Whether every setting is the same, before its variables are expanded. */
  boolean hasSameSettings(PlainConfiguration other) {
    return getProps().equals(other.getProps());
  }

  @Override
  public void write(DataOutput out) throws IOException {
    Properties settings = getProps();
    WritableUtils.writeVInt(out, settings.size());
    for (var setting : settings.entrySet()) {
      Text.writeString(out, (String) setting.getKey());
      Text.writeString(out, (String) setting.getValue());
      WritableUtils.writeCompressedStringArray(out, null);
    }
  }
}
