package dev.kindling.source.text;

import dev.kindling.spark.Scala;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.csv.CSVOptions;
import org.apache.spark.sql.catalyst.json.JSONOptions;
import org.apache.spark.sql.catalyst.util.ResolveDefaultColumns;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.VariantType;
import org.apache.spark.sql.types.VariantType$;
import org.jspecify.annotations.Nullable;

/** Says why a scan must stay with Spark's reader, or gives null if Kindling's covers it. */
final class Coverage {
  /** They choose the files, serve inference or writing, or are applied by Spark's own code. */
  private static final String COMMON =
      """
      path paths basePath pathGlobFilter recursiveFileLookup modifiedBefore modifiedAfter
      ignoreCorruptFiles ignoreMissingFiles compression samplingRatio inferSchema mergeSchema header
      mode columnNameOfCorruptRecord encoding charset multiLine timeZone dateFormat timestampFormat
      timestampNTZFormat timeFormat enableDateTimeParsingFallback
      """;

  private static final Set<String> CSV =
      options(
          """
          sep delimiter quote escape comment nullValue enforceSchema ignoreLeadingWhiteSpace
          ignoreTrailingWhiteSpace maxColumns preferDate codec extension escapeQuotes quoteAll
          """);

  /** Those that allow more than strict JSON change only records that are unusual anyway. */
  private static final Set<String> JSON =
      options(
          """
          allowComments allowUnquotedFieldNames allowSingleQuotes allowNumericLeadingZeros
          allowNonNumericNumbers allowBackslashEscapingAnyCharacter allowUnquotedControlChars
          primitivesAsString prefersDecimal dropFieldIfAllNull inferTimestamp ignoreNullFields
          """);

  /** In these, a byte below 128 is always that ASCII character. */
  private static final Set<String> CSV_CHARSETS = Set.of("UTF-8", "US-ASCII", "ISO-8859-1");

  private Coverage() {}

  static @Nullable String obstacle(FileSourceScanExec scan, CSVOptions options) {
    String common = obstacle(scan, CSV, options.columnNameOfCorruptRecord());
    if (common != null) {
      return common;
    }
    if (!CSV_CHARSETS.contains(options.charset())) {
      return "the encoding is " + options.charset();
    }
    if (options.delimiter().length() != 1) {
      return "the separator has several characters";
    }
    if (!hasPlainSyntax(options)) {
      return "the separator, quote, escape and comment are not distinct ASCII signs";
    }
    if (options.nullValue() == null || !options.nullValue().chars().allMatch(c -> c < 128)) {
      return "nullValue is not ASCII";
    }
    // With either, the outcome depends on where the buffer of Spark's parser ends: which rows come
    // before the damage, and whether trimming a blank field runs off its start.
    return options.multiLine()
            && (options.ignoreCorruptFiles() || options.ignoreTrailingWhiteSpaceInRead())
        ? "multiLine is combined with ignoreCorruptFiles or ignoreTrailingWhiteSpace"
        : null;
  }

  static @Nullable String obstacle(FileSourceScanExec scan, JSONOptions options) {
    String common = obstacle(scan, JSON, options.columnNameOfCorruptRecord());
    if (common != null) {
      return common;
    }
    if (options.multiLine()) {
      return "with multiLine, a file is one JSON value";
    }
    if (options.encoding().exists(name -> !name.equals("UTF-8"))) {
      return "the encoding is " + options.encoding().get();
    }
    DataType unknown = JsonScan.rootType(scan.requiredSchema(), options).unknownPart();
    return unknown == null ? null : unknownType(unknown) + ", or none for its format";
  }

  private static @Nullable String obstacle(
      FileSourceScanExec scan, Set<String> covered, String corruptColumn) {
    for (String option : Scala.list(scan.relation().options().keys().toList())) {
      // A name with a dot is a setting of Hadoop's, such as a file system's.
      if (!option.contains(".") && !covered.contains(option.toLowerCase(Locale.ROOT))) {
        return "Kindling's reader does not cover the option " + option;
      }
    }
    StructType required = scan.requiredSchema();
    if (required.existsRecursively(VariantType.class::isInstance)) {
      return unknownType(VariantType$.MODULE$);
    }
    if (required.existsRecursively(Coverage::hasDefault)
        || !required.forall(StructField::nullable)) {
      return "a column has a default value, or must not be null";
    }
    boolean refused =
        Arrays.asList(required.fieldNames()).equals(List.of(corruptColumn))
            || scan.relation()
                .dataSchema()
                .exists(
                    field ->
                        field.name().equals(corruptColumn)
                            && !(field.dataType() instanceof StringType && field.nullable()));
    return refused ? "Spark refuses this use of the column for corrupt records" : null;
  }

  private static Boolean hasDefault(DataType type) {
    return type instanceof StructType struct
        && struct.exists(
            field ->
                field
                    .metadata()
                    .contains(ResolveDefaultColumns.EXISTS_DEFAULT_COLUMN_METADATA_KEY()));
  }

  private static String unknownType(DataType type) {
    return "Kindling's reader has no parser for " + type.simpleString();
  }

  /** An empty quote, which Spark takes for NUL, turns quoting off. */
  private static boolean hasPlainSyntax(CSVOptions options) {
    char separator = options.delimiter().charAt(0);
    char quote = options.quote();
    char escape = options.escape();
    char comment = options.comment();
    boolean trims =
        options.ignoreLeadingWhiteSpaceInRead() || options.ignoreTrailingWhiteSpaceInRead();
    return separator > 0
        && separator < 128
        && !Character.isLetterOrDigit(separator)
        && separator != '\n'
        && separator != '\r'
        && !(trims && separator == ' ')
        && (quote == 0 || isSign(quote))
        && isSign(escape)
        && separator != quote
        && separator != escape
        && (!options.isCommentSet()
            || (isSign(comment) && comment != separator && comment != quote && comment != escape));
  }

  private static boolean isSign(char c) {
    return c > ' ' && c < 127 && !Character.isLetterOrDigit(c);
  }

  private static Set<String> options(String own) {
    return Stream.of((COMMON + own).toLowerCase(Locale.ROOT).split("\\s+"))
        .collect(Collectors.toUnmodifiableSet());
  }
}
