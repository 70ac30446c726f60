package dev.kindling.bench.micro;

import dev.kindling.kernels.data.Lane;
import dev.kindling.kernels.function.Comparisons;
import dev.kindling.kernels.function.Integers;
import dev.kindling.kernels.shape.BoundShape;
import dev.kindling.kernels.shape.ShapeBuilder;
import dev.kindling.kernels.shape.Term;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** What the {@link Model}s compute. */
public enum Task {
  /** Wraps on overflow, as the Java that it is compared with does. */
  PIPELINE("add 10, keep > 40, times 5"),
  /** Checks for overflow, as Spark does in ANSI mode. */
  SUM("a + b");

  /** Too many for a branch predictor to learn, and few enough to stay in the second-level cache. */
  public static final int ROWS = 1 << 16;

  /** Two columns of numbers from 0 to 99. */
  static final class Input {
    final int[] a;
    final int[] b;

    Input(int rows) {
      SplittableRandom random = new SplittableRandom(1);
      a = random.ints(rows, 0, 100).toArray();
      b = random.ints(rows, 0, 100).toArray();
    }
  }

  private final String title;

  Task(String title) {
    this.title = title;
  }

  public String title() {
    return title;
  }

  int[] answer(Input input) {
    return switch (this) {
      case PIPELINE ->
          Arrays.stream(input.a).map(x -> x + 10).filter(x -> x > 40).map(x -> x * 5).toArray();
      case SUM -> IntStream.range(0, input.a.length).map(i -> input.a[i] + input.b[i]).toArray();
    };
  }

  BoundShape shape() {
    Term a = new Term.Column(Lane.INT, 0);
    Term b = new Term.Column(Lane.INT, 1);
    return switch (this) {
      case PIPELINE -> {
        Term added = Term.apply(Integers.ADD.wrapping(), a, Term.of(10));
        yield new ShapeBuilder()
            .keep(Term.apply(Comparisons.GT, added, Term.of(40)))
            .output(Term.apply(Integers.MULTIPLY.wrapping(), added, Term.of(5)))
            .build();
      }
      case SUM -> new ShapeBuilder().output(Term.apply(Integers.ADD.raising(), a, b)).build();
    };
  }
}
