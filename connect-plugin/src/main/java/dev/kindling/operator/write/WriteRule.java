package dev.kindling.operator.write;

import dev.kindling.plan.Decision;
import dev.kindling.plan.OperatorRule;
import dev.kindling.plan.RuleContext;
import dev.kindling.spark.Scala;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.execution.datasources.WriteFilesExec;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.VariantType;

/** Plans {@link WriteFilesExec}. */
public final class WriteRule implements OperatorRule<WriteFilesExec> {
  /** An estimate of what parquet-java's calls for one value cost beyond encoding it in a loop. */
  private static final int GAIN_PER_COLUMN = 40;

  @Override
  public Class<WriteFilesExec> target() {
    return WriteFilesExec.class;
  }

  @Override
  public Decision plan(WriteFilesExec node, RuleContext context) {
    // A subclass, such as Delta's, has its own ideas of what a file holds.
    if (node.fileFormat().getClass() != ParquetFileFormat.class) {
      return Decision.decline("Kindling writes only Spark's own Parquet format");
    }
    List<Attribute> partitions = Scala.list(node.partitionColumns());
    if (context.conf().maxConcurrentOutputFileWriters() > 0
        && (!partitions.isEmpty() || node.bucketSpec().isDefined())) {
      return Decision.decline("spark.sql.maxConcurrentOutputFileWriters keeps several files open");
    }
    List<DataType> types =
        Scala.list(node.child().output()).stream()
            .filter(column -> partitions.stream().noneMatch(column::semanticEquals))
            .map(Attribute::dataType)
            .toList();
    if (types.stream().anyMatch(type -> type.existsRecursively(VariantType.class::isInstance))) {
      return Decision.decline("Spark chooses how to store a variant column from its values");
    }
    int encoded = (int) types.stream().filter(FileLayout::isEncodedFromVectors).count();
    if (encoded == 0) {
      return Decision.decline("every column to write is nested, or has no encoder in Kindling");
    }
    var hadoop = node.session().sessionState().newHadoopConfWithOptions(node.options());
    return WriterOptions.whyNotCovered(hadoop)
        .map(Decision::decline)
        .orElseGet(
            () ->
                Decision.accept(
                    new KindlingWriteFiles(node, context.input(0)), GAIN_PER_COLUMN * encoded));
  }
}
