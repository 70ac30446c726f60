package dev.kindling.expression.derived;

import java.io.Serializable;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** A string that needs no kernel and cannot raise. */
public sealed interface Leaf extends Serializable permits Text, Leaf.Constant {
  record Constant(@Nullable UTF8String value) implements Leaf {}
}
