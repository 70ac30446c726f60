package dev.kindling.source.text;

import dev.kindling.bridge.RowReader;
import dev.kindling.source.text.RecordParser.Result;
import org.apache.hadoop.io.Text;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.HadoopFileLinesReader;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;

/**
 * A split with a record on each line. Spark's reader of lines deals with compression, the ends of
 * the split, the kinds of line break and the byte order mark.
 */
final class LineRecords implements RecordSource {
  /** After so many unusual lines in a row, Kindling's parser tries only one line in as many. */
  private static final int PATIENCE = 16;

  /** Makes Spark's parser, which is costly, when the first unusual line is met. */
  interface SparkParserFactory {
    LineParser create(boolean atFirstRecord);
  }

  interface LineParser {
    Iterator<InternalRow> parse(Text line);
  }

  private final HadoopFileLinesReader lines;
  private final RecordParser parser;
  private final SparkParserFactory factory;
  private @Nullable LineParser spark;

  /** What Spark made of the latest unusual line. A JSON array gives a row for each element. */
  private @Nullable Iterator<InternalRow> pending;

  private long ordinary;
  private long unusual;
  private long unusualInARow;

  LineRecords(HadoopFileLinesReader lines, RecordParser parser, SparkParserFactory factory) {
    this.lines = lines;
    this.parser = parser;
    this.factory = factory;
  }

  @Override
  public boolean advance(RowReader rows) {
    if (pending != null) {
      if (pending.hasNext()) {
        rows.append(pending.next());
        return true;
      }
      pending = null;
    }
    if (!lines.hasNext()) {
      return false;
    }
    Text line = lines.next();
    if (parser.ignores(line.getBytes(), 0, line.getLength())) {
      return true;
    }
    Result result =
        unusualInARow < PATIENCE || unusualInARow % PATIENCE == 0
            ? parser.parse(line.getBytes(), 0, line.getLength())
            : Result.UNUSUAL;
    if (result == Result.UNUSUAL) {
      askSpark(line);
      return true;
    }
    ordinary++;
    unusualInARow = 0;
    if (result == Result.ROW) {
      rows.append(parser.row());
    }
    return true;
  }

  private void askSpark(Text line) {
    if (spark == null) {
      spark = factory.create(ordinary == 0);
    }
    unusual++;
    unusualInARow++;
    pending = spark.parse(line);
  }

  @Override
  public void close() {
    TextReads.add(ordinary, unusual);
    lines.close();
  }
}
