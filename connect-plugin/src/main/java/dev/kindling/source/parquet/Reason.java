package dev.kindling.source.parquet;

/** Why a file goes to Spark's reader. All users see these, so none names a file or a column. */
enum Reason {
  TYPE("a column is of a type that Kindling does not decode"),
  NESTED("nested values go straight to an operator of Spark's"),
  ROW_INDEX("a column has the name that Spark keeps for _metadata.row_index"),
  CONVERSION("a column is stored as another type than the one asked for"),
  WIDE_DECIMAL("a decimal is stored in more than 16 bytes"),
  CALENDAR("dates or timestamps may need the legacy calendar, or a shift of zone"),
  DEFAULT_VALUE("a missing column has a default value, or must not be null"),
  ENCODING("a column has an encoding that Kindling does not decode"),
  ENCRYPTION("the file is encrypted"),
  ERROR("the file could not be read");

  private final String text;

  Reason(String text) {
    this.text = text;
  }

  String text() {
    return text;
  }
}
