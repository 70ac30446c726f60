package dev.kindling.bench.micro;

import java.util.function.ToIntFunction;
import org.codehaus.commons.compiler.CompileException;
import org.codehaus.janino.ClassBodyEvaluator;

/** {@link Task#PIPELINE} in scalar Java. No model boxes a number. */
public final class Pipeline {
  /** What Janino's class implements. Public, because that class has a loader of its own. */
  public interface Compiled {
    int run(int[] in, int[] out);
  }

  /** The same text as {@link #loop}. */
  private static final String SOURCE =
      """
      public int run(int[] in, int[] out) {
        int count = 0;
        for (int row = 0; row < in.length; row++) {
          int value = in[row] + 10;
          if (value > 40) {
            out[count++] = value * 5;
          }
        }
        return count;
      }""";

  private Pipeline() {}

  static ToIntFunction<int[]> loop(Task.Input input) {
    int[] in = input.a;
    return out -> {
      int count = 0;
      for (int row = 0; row < in.length; row++) {
        int value = in[row] + 10;
        if (value > 40) {
          out[count++] = value * 5;
        }
      }
      return count;
    };
  }

  static ToIntFunction<int[]> janino(Task.Input input) {
    ClassBodyEvaluator compiler = new ClassBodyEvaluator();
    compiler.setImplementedInterfaces(new Class<?>[] {Compiled.class});
    try {
      compiler.cook(SOURCE);
      Compiled compiled = (Compiled) compiler.getClazz().getConstructor().newInstance();
      return out -> compiled.run(input.a, out);
    } catch (CompileException | ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  static ToIntFunction<int[]> iterators(Task.Input input) {
    return out -> {
      Operator last = new Times(new Above(new Plus(new Scan(input.a), 10), 40), 5);
      int count = 0;
      while (last.advance()) {
        out[count++] = last.value;
      }
      return count;
    };
  }

  private abstract static class Operator {
    int value;

    /** Sets {@link #value} to that of the next row, if there is one. */
    abstract boolean advance();
  }

  private static final class Scan extends Operator {
    private final int[] rows;
    private int next;

    Scan(int[] rows) {
      this.rows = rows;
    }

    @Override
    boolean advance() {
      if (next == rows.length) {
        return false;
      }
      value = rows[next++];
      return true;
    }
  }

  private static final class Plus extends Operator {
    private final Operator child;
    private final int addend;

    Plus(Operator child, int addend) {
      this.child = child;
      this.addend = addend;
    }

    @Override
    boolean advance() {
      boolean more = child.advance();
      value = child.value + addend;
      return more;
    }
  }

  private static final class Above extends Operator {
    private final Operator child;
    private final int bound;

    Above(Operator child, int bound) {
      this.child = child;
      this.bound = bound;
    }

    @Override
    boolean advance() {
      while (child.advance()) {
        value = child.value;
        if (value > bound) {
          return true;
        }
      }
      return false;
    }
  }

  private static final class Times extends Operator {
    private final Operator child;
    private final int factor;

    Times(Operator child, int factor) {
      this.child = child;
      this.factor = factor;
    }

    @Override
    boolean advance() {
      boolean more = child.advance();
      value = child.value * factor;
      return more;
    }
  }
}
