package dev.kindling.aggregate;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.network.util.JavaUtils;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.util.TaskCompletionListener;

/** Rows in a temporary file, which is compressed and encrypted as Spark's own are. */
final class SpilledRows implements Iterator<UnsafeRow> {
  private final DataInputStream in;
  private final UnsafeRow row;
  private long left;

  private SpilledRows(DataInputStream in, long count, int fields) {
    this.in = in;
    left = count;
    row = new UnsafeRow(fields);
  }

  static SpilledRows of(Iterator<UnsafeRow> rows, int fields) {
    SparkEnv env = SparkEnv.get();
    var block = env.blockManager().diskBlockManager().createTempLocalBlock();
    File file = block._2();
    TaskContext task = TaskContext.get();
    task.addTaskCompletionListener((TaskCompletionListener) _ -> file.delete());
    try {
      long count = 0;
      try (var out =
          new DataOutputStream(
              new BufferedOutputStream(
                  env.serializerManager().wrapStream(block._1(), new FileOutputStream(file))))) {
        for (; rows.hasNext(); count++) {
          byte[] bytes = rows.next().getBytes();
          out.writeInt(bytes.length);
          out.write(bytes);
        }
      }
      task.taskMetrics().incDiskBytesSpilled(file.length());
      var in =
          new DataInputStream(
              new BufferedInputStream(
                  env.serializerManager().wrapStream(block._1(), new FileInputStream(file))));
      task.addTaskCompletionListener((TaskCompletionListener) _ -> JavaUtils.closeQuietly(in));
      return new SpilledRows(in, count, fields);
    } catch (IOException e) {
      throw new UncheckedIOException("Kindling could not spill an aggregate to " + file, e);
    }
  }

  @Override
  public boolean hasNext() {
    return left > 0;
  }

  @Override
  public UnsafeRow next() {
    try {
      byte[] bytes = new byte[in.readInt()];
      in.readFully(bytes);
      row.pointTo(bytes, bytes.length);
      left--;
      return row;
    } catch (IOException e) {
      throw new UncheckedIOException("Kindling could not read a spilled aggregate", e);
    }
  }
}
