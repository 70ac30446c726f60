package dev.kindling.kernels.function;

/** A function that can fail, in each of the ways to treat a failure. */
public record Fallible(Function wrapping, Function nulling, Function raising, Function deferring) {
  public Function on(OnError onError) {
    return switch (onError) {
      case WRAP -> wrapping;
      case NULL -> nulling;
      case RAISE -> raising;
      case DEFER -> deferring;
    };
  }
}
