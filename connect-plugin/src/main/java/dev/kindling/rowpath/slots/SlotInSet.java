package dev.kindling.rowpath.slots;

import dev.kindling.spark.Scala;
import java.util.Objects;
import org.apache.spark.sql.catalyst.expressions.InSet;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.ShortType;
import scala.collection.immutable.Set;

/** A long {@code IN} list that probes an {@link IntSet}, where Spark writes {@code case} labels. */
public final class SlotInSet extends StandIn {
  private static final long serialVersionUID = 1;

  public SlotInSet(InSet original) {
    super(original);
  }

  /** Spark passes the sets of other types by reference itself. */
  static boolean suits(InSet in) {
    return switch (in.child().dataType()) {
      case ByteType _, ShortType _, IntegerType _, DateType _ -> in.hset().nonEmpty();
      default -> false;
    };
  }

  @Override
  public ExprCode doGenCode(CodegenContext ctx, ExprCode ev) {
    return nullSafe(ctx, ev, input -> compute(ctx, input, ev));
  }

  private String compute(CodegenContext ctx, String input, ExprCode ev) {
    Set<Object> list = ((InSet) original).hset();
    int[] members =
        Scala.list(list.toList()).stream()
            .filter(Objects::nonNull)
            .mapToInt(member -> ((Number) member).intValue())
            .toArray();
    String set = GeneratedFields.of(ctx, new IntSet(members));
    String probe = "%s = %s.contains(%s);".formatted(ev.value(), set, input);
    return list.contains(null) ? "%s %s = !%s;".formatted(probe, ev.isNull(), ev.value()) : probe;
  }
}
