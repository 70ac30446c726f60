package dev.kindling.source.text;

import dev.kindling.bridge.RowReader;
import java.io.Closeable;
import java.io.IOException;

/** The records of a file, or of one split of it. */
interface RecordSource extends Closeable {
  /** Takes one step, which appends one row or none. Returns false at the end. */
  boolean advance(RowReader rows) throws IOException;
}
