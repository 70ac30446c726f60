package dev.kindling.expression.translate;

import dev.kindling.kernels.Engine;
import dev.kindling.kernels.data.Lane;
import dev.kindling.kernels.emit.Emitter;
import dev.kindling.kernels.emit.KernelClass;
import dev.kindling.kernels.shape.BoundShape;
import dev.kindling.kernels.shape.Lowering;
import dev.kindling.kernels.shape.Node;
import dev.kindling.kernels.shape.Shape;
import dev.kindling.kernels.shape.ShapeBuilder;
import dev.kindling.kernels.shape.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.columnar.DOUBLE;
import org.apache.spark.sql.execution.columnar.INT;
import org.apache.spark.sql.execution.columnar.LONG;

/**
 * The fused class for a list of outputs, built and not loaded: what {@code kindling emit} shows.
 *
 * @param slots the literals, in slot order, as kernels see them: a date is its days since 1970
 * @param classFiles by binary class name; empty if every output is declined
 */
public record Emission(
    String shape,
    String hash,
    List<String> slots,
    List<Method> methods,
    List<Declined> declined,
    Map<String, byte[]> classFiles) {
  public record Method(String name, int bytes) {}

  /** An output, by its position from 0, that Spark computes. */
  public record Declined(int output, String reason) {}

  public static Emission of(List<Expression> outputs, List<Attribute> columns) {
    Translator translator = new Translator(columns);
    ShapeBuilder builder = new ShapeBuilder();
    List<Declined> declined = new ArrayList<>();
    for (int i = 0; i < outputs.size(); i++) {
      switch (translator.translate(outputs.get(i))) {
        case Translation.Taken(Term term) -> builder.output(term);
        case Translation.Chosen chosen -> builder.output(chosen.term());
        case Translation.Wide wide -> builder.output(wide.term());
        case Translation.Declined(String reason) -> declined.add(new Declined(i, reason));
      }
    }
    BoundShape bound = builder.build();
    Shape shape = bound.shape();
    String hash = shape.hash();
    if (shape.outputs().isEmpty()) {
      return new Emission(shape.toString(), hash, List.of(), List.of(), declined, Map.of());
    }
    KernelClass emitted =
        Emitter.preferred().emit(Engine.className(hash), Lowering.inlined(shape).results());
    return new Emission(
        shape.toString(),
        hash,
        literals(bound),
        emitted.methods().stream()
            .map(method -> new Method(method.name(), method.bytes()))
            .toList(),
        declined,
        Map.of(emitted.name(), emitted.bytes()));
  }

  private static List<String> literals(BoundShape bound) {
    List<String> literals = new ArrayList<>();
    for (Node node : bound.shape().nodes()) {
      if (node instanceof Node.Slot(Lane lane, int index)) {
        long bits = bound.slots().get(index);
        literals.add(
            switch (lane) {
              case BOOL -> Boolean.toString(bits != 0);
              case INT, LONG -> Long.toString(bits);
              case DOUBLE -> Double.toString(Double.longBitsToDouble(bits));
            });
      }
    }
    return literals;
  }
}
