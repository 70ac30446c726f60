package dev.kindling.source.text;

import dev.kindling.plan.Decision;
import dev.kindling.plan.OperatorRule;
import dev.kindling.plan.RuleContext;
import dev.kindling.spark.FileScans;
import org.apache.spark.sql.catalyst.csv.CSVOptions;
import org.apache.spark.sql.catalyst.json.JSONOptions;
import org.apache.spark.sql.catalyst.json.JSONOptionsInRead;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.datasources.FileFormat;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.csv.CSVFileFormat;
import org.apache.spark.sql.execution.datasources.json.JsonFileFormat;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;

/**
 * Has scans of CSV and JSON give columns. A scan stays Spark's operator, so that its pruning, its
 * metrics and its reuse stay as they are.
 */
public final class TextScanRule implements OperatorRule<FileSourceScanExec> {
  /** Less than Spark's parsers spend beyond Kindling's, even on a record of one field. */
  private static final int GAIN = 100;

  @Override
  public Class<FileSourceScanExec> target() {
    return FileSourceScanExec.class;
  }

  @Override
  public Decision plan(FileSourceScanExec scan, RuleContext context) {
    HadoopFsRelation relation = scan.relation();
    SQLConf conf = relation.sparkSession().sessionState().conf();
    String zone = conf.sessionLocalTimeZone();
    String corrupt = conf.columnNameOfCorruptRecord();
    // A subclass has its own ideas of what a file holds.
    Class<?> format = relation.fileFormat().getClass();
    try {
      if (format == CSVFileFormat.class) {
        var options = new CSVOptions(relation.options(), conf.csvColumnPruning(), zone, corrupt);
        return decide(scan, new KindlingCsvFormat(options), Coverage.obstacle(scan, options));
      }
      if (format == JsonFileFormat.class) {
        JSONOptions options = new JSONOptionsInRead(relation.options(), zone, corrupt);
        return decide(scan, new KindlingJsonFormat(options), Coverage.obstacle(scan, options));
      }
    } catch (RuntimeException _) {
      return decline(scan, ": Spark refuses its options");
    }
    return decline(scan, "");
  }

  private static Decision decide(
      FileSourceScanExec scan, FileFormat format, @Nullable String obstacle) {
    if (obstacle != null) {
      return decline(scan, ": " + obstacle);
    }
    FileSourceScanExec replaced = FileScans.withFormat(scan, format);
    return replaced.supportsColumnar()
        ? Decision.accept(replaced, GAIN)
        : decline(
            scan,
            ": whole-stage code generation is off, or spark.sql.codegen.maxFields is exceeded");
  }

  private static Decision decline(FileSourceScanExec scan, String why) {
    return Decision.decline(
        "the scan of " + scan.relation().fileFormat() + " files gives rows, not columns" + why);
  }
}
