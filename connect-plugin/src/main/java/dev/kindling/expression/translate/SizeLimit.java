package dev.kindling.expression.translate;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.kindling.kernels.emit.Emitter;
import dev.kindling.kernels.shape.Lowering;
import dev.kindling.kernels.shape.Shape;
import dev.kindling.kernels.shape.ShapeBuilder;
import dev.kindling.kernels.shape.Term;

/** Declines an expression whose code no single method could hold. */
final class SizeLimit {
  /** The longest function has under 2,000 bytes of code, and half of all nodes are leaves. */
  private static final int SURELY_FITS = 60;

  /** A node is at least 4 bytes of code, so there is no need to build these to know. */
  private static final int NEVER_FITS = Emitter.FORMAT_LIMIT / 4;

  /** Measuring is as dear as emitting, and a dashboard sends the same shape again and again. */
  private static final LoadingCache<Shape, Integer> BYTES =
      Caffeine.newBuilder()
          .maximumSize(256)
          .executor(Runnable::run)
          .build(shape -> Emitter.preferred().bytesInOneMethod(Lowering.inlined(shape).results()));

  static final String TOO_BIG = "too big for one method: ";

  private SizeLimit() {}

  static void check(Term term) {
    if (term.size() <= SURELY_FITS) {
      return;
    }
    Shape shape = new ShapeBuilder().output(term).build().shape();
    if (shape.nodes().size() > NEVER_FITS) {
      throw tooBig(shape.nodes().size() + " nodes");
    }
    int bytes = BYTES.get(shape);
    if (bytes > Emitter.FORMAT_LIMIT) {
      throw tooBig(bytes + " bytes");
    }
  }

  private static Unsupported tooBig(String size) {
    return new Unsupported(
        TOO_BIG + size + ", and the limit is " + Emitter.FORMAT_LIMIT + " bytes");
  }
}
