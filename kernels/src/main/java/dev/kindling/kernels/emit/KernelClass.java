package dev.kindling.kernels.emit;

import dev.kindling.kernels.run.Call;
import dev.kindling.kernels.run.Loops;
import java.util.List;

/** An emitted class, measured and not yet loaded. */
public final class KernelClass {
  /** A method and the length of its code, which is what HotSpot's limits count. */
  public record Method(String name, int bytes) {}

  private final String name;
  private final byte[] bytes;
  private final List<Method> methods;
  private final List<Call> calls;

  KernelClass(String name, byte[] bytes, List<Method> methods, List<Call> calls) {
    this.name = name;
    this.bytes = bytes;
    this.methods = methods;
    this.calls = calls;
  }

  public String name() {
    return name;
  }

  public byte[] bytes() {
    return bytes.clone();
  }

  public List<Method> methods() {
    return methods;
  }

  /** The calls that compute the results, in order. */
  public List<Call> calls() {
    return calls;
  }

  /**
   * Loads it in a loader of its own, so that it unloads when nothing uses it. A hidden class would
   * do that too, but stack traces leave those out.
   */
  public Loops load() {
    try {
      return (Loops) new OneClassLoader().define(name, bytes).getConstructor().newInstance();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("cannot make a " + name, e);
    }
  }

  private static final class OneClassLoader extends ClassLoader {
    OneClassLoader() {
      super(Loops.class.getClassLoader());
    }

    Class<?> define(String name, byte[] bytes) {
      return defineClass(name, bytes, 0, bytes.length);
    }
  }
}
