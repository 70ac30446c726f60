package dev.kindling.bench.micro;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class MicroTest {
  @ParameterizedTest
  @EnumSource
  void everyModelGivesItsTasksAnswer(Model model) {
    Task.Input input = new Task.Input(1100);
    int[] out = new int[1100];

    int written = model.prepare(input).applyAsInt(out);

    assertThat(Arrays.copyOf(out, written)).isNotEmpty().isEqualTo(model.task().answer(input));
  }

  @Test
  void aModelThatWroteNothingFailsItsIteration() {
    ModelBenchmark benchmark = new ModelBenchmark();
    benchmark.model = Model.LOOP;
    benchmark.prepare();
    benchmark.evaluate();
    benchmark.check();

    assertThatThrownBy(benchmark::check).hasMessage("one inlined loop gave a wrong answer");
  }

  @ParameterizedTest
  @CsvSource({"false,false", "false,true", "true,false", "true,true"})
  void aMissMakesOneClassACallAndAHitNone(boolean kindling, boolean hit) {
    CodegenBenchmark benchmark = codegen(kindling, hit);
    for (int call = 0; call < 2; call++) {
      benchmark.nextTrees();
      benchmark.generate();
    }

    assertThatCode(benchmark::check).doesNotThrowAnyException();
  }

  @Test
  void aCacheThatWasNotDefeatedFailsItsIteration() {
    CodegenBenchmark benchmark = codegen(false, false);
    benchmark.generate();

    assertThatThrownBy(benchmark::check).hasMessage("1 calls made 0 classes");
  }

  private static CodegenBenchmark codegen(boolean kindling, boolean hit) {
    CodegenBenchmark benchmark = new CodegenBenchmark();
    benchmark.kindling = kindling;
    benchmark.hit = hit;
    benchmark.sizes = "4";
    benchmark.prepare();
    benchmark.nextSize();
    return benchmark;
  }
}
