package dev.kindling.kernels.shape;

import dev.kindling.kernels.data.Lane;
import dev.kindling.kernels.function.Functions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A shape as one line: its functions in order, then its gates, then its outputs. */
final class ShapeText {
  private static final Pattern STATEMENT = Pattern.compile("(?:(n\\d+) = )?([\\w!?~]+)\\((.*)\\)");
  private static final Pattern LEAF = Pattern.compile("(?:([cs])(\\d{1,9})|null):([a-z]+)");

  private ShapeText() {}

  static String print(Shape shape) {
    StringBuilder text = new StringBuilder();
    for (int index = 0; index < shape.nodes().size(); index++) {
      if (shape.nodes().get(index) instanceof Node.Apply apply) {
        text.append('n').append(index).append(" = ");
        call(text, apply.function().name(), apply.arguments(), shape).append("; ");
      }
    }
    for (Shape.Gate gate : shape.gates()) {
      call(text, gate.filters() ? "keep" : "check", List.of(gate.node()), shape).append("; ");
    }
    return call(text, "out", shape.outputs(), shape).toString();
  }

  private static StringBuilder call(
      StringBuilder text, String name, List<Integer> arguments, Shape shape) {
    text.append(name).append('(');
    String separator = "";
    for (int argument : arguments) {
      text.append(separator);
      separator = ", ";
      switch (shape.nodes().get(argument)) {
        case Node.Apply _ -> text.append('n').append(argument);
        case Node.Column(Lane lane, int n) -> text.append('c').append(n).append(':').append(lane);
        case Node.Slot(Lane lane, int n) -> text.append('s').append(n).append(':').append(lane);
        case Node.Null(Lane lane) -> text.append("null:").append(lane);
      }
    }
    return text.append(')');
  }

  /** Goes through the builder, which checks every lane, and then demands the same text back. */
  static Shape parse(String text) {
    ShapeBuilder builder = new ShapeBuilder();
    Map<String, Term> named = new HashMap<>();
    for (String statement : text.split("; ", -1)) {
      Matcher parts = STATEMENT.matcher(statement);
      if (!parts.matches()) {
        throw new IllegalArgumentException("not a shape");
      }
      List<Term> arguments = new ArrayList<>();
      if (!parts.group(3).isEmpty()) {
        for (String argument : parts.group(3).split(", ", -1)) {
          Term earlier = named.get(argument);
          arguments.add(earlier != null ? earlier : leaf(argument));
        }
      }
      switch (parts.group(2)) {
        case "keep" -> arguments.forEach(builder::keep);
        case "check" -> arguments.forEach(builder::check);
        case "out" -> arguments.forEach(builder::output);
        case String name -> named.put(parts.group(1), Term.apply(Functions.named(name), arguments));
      }
    }
    Shape shape = builder.build().shape();
    if (!print(shape).equals(text)) {
      throw new IllegalArgumentException("not a shape");
    }
    return shape;
  }

  private static Term leaf(String text) {
    Matcher parts = LEAF.matcher(text);
    if (!parts.matches()) {
      throw new IllegalArgumentException("not a shape");
    }
    Lane lane = Lane.valueOf(parts.group(3).toUpperCase(Locale.ROOT));
    if (parts.group(1) == null) {
      return new Term.Null(lane);
    }
    // A slot's index stands in for its value, which keeps different slots apart.
    int number = Integer.parseInt(parts.group(2));
    return parts.group(1).equals("c")
        ? new Term.Column(lane, number)
        : new Term.Literal(lane, number);
  }
}
