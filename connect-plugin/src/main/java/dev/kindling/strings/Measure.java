package dev.kindling.strings;

import dev.kindling.kernels.data.Lane;
import java.io.Serializable;

/** A boolean or an int that is derived from strings, and that a kernel reads as a column. */
public sealed interface Measure extends Serializable {
  record Single(Text text, Probe probe) implements Measure {}

  record Pair(Text left, Relation relation, Text right) implements Measure {}

  default Lane lane() {
    return this instanceof Single(Text _, Probe.Length _) ? Lane.INT : Lane.BOOL;
  }
}
