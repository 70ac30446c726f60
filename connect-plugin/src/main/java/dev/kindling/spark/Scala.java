package dev.kindling.spark;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.PartialFunction;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;
import scala.reflect.ClassTag;
import scala.runtime.BoxedUnit;

/** Conversions between Java's types and Scala's. */
public final class Scala {
  private Scala() {}

  /** A read-only view. It is slow to index when the sequence is a Scala list: iterate instead. */
  public static <T> List<T> list(scala.collection.Seq<T> seq) {
    return CollectionConverters.asJava(seq);
  }

  public static <T> Seq<T> seq(Collection<? extends T> items) {
    return CollectionConverters.asScala(List.<T>copyOf(items)).toList();
  }

  public static <K, V> scala.collection.immutable.Map<K, V> map(Map<K, V> entries) {
    return scala.collection.immutable.Map.from(CollectionConverters.asScala(entries));
  }

  public static <T> @Nullable T orNull(Option<T> option) {
    return option.isDefined() ? option.get() : null;
  }

  public static <T> ClassTag<T> tag(Class<T> type) {
    return scala.reflect.ClassTag$.MODULE$.apply(type);
  }

  /** A handler that takes every message. */
  public static PartialFunction<Object, BoxedUnit> handler(Consumer<Object> handle) {
    return PartialFunction.fromFunction(
        message -> {
          handle.accept(message);
          return BoxedUnit.UNIT;
        });
  }

  /** A rule for Catalyst's {@code transform} methods; it returns a node itself to leave it. */
  public static <T> PartialFunction<T, T> rule(Function<T, T> rewrite) {
    return PartialFunction.fromFunction(rewrite::apply);
  }
}
