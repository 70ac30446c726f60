package dev.kindling.operator.sort;

import dev.kindling.exec.Execution;
import dev.kindling.expression.BatchProcessor;
import dev.kindling.kernels.sort.SortField;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.plan.RuleContext;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.SortOrder;

/** An order over an input's rows, as it is planned. */
public final class SortSpec {
  private final int width;
  private final List<SortField> fields;
  private final List<ValueType> types;
  private final BatchProcessor keys;

  /** The order is one that {@link Operands#whyUnordered} has no objection to. */
  public SortSpec(List<Attribute> input, List<SortOrder> order, RuleContext context) {
    Operands operands = new Operands(input);
    width = input.size();
    fields = operands.fieldsOf(order);
    types = operands.types();
    keys = operands.processor(context);
  }

  public BatchProcessor processor() {
    return keys;
  }

  public Sorter bind(Execution execution) {
    return new Sorter(execution.bind(keys), width, types, fields);
  }
}
