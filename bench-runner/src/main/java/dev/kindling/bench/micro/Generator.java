package dev.kindling.bench.micro;

import static java.util.Objects.requireNonNull;

import dev.kindling.expression.translate.Translation;
import dev.kindling.expression.translate.Translator;
import dev.kindling.kernels.Engine;
import dev.kindling.kernels.Evaluator;
import dev.kindling.kernels.Tier;
import dev.kindling.kernels.data.Column;
import dev.kindling.kernels.data.Lane;
import dev.kindling.kernels.emit.Emitter;
import dev.kindling.kernels.emit.KernelClass;
import dev.kindling.kernels.run.Frame;
import dev.kindling.kernels.run.Program;
import dev.kindling.kernels.shape.BoundShape;
import dev.kindling.kernels.shape.Lowering;
import dev.kindling.kernels.shape.ShapeBuilder;
import dev.kindling.spark.Scala;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.spark.metrics.source.CodegenMetrics;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BindReferences;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.codegen.GenerateUnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.package$;

/** A way from Catalyst's trees over {@link Ladder#COLUMNS} to a loaded class. */
interface Generator {
  /** Gives the code, as a function from a date to the outputs. Only getting it is timed. */
  IntFunction<List<Integer>> generate(List<Expression> outputs);

  /** How many classes it has made in this JVM. */
  long classesMade();

  /** The oracle: Spark's interpreter. */
  static List<Integer> interpret(List<Expression> outputs, int date) {
    return Scala.list(bind(outputs)).stream().map(it -> (Integer) it.eval(row(date))).toList();
  }

  /** Spark's generator. Its cache is keyed by the source, so new constants defeat it. */
  final class Janino implements Generator {
    @Override
    public IntFunction<List<Integer>> generate(List<Expression> outputs) {
      UnsafeProjection code = GenerateUnsafeProjection.generate(bind(outputs), true);
      return date ->
          IntStream.range(0, outputs.size()).mapToObj(code.apply(row(date))::getInt).toList();
    }

    @Override
    public long classesMade() {
      return CodegenMetrics.METRIC_COMPILATION_TIME().getCount();
    }
  }

  /** What Kindling's shape cache does for a fused class, with no cache in front. */
  final class Emitting implements Generator {
    private final Emitter emitter = Emitter.preferred();
    private long made;

    @Override
    public IntFunction<List<Integer>> generate(List<Expression> outputs) {
      BoundShape bound = translate(outputs);
      Lowering lowering = Lowering.inlined(bound.shape());
      KernelClass emitted =
          emitter.emit(Engine.className(bound.shape().hash()), lowering.results());
      Program program =
          new Program(
              lowering,
              emitted.calls(),
              Collections.nCopies(emitted.calls().size(), emitted.load()));
      made++;
      return date -> {
        Column input = new Column(Lane.INT);
        fill(input, date);
        Frame frame = new Frame(program, List.of(input), bound.slots());
        return frame.run(1) ? firstRow(frame) : List.of();
      };
    }

    @Override
    public long classesMade() {
      return made;
    }
  }

  /** Kindling's shape cache. */
  final class Cached implements Generator {
    private final Engine engine = Engine.shared();

    @Override
    public IntFunction<List<Integer>> generate(List<Expression> outputs) {
      Evaluator evaluator = engine.evaluator(translate(outputs), Tier.FUSED);
      return date -> {
        fill(evaluator.inputs().getFirst(), date);
        Frame frame = evaluator.run(Tier.FUSED, 1);
        return frame == null ? List.of() : firstRow(frame);
      };
    }

    @Override
    public long classesMade() {
      return requireNonNull(engine.stats().get("classes_emitted"));
    }
  }

  private static scala.collection.immutable.Seq<Expression> bind(List<Expression> outputs) {
    return BindReferences.bindReferences(
        Scala.seq(outputs), package$.MODULE$.AttributeSeq(Scala.seq(Ladder.COLUMNS)));
  }

  private static BoundShape translate(List<Expression> outputs) {
    Translator translator = new Translator(Ladder.COLUMNS);
    ShapeBuilder shape = new ShapeBuilder();
    for (Expression output : outputs) {
      Translation translation = translator.translate(output);
      if (!(translation instanceof Translation.Taken taken)) {
        throw new IllegalStateException(translation.toString());
      }
      shape.output(taken.term());
    }
    return shape.build();
  }

  private static InternalRow row(int date) {
    return new GenericInternalRow(new Object[] {date});
  }

  private static void fill(Column input, int date) {
    input.ints()[0] = date;
    input.valid()[0] = 1;
  }

  private static List<Integer> firstRow(Frame frame) {
    return frame.outputs().stream().map(output -> output.ints()[0]).toList();
  }
}
