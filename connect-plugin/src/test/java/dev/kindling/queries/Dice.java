package dev.kindling.queries;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The seeded choices of one query, and the names that it has used. */
final class Dice {
  private final SplittableRandom random;
  private int names;

  Dice(long seed) {
    random = new SplittableRandom(seed);
  }

  boolean chance(int percent) {
    return random.nextInt(100) < percent;
  }

  /** Both ends are included. */
  int between(int least, int most) {
    return random.nextInt(least, most + 1);
  }

  <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  @SafeVarargs
  final <T> T oneOf(T... choices) {
    return choices[random.nextInt(choices.length)];
  }

  /** Different ones in a random order, and all of them if there are too few. */
  <T> List<T> some(List<T> choices, int least, int most) {
    List<T> shuffled = new ArrayList<>(choices);
    Collections.shuffle(shuffled, random);
    return shuffled.stream().limit(between(least, most)).toList();
  }

  <T> List<T> times(int least, int most, Supplier<T> make) {
    return Stream.generate(make).limit(between(least, most)).toList();
  }

  /** The text, or nothing. */
  String maybe(int percent, String text) {
    return chance(percent) ? text : "";
  }

  /** No name occurs twice in a query, so no column needs a qualifier. */
  String name(String prefix) {
    return prefix + ++names;
  }
}
