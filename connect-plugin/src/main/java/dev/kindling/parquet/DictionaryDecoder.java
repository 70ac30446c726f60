package dev.kindling.parquet;

import static java.util.Objects.requireNonNull;

import org.apache.parquet.column.Encoding;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.jspecify.annotations.Nullable;

/**
 * A decoder of pages that hold either dictionary ids or plain values. A batch of ids alone stays
 * so, and its values are looked up only when they are read.
 */
abstract sealed class DictionaryDecoder implements Decoder permits NumberDecoder, BytesDecoder {
  final Validity validity;
  final int[] ids;
  private int entries;
  private @Nullable Bytes page;
  private boolean pageHasIds;
  private @Nullable Runs runs;
  private boolean onlyIds;
  private int size;

  DictionaryDecoder(int capacity) {
    validity = new Validity(capacity);
    ids = new int[capacity];
  }

  abstract void readDictionary(Bytes page, int count);

  abstract void readPlain(Bytes page, int at, int count);

  abstract void skipPlain(Bytes page, int count);

  /** Turns these of the batch's ids into plain values. */
  abstract void lookUp(int at, int count);

  abstract ColumnVector idVector();

  abstract ColumnVector plainVector();

  @Override
  public final Validity validity() {
    return validity;
  }

  @Override
  public final void startChunk(@Nullable Bytes dictionary, int count) {
    entries = dictionary == null ? -1 : count;
    if (dictionary != null) {
      Declined.unless(count >= 0 && count <= dictionary.remaining());
      readDictionary(dictionary, count);
    }
  }

  @Override
  public final void startPage(Encoding encoding, Bytes values) {
    pageHasIds = encoding.usesDictionary();
    if (!pageHasIds && encoding != Encoding.PLAIN) {
      throw new Declined(Reason.ENCODING);
    }
    page = values;
    if (pageHasIds) {
      Declined.unless(entries >= 0);
      // A page of nulls may lack even the width.
      runs = new Runs(values, values.remaining() == 0 ? 1 : values.readByte(), entries);
    }
  }

  @Override
  public final void startBatch() {
    size = 0;
    onlyIds = entries > 0;
  }

  @Override
  public final void read(int count) {
    if (pageHasIds) {
      requireNonNull(runs).readInts(ids, size, count);
      if (!onlyIds) {
        lookUp(size, count);
      }
    } else {
      if (onlyIds) {
        onlyIds = false;
        lookUp(0, size);
      }
      readPlain(requireNonNull(page), size, count);
    }
    size += count;
  }

  @Override
  public final void skip(int count) {
    if (pageHasIds) {
      requireNonNull(runs).readInts(ids, size, count);
    } else {
      skipPlain(requireNonNull(page), count);
    }
  }

  @Override
  public final ColumnVector finishBatch() {
    if (!onlyIds) {
      return plainVector();
    }
    validity.spread(ids);
    return idVector();
  }
}
