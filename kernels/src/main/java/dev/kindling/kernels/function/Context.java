package dev.kindling.kernels.function;

import dev.kindling.kernels.data.Lane;
import dev.kindling.kernels.lanes.Value;
import java.util.Arrays;
import java.util.function.LongUnaryOperator;

/** What a function may ask of the tier that it is being built for. */
public interface Context {
  Formula.Result call(Formula.Overload overload, Value[] arguments);

  /** A number computed from a slot's value when the slots are bound. */
  Value derive(Value slot, Lane lane, LongUnaryOperator derivation);

  default Formula.Result call(Formula formula, Value... arguments) {
    Lane[] lanes = new Lane[arguments.length];
    Arrays.setAll(lanes, i -> arguments[i].lane());
    return call(formula.overload(Arrays.asList(lanes)), arguments);
  }
}
