package dev.kindling.site.analysis;

/** What Kindling is compared with, other than itself. */
public enum Engine {
  STOCK("stock", "stock Spark"),
  COMET("comet", "Comet"),
  DUCKDB("duckdb", "DuckDB"),
  JANINO("janino", "Spark's compiler");

  private final String variant;
  private final String title;

  Engine(String variant, String title) {
    this.variant = variant;
    this.title = title;
  }

  /** Its name in a results file. */
  public String variant() {
    return variant;
  }

  public String title() {
    return title;
  }
}
