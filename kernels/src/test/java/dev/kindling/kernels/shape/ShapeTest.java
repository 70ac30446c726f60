package dev.kindling.kernels.shape;

import static dev.kindling.kernels.data.Lane.INT;
import static dev.kindling.kernels.shape.Term.apply;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.kindling.kernels.Kernel;
import dev.kindling.kernels.Samples;
import dev.kindling.kernels.function.Comparisons;
import dev.kindling.kernels.function.Dates;
import dev.kindling.kernels.function.Integers;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ShapeTest {
  @Test
  void columnsAndConstantsAreNoPartOfAShape() {
    BoundShape first = Kernel.shape(plus(3, 7), apply(Dates.YEAR, new Term.Column(INT, 3)));
    BoundShape second = Kernel.shape(plus(9, 30), apply(Dates.YEAR, new Term.Column(INT, 9)));
    assertThat(second.shape()).isEqualTo(first.shape());
    assertThat(second.slots()).containsExactly(30L);
    assertThat(second.sources()).containsExactly(9);
    assertThat(first.shape())
        .hasToString("n2 = add(c0:int, s0:int); n3 = year(c0:int); out(n2, n3)");
    // The start of what sha256sum prints for that text.
    assertThat(first.shape().hash()).isEqualTo("e35ac0c750f8c058");
  }

  @Test
  void equalSubtreesAreOneNodeButEqualLiteralsAreTwoSlots() {
    assertThat(Kernel.shape(plus(0, 7), plus(0, 7)).shape().outputs()).containsExactly(2, 2);
    assertThat(Kernel.shape(plus(0, 7), plus(1, 7)).slots()).containsExactly(7L, 7L);
    assertThat(Kernel.shape(plus(0, 7), plus(0, 8)).slots()).containsExactly(7L, 8L);
  }

  @Test
  void whatAnErrorDoesIsPartOfAShape() {
    Term raising = apply(Integers.ADD.raising(), Samples.DATE, Term.of(7));
    assertThat(Kernel.shape(raising).shape().hash())
        .isNotEqualTo(Kernel.shape(plus(0, 7)).shape().hash());
  }

  @Test
  void aShapeSurvivesSerialisation() throws IOException, ClassNotFoundException {
    BoundShape bound =
        new ShapeBuilder()
            .check(plus(4, 1))
            .keep(apply(Comparisons.IN, plus(2, 1), Term.of(1), new Term.Null(INT), Term.of(1)))
            .output(Term.of(2.5))
            .output(plus(4, 1))
            .build();
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(bound);
    }
    assertThat(new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject())
        .isEqualTo(bound);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "out(n1)",
        "out(c1:int)",
        "out(c0:text)",
        "keep(c0:int); out()",
        "n1 = year(c0:long); out(n1)",
        "n1 = nothing(c0:int); out(n1)",
        "n0 = if(); out(n0)",
        "n0 = is_null(); out(n0)",
        "n0 = to_boolean(); out(n0)",
        "n1 = eq(c0:int, c0:int, c0:int); out(n1)"
      })
  void textThatIsNoShapeIsRefused(String text) {
    assertThatIllegalArgumentException().isThrownBy(() -> Shape.parse(text));
  }

  @Test
  void nestingHasALimit() {
    Term term = Samples.DATE;
    for (int depth = 0; depth < Term.MAX_DEPTH; depth++) {
      term = apply(Integers.ADD.raising(), term, term);
    }
    Term deepest = term;
    assertThat(Kernel.shape(deepest).shape().nodes()).hasSize(Term.MAX_DEPTH + 1);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> apply(Dates.YEAR, deepest))
        .withMessageContaining("1000 deep");
  }

  private static Term plus(int column, int constant) {
    return apply(Integers.ADD.wrapping(), new Term.Column(INT, column), Term.of(constant));
  }
}
