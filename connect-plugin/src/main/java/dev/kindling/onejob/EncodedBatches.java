package dev.kindling.onejob;

import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchCodec;
import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.kernels.vector.ValueType;
import java.util.ArrayList;
import java.util.List;

/** Batches as part of a task's result, which Kryo needs no registration for. */
final class EncodedBatches {
  private EncodedBatches() {}

  static List<byte[]> encode(BatchIterator batches) {
    List<byte[]> encoded = new ArrayList<>();
    BatchIterator bounded = batches.bounded();
    for (Batch batch = bounded.next(); batch != null; batch = bounded.next()) {
      encoded.add(BatchCodec.encode(batch));
    }
    return encoded;
  }

  static BatchIterator decode(List<byte[]> encoded, List<ValueType> types) {
    var unread = encoded.iterator();
    return () -> unread.hasNext() ? BatchCodec.decode(unread.next(), types) : null;
  }
}
