package dev.kindling.aggregate;

import dev.kindling.columns.Lanes;
import dev.kindling.columns.Values;
import dev.kindling.kernels.data.Lane;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.sql.catalyst.expressions.codegen.UnsafeRowWriter;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.jspecify.annotations.Nullable;

/** The buffers of all functions for all groups. */
final class Buffers {
  /** What is kept of one argument. Counting its nulls costs nothing where it has none. */
  private static final class Argument {
    final Map<Aggregator.Fold, Accumulator> folds = new LinkedHashMap<>();
    long[] nulls = {};
  }

  private record Function(Aggregator aggregator, Argument argument, @Nullable Accumulator value) {}

  private final Map<Integer, Argument> arguments = new LinkedHashMap<>();
  private final List<Function> functions = new ArrayList<>();
  private final Rows narrowed;
  private long[] sizes = {};

  Buffers(List<Aggregator> aggregators, boolean grouped) {
    narrowed = new Rows(grouped);
    Dense dense = new Dense();
    for (Aggregator aggregator : aggregators) {
      Argument argument = arguments.computeIfAbsent(aggregator.argument(), _ -> new Argument());
      Aggregator.Fold fold = aggregator.fold();
      Accumulator value =
          fold == null ? null : argument.folds.computeIfAbsent(fold, _ -> start(fold, dense));
      functions.add(new Function(aggregator, argument, value));
    }
    arguments.remove(Aggregator.NO_ARGUMENT);
  }

  void resize(int groups) {
    sizes = Arrays.copyOf(sizes, groups);
    arguments
        .values()
        .forEach(argument -> argument.folds.values().forEach(fold -> fold.resize(groups)));
  }

  long bytesPerGroup() {
    long bytes = Long.BYTES;
    for (Argument argument : arguments.values()) {
      bytes += argument.nulls.length > 0 ? Long.BYTES : 0;
      for (Accumulator fold : argument.folds.values()) {
        bytes += fold.bytesPerGroup();
      }
    }
    return bytes;
  }

  void add(List<Values> outputs, Rows all) {
    count(sizes, all, 1);
    arguments.forEach((output, argument) -> add(outputs.get(output), argument, all));
  }

  void write(int group, UnsafeRowWriter row, int firstField) {
    int field = firstField;
    for (Function function : functions) {
      long[] nulls = function.argument.nulls;
      long count = sizes[group] - (group < nulls.length ? nulls[group] : 0);
      Aggregator.Layout layout = function.aggregator.layout();
      if (count == 0 && layout == Aggregator.Layout.VALUE_OR_NULL) {
        Fields.writeNull(row, field++, Objects.requireNonNull(function.aggregator.fold()).type());
      } else if (function.value != null) {
        function.value.write(group, row, field++);
      }
      switch (layout) {
        case COUNT, VALUE_AND_COUNT -> row.write(field++, count);
        case VALUE_AND_IS_EMPTY -> row.write(field++, count == 0);
        case VALUE_OR_NULL -> {}
      }
    }
  }

  private void add(Values values, Argument argument, Rows all) {
    Rows live = all;
    if (!all.areAllIn(values.lanes().valid())) {
      live = narrowed;
      live.narrow(all, values.lanes().valid());
      if (argument.nulls.length < sizes.length) {
        argument.nulls = Arrays.copyOf(argument.nulls, sizes.length);
      }
      count(argument.nulls, all, 1);
      count(argument.nulls, live, -1);
    }
    if (live.count > 0) {
      for (Accumulator fold : argument.folds.values()) {
        fold.add(values, live);
      }
    }
  }

  private static void count(long[] counts, Rows rows, int each) {
    if (rows.hasFewGroups()) {
      for (int group = 0; group < rows.groupCount; group++) {
        counts[group] += each * rows.count(group);
      }
      return;
    }
    int[] groups = rows.groups;
    for (int i = 0; i < rows.count; i++) {
      counts[groups[i]] += each;
    }
  }

  private static Accumulator start(Aggregator.Fold fold, Dense dense) {
    return switch (fold) {
      case Aggregator.Best(DataType type, boolean greatest) when Lanes.isWide(type) ->
          new WideExtreme((DecimalType) type, greatest);
      case Aggregator.Best(DataType type, boolean greatest) when Lanes.of(type) == Lane.DOUBLE ->
          new DoubleExtreme(type, greatest);
      case Aggregator.Best(DataType type, boolean greatest) -> new Extreme(type, greatest, dense);
      case Aggregator.Integers integers -> new IntegerTotal(integers.add(), dense);
      case Aggregator.Doubles _ -> new DoubleTotal(dense);
      case Aggregator.Decimals decimals -> new DecimalTotal(decimals, dense);
    };
  }
}
