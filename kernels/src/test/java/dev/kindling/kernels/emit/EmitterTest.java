package dev.kindling.kernels.emit;

import static dev.kindling.kernels.shape.Term.apply;
import static java.lang.constant.ConstantDescs.CD_int;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.kindling.kernels.Engine;
import dev.kindling.kernels.Kernel;
import dev.kindling.kernels.Samples;
import dev.kindling.kernels.Tier;
import dev.kindling.kernels.data.Block;
import dev.kindling.kernels.data.Lane;
import dev.kindling.kernels.function.Bitwise;
import dev.kindling.kernels.function.Integers;
import dev.kindling.kernels.lanes.Value;
import dev.kindling.kernels.run.Call;
import dev.kindling.kernels.run.Loops;
import dev.kindling.kernels.shape.BoundShape;
import dev.kindling.kernels.shape.Lowering;
import dev.kindling.kernels.shape.Term;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.time.LocalDate;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EmitterTest {
  private static final Emitter ONE_GROUP = new Emitter(256, Integer.MAX_VALUE);

  @ParameterizedTest
  @CsvSource({"20, 8001, 65535", "150, 65536, 1000000"})
  void aLoopThatIsTooLongIsMeasuredAndSplit(int entries, int least, int most) {
    BoundShape ladder = Samples.ladder(entries);
    assertThat(ONE_GROUP.bytesInOneMethod(Lowering.inlined(ladder.shape()).results()))
        .isBetween(least, most);
    KernelClass emitted = emit(ONE_GROUP, ladder);
    assertThat(emitted.calls()).hasSizeGreaterThan(1);
    assertThat(emitted.methods()).allMatch(method -> method.bytes() <= Emitter.JIT_LIMIT);

    LocalDate date = LocalDate.of(2024, 1, 31);
    Kernel kernel = new Kernel(new Engine(ONE_GROUP, 1), Tier.FUSED, ladder);
    assertThat(kernel.run(List.<Long[]>of(new Long[] {date.toEpochDay()}))).isTrue();
    for (int k = 1; k <= entries; k++) {
      assertThat(kernel.output(k - 1, 0)).isEqualTo(date.plusMonths(k).toEpochDay());
    }
  }

  @Test
  void groupsThatDifferOnlyInSlotsShareAMethod() {
    KernelClass emitted = emit(Emitter.preferred(), Samples.ladder(100));
    assertThat(emitted.calls()).hasSizeGreaterThan(20);
    assertThat(emitted.methods()).hasSizeLessThan(8);
  }

  @Test
  void aStackTraceNamesTheNode() {
    Term left = apply(Bitwise.NOT, new Term.Column(Lane.INT, 0));
    Term right = apply(Integers.NEGATE.wrapping(), new Term.Column(Lane.INT, 1));
    BoundShape bound = Kernel.shape(apply(Bitwise.XOR, left, right));
    assertThat(bound.shape().toString()).contains("n1 = bit_not(", "n3 = negate(", "n4 = bit_xor(");
    KernelClass emitted = emit(Emitter.preferred(), bound);
    Call call = emitted.calls().getFirst();
    List<Value> values = Stream.concat(call.reads().stream(), call.writes().stream()).toList();
    List<Value> ints = values.stream().filter(value -> value.lane() == Lane.INT).toList();
    int[] nodes = {1, 3, 4};
    for (int broken = 0; broken < nodes.length; broken++) {
      Object[] arrays = values.stream().map(value -> Block.newArray(value.lane())).toArray();
      arrays[values.indexOf(ints.get(broken))] = new int[0];
      Throwable thrown = catchThrowable(() -> emitted.load().run(0, arrays, new long[0], 64));
      assertThat(thrown.getStackTrace())
          .filteredOn(frame -> frame.getMethodName().equals("loop0"))
          .extracting(StackTraceElement::getLineNumber)
          .containsExactly(nodes[broken]);
    }
  }

  @Test
  void anInconsistentStackFailsAtEmitTime() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> assemble(code -> code.iconst_1().istore(3).istore(4).return_()))
        .withMessageContaining("underflow");
    assertThatIllegalArgumentException()
        .isThrownBy(
            () ->
                assemble(
                    code -> {
                      Label join = code.newLabel();
                      code.iload(2).ifeq(join).iconst_1().labelBinding(join).return_();
                    }))
        .withMessageContaining("Stack size mismatch");
  }

  /** This is why {@link LaneOperationsTest} executes everything. */
  @Test
  void aWrongDescriptorAssemblesAndLoadsAndFailsOnlyWhenRun() throws Assembler.TooLong {
    ClassDesc vector = VectorApi.type(Lane.INT).vector;
    byte[] bytes =
        assemble(code -> code.invokestatic(vector, "zero", MethodTypeDesc.of(CD_int)).return_());
    Loops loops = new KernelClass("Wrong", bytes, List.of(), List.of()).load();
    assertThatThrownBy(() -> loops.run(0, new Object[0], new long[0], 64))
        .isInstanceOf(NoSuchMethodError.class);
  }

  private static byte[] assemble(Consumer<CodeBuilder> body) throws Assembler.TooLong {
    return Assembler.build("Wrong", 256, List.of((code, _) -> body.accept(code)));
  }

  private static KernelClass emit(Emitter emitter, BoundShape bound) {
    return emitter.emit("Test", Lowering.inlined(bound.shape()).results());
  }
}
