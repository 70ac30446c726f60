package dev.kindling.operator.exchange;

import org.apache.spark.SparkConf;
import org.apache.spark.SparkEnv;
import org.apache.spark.internal.config.package$;
import org.apache.spark.io.CompressionCodec$;
import org.apache.spark.io.LZ4CompressionCodec;
import org.apache.spark.shuffle.sort.SortShuffleManager;
import org.apache.spark.shuffle.sort.io.LocalDiskShuffleDataIO;
import org.apache.spark.util.Utils;

/** Who writes a shuffle's files, and who compresses them. The driver decides for both sides. */
enum ShuffleFormat {
  /** The shuffle manager's own writer and reader. */
  MANAGER,
  /** Kindling writes the map output, through the streams of the codec that Spark has been given. */
  CODEC,
  /** Kindling writes the map output, in {@link Frames} that are compressed with LZ4. */
  LZ4_FRAMES,
  /** Kindling writes the map output, in {@link Frames} that are not compressed. */
  PLAIN_FRAMES;

  static ShuffleFormat of(SparkEnv env) {
    SparkConf conf = env.conf();
    package$ config = package$.MODULE$;
    if (env.shuffleManager().getClass() != SortShuffleManager.class
        || !conf.get(config.SHUFFLE_IO_PLUGIN_CLASS())
            .equals(LocalDiskShuffleDataIO.class.getName())
        || Utils.isPushBasedShuffleEnabled(conf, true, true)) {
      return MANAGER;
    }
    if (!(Boolean) conf.get(config.SHUFFLE_COMPRESS())) {
      return PLAIN_FRAMES;
    }
    return CompressionCodec$.MODULE$.createCodec(conf).getClass() == LZ4CompressionCodec.class
        ? LZ4_FRAMES
        : CODEC;
  }

  boolean isDirect() {
    return this != MANAGER;
  }

  boolean hasFrames() {
    return this == LZ4_FRAMES || this == PLAIN_FRAMES;
  }
}
