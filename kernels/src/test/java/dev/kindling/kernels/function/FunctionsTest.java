package dev.kindling.kernels.function;

import static dev.kindling.kernels.data.Lane.BOOL;
import static dev.kindling.kernels.data.Lane.INT;
import static dev.kindling.kernels.data.Lane.LONG;
import static dev.kindling.kernels.shape.Term.apply;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.kernels.Engine;
import dev.kindling.kernels.Kernel;
import dev.kindling.kernels.Samples;
import dev.kindling.kernels.Tier;
import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.data.Block;
import dev.kindling.kernels.data.Lane;
import dev.kindling.kernels.emit.Emitter;
import dev.kindling.kernels.function.Definitions.Definition;
import dev.kindling.kernels.shape.ShapeBuilder;
import dev.kindling.kernels.shape.Term;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class FunctionsTest {
  private static final Engine ENGINE = new Engine(Emitter.preferred(), 1000);
  private static final List<Tier> TIERS = List.of(Tier.PRIMITIVES, Tier.FUSED);
  private static final int[] LENGTHS = {1, 3, 4, 7, 8, 9, 15, 16, 17, 63, 64, 65, 1023, 1024};

  @Test
  void everyFunctionHasADefinitionInPlainJava() {
    assertThat(Definitions.ALL.stream().map(d -> stem(d.function())).distinct())
        .containsExactlyInAnyOrderElementsOf(
            Functions.all().stream()
                // ZonesTest has that one.
                .filter(function -> !function.equals(Timestamps.ZONE_OFFSET))
                .map(FunctionsTest::stem)
                .distinct()
                .toList());
  }

  @ParameterizedTest
  @EnumSource(names = {"PRIMITIVES", "FUSED"})
  void everyFunctionAgreesWithJava(Tier tier) {
    Random random = new Random(1);
    for (Definition definition : Definitions.ALL) {
      List<Term> columns =
          IntStream.range(0, definition.lanes().size())
              .<Term>mapToObj(i -> new Term.Column(definition.lanes().get(i), i))
              .toList();
      Kernel kernel = new Kernel(ENGINE, tier, Kernel.shape(apply(definition.function(), columns)));
      check(definition, kernel, rows(definition, random), random);
    }
  }

  /** Constants fold away parts of a function, so they take other paths than columns. */
  @ParameterizedTest
  @EnumSource(names = {"PRIMITIVES", "FUSED"})
  void anArgumentMayBeASlotOrNull(Tier tier) {
    Random random = new Random(2);
    for (Definition definition : Definitions.ALL) {
      for (int fixed = 0; fixed < definition.lanes().size(); fixed++) {
        List<Long[]> rows = rows(definition, random).subList(0, 24);
        Long constant = rows.getFirst()[fixed];
        List<Term> arguments = new ArrayList<>();
        definition.lanes().forEach(lane -> arguments.add(new Term.Column(lane, arguments.size())));
        Lane lane = definition.lanes().get(fixed);
        arguments.set(
            fixed, constant == null ? new Term.Null(lane) : new Term.Literal(lane, constant));
        for (Long[] row : rows) {
          row[fixed] = constant;
        }
        Term term = apply(definition.function(), arguments);
        check(definition, new Kernel(ENGINE, tier, Kernel.shape(term)), rows, random);
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"INT", "LONG"})
  void aSlotDividesAsJavaDoesOverTheWholeRange(Lane lane) {
    Random random = new Random(3);
    LongStream nearPowers =
        LongStream.range(0, lane == INT ? 32 : 64)
            .flatMap(n -> LongStream.of((1L << n) - 1, 1L << n, (1L << n) + 1, -(1L << n)));
    long min = lane == INT ? Integer.MIN_VALUE : Long.MIN_VALUE;
    for (long bits :
        LongStream.concat(nearPowers, Arrays.stream(Samples.corners(lane))).toArray()) {
      long divisor = lane == INT ? (int) bits : bits;
      List<Long[]> rows = new ArrayList<>();
      Arrays.stream(Samples.corners(lane)).forEach(x -> rows.add(new Long[] {x}));
      if (divisor != 0) {
        // A multiplier's error is greatest just below the last multiple.
        long last = ~min / divisor * divisor;
        LongStream.of(last, last - 1, -last, 1 - last).forEach(x -> rows.add(new Long[] {x}));
      }
      while (rows.size() < 64) {
        rows.add(new Long[] {Samples.any(lane, random)});
      }
      List<Term> operands = List.of(new Term.Column(lane, 0), new Term.Literal(lane, divisor));
      Term quotient = apply(Division.QUOTIENT.nulling(), operands);
      Term remainder = apply(Division.REMAINDER.nulling(), operands);
      for (Tier tier : TIERS) {
        Kernel kernel = new Kernel(ENGINE, tier, Kernel.shape(quotient, remainder));
        assertThat(kernel.run(rows)).isTrue();
        for (int row = 0; row < rows.size(); row++) {
          long x = rows.get(row)[0];
          List<Long> expected =
              divisor == 0
                  ? Arrays.asList(null, null)
                  : List.of(lane == INT ? (int) x / (int) divisor : x / divisor, x % divisor);
          assertThat(Arrays.asList(kernel.output(0, row), kernel.output(1, row)))
              .as("%d by %d on %s", x, divisor, tier)
              .isEqualTo(expected);
        }
      }
    }
  }

  /** Small groups, so that values cross between loops, and lanes of both widths meet in one. */
  @ParameterizedTest
  @ValueSource(ints = {128, 256, 512})
  void randomTreesAgreeWithJava(int vectorBits) {
    Random random = new Random(vectorBits);
    Engine engine = new Engine(new Emitter(vectorBits, 40), 100);
    List<Lane> lanes = List.of(Lane.values());
    int compared = 0;
    for (int round = 0; round < 60; round++) {
      List<Tree> trees = lanes.stream().map(lane -> tree(lane, 3, random)).toList();
      List<Long[]> rows = new ArrayList<>();
      for (int attempt = 0; attempt < 200 && rows.size() < 70; attempt++) {
        Long[] row = row(lanes, random);
        if (trees.stream().allMatch(tree -> tree.isSure(row))) {
          rows.add(row);
        }
      }
      var shape = Kernel.shape(trees.stream().map(Tree::term).toArray(Term[]::new));
      for (Tier tier : TIERS) {
        Kernel kernel = new Kernel(engine, tier, shape);
        assertThat(kernel.run(rows)).as("%s", shape).isTrue();
        for (int row = 0; row < rows.size(); row++) {
          for (int i = 0; i < trees.size(); i++, compared++) {
            assertThat(kernel.output(i, row))
                .as("%s on %s", shape, tier)
                .isEqualTo(trees.get(i).oracle().apply(rows.get(row)));
          }
        }
      }
    }
    assertThat(compared).isGreaterThan(10_000);
  }

  @ParameterizedTest
  @EnumSource(names = {"PRIMITIVES", "FUSED"})
  void aRowThatSparkWouldNotEvaluateFlagsNothing(Tier tier) {
    Term x = new Term.Column(LONG, 0);
    Term risky = apply(Division.QUOTIENT.raising(), Term.of(100L), x);
    Term test = apply(Comparisons.GT, risky, Term.of(1L));
    Term zero = apply(Comparisons.EQ, x, Term.of(0L));
    Term nonZero = apply(Conditionals.NOT, zero);
    List<Long[]> rows = List.of(new Long[] {5L}, new Long[] {0L}, new Long[] {null});
    for (Term guarded :
        List.of(
            apply(Conditionals.IF, zero, x, risky),
            apply(Conditionals.IF, nonZero, risky, x),
            apply(Conditionals.AND, nonZero, test),
            apply(Conditionals.OR, zero, test),
            apply(Conditionals.COALESCE, x, risky))) {
      assertThat(new Kernel(ENGINE, tier, Kernel.shape(guarded)).run(rows)).isTrue();
    }
    Kernel filtered =
        new Kernel(ENGINE, tier, new ShapeBuilder().keep(nonZero).output(risky).build());
    assertThat(filtered.run(rows)).isTrue();
    assertThat(filtered.frame().selected()[0]).isEqualTo(1);
    assertThat(Bits.count(filtered.frame().selected())).isEqualTo(1);

    Kernel checked =
        new Kernel(ENGINE, tier, new ShapeBuilder().check(risky).keep(nonZero).build());
    assertThat(checked.run(rows)).isFalse();
    assertThat(checked.run(1)).as("the zero is past the end").isTrue();
  }

  private record Tree(Term term, Definitions.Oracle oracle) {
    boolean isSure(Long[] row) {
      try {
        oracle.apply(row);
        return true;
      } catch (ArithmeticException e) {
        return false;
      }
    }
  }

  private static Tree tree(Lane lane, int depth, Random random) {
    if (depth == 0) {
      int source = List.of(Lane.values()).indexOf(lane);
      long constant = lane == BOOL ? -random.nextInt(2) : random.nextInt(1, 9);
      return random.nextInt(4) == 0
          ? new Tree(new Term.Literal(lane, constant), _ -> constant)
          : new Tree(new Term.Column(lane, source), row -> row[source]);
    }
    List<Definition> choices =
        Definitions.ALL.stream()
            .filter(
                d ->
                    d.function().result(d.lanes()) == lane
                        && !Definitions.LAST_ARGUMENT.containsKey(d.function()))
            .toList();
    Definition chosen = choices.get(random.nextInt(choices.size()));
    List<Tree> arguments =
        chosen.lanes().stream().map(of -> tree(of, random.nextInt(depth), random)).toList();
    return new Tree(
        apply(chosen.function(), arguments.stream().map(Tree::term).toList()),
        row -> {
          Long[] values = arguments.stream().map(a -> a.oracle().apply(row)).toArray(Long[]::new);
          if (!Definitions.hasNull(values) && !chosen.sure().test(values)) {
            throw new ArithmeticException("left to Spark");
          }
          return chosen.oracle().apply(values);
        });
  }

  /** Rows that must stay on the kernel run in blocks; the others alone, since they may flag. */
  private static void check(
      Definition definition, Kernel kernel, List<Long[]> rows, Random random) {
    List<Long[]> sure = new ArrayList<>();
    int alone = 0;
    for (Long[] row : rows) {
      boolean raises = !new Tree(Term.of(0), definition.oracle()).isSure(row);
      if (!raises && (Definitions.hasNull(row) || definition.sure().test(row))) {
        sure.add(row);
      } else if (alone++ < 60 && kernel.run(List.<Long[]>of(row))) {
        assertThat(raises).as("%s of %s raises", definition, Arrays.asList(row)).isFalse();
        expect(definition, row, kernel.output(0, 0));
      }
    }
    for (int start = 0; start < sure.size(); ) {
      int end = Math.min(sure.size(), start + LENGTHS[random.nextInt(LENGTHS.length)]);
      assertThat(kernel.run(sure.subList(start, end))).as("%s stays", definition).isTrue();
      for (int row = start; row < end; row++) {
        expect(definition, sure.get(row), kernel.output(0, row - start));
      }
      start = end;
    }
  }

  private static void expect(Definition definition, Long[] row, Long actual) {
    Long expected = definition.oracle().apply(row);
    if (!Objects.equals(actual, expected)) {
      assertThat(actual).as("%s of %s", definition, Arrays.asList(row)).isEqualTo(expected);
    }
  }

  /** Every pair of corners, and random rows with nulls. */
  private static List<Long[]> rows(Definition definition, Random random) {
    List<Lane> lanes = definition.lanes();
    List<Long[]> rows = new ArrayList<>();
    for (long first : Samples.corners(lanes.getFirst())) {
      for (long last : Samples.corners(lanes.getLast())) {
        Long[] row = row(lanes, random);
        row[0] = first;
        row[row.length - 1] = last;
        rows.add(row);
      }
    }
    IntStream.range(0, Block.ROWS / 2).forEach(_ -> rows.add(row(lanes, random)));
    List<Long> allowed = Definitions.LAST_ARGUMENT.get(definition.function());
    if (allowed != null) {
      rows.forEach(row -> row[row.length - 1] = allowed.get(random.nextInt(allowed.size())));
    }
    Collections.shuffle(rows, random);
    return rows;
  }

  private static Long[] row(List<Lane> lanes, Random random) {
    return lanes.stream()
        .map(lane -> random.nextInt(5) == 0 ? null : Samples.any(lane, random))
        .toArray(Long[]::new);
  }

  private static String stem(Function function) {
    return function.name().replaceAll("[!?~]", "");
  }
}
