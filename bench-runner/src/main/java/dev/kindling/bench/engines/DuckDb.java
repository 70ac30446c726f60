package dev.kindling.bench.engines;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.ServiceLoader;

/** DuckDB in this process, on two threads. */
public final class DuckDb implements Engine {
  /** Spark's functions in DuckDB's terms, so that every engine is given the same text. */
  private static final String SPARK_DIALECT =
      """
      CREATE MACRO range(low, high, step, parts) AS TABLE
        SELECT id FROM system.main.range(low, high, step) AS ids(id);
      CREATE MACRO date_add(d, days) AS d + days;
      CREATE MACRO add_months(d, months) AS CAST(d + to_months(months) AS DATE);
      CREATE MACRO make_ym_interval(years, months) AS to_months(years * 12 + months);
      CREATE MACRO datediff(a, b) AS CAST(a AS DATE) - CAST(b AS DATE);
      CREATE MACRO dayofweek(d) AS isodow(d) % 7 + 1;
      CREATE MACRO next_day(d, weekday) AS CAST(d AS DATE) + CAST(1 + (6 - isodow(d) + list_position(
        ['MONDAY', 'TUESDAY', 'WEDNESDAY', 'THURSDAY', 'FRIDAY', 'SATURDAY', 'SUNDAY'], weekday)) % 7 AS INT);
      """;

  private final Driver driver;
  private Connection connection;

  private DuckDb(Driver driver) {
    this.driver = driver;
    this.connection = connect(driver);
  }

  static DuckDb open(Peer peer) throws IOException {
    // The loader stays open: the driver's native library belongs to it for the JVM's life.
    ClassLoader loader = new URLClassLoader(new URL[] {peer.jar("duckdb_jdbc").toUri().toURL()});
    Driver driver =
        ServiceLoader.load(Driver.class, loader).stream()
            .filter(provider -> provider.type().getName().startsWith("org.duckdb."))
            .findFirst()
            .orElseThrow()
            .get();
    return new DuckDb(driver);
  }

  /** Starts again with an empty database. */
  void reset() {
    close();
    connection = connect(driver);
  }

  @Override
  public String name() {
    return Fleet.DUCKDB;
  }

  @Override
  public Answer run(Query query) {
    if (query.discarded() || query.output() != null || !query.arguments().isEmpty()) {
      throw new IllegalArgumentException("DuckDB is given only plain queries to collect");
    }
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(query.sql())) {
      int width = result.getMetaData().getColumnCount();
      List<List<Answer.Cell>> rows = new ArrayList<>();
      while (result.next()) {
        List<Answer.Cell> row = new ArrayList<>();
        for (int column = 1; column <= width; column++) {
          row.add(Answer.Cell.of(result.getObject(column)));
        }
        rows.add(row);
      }
      return new Answer(List.of(), rows);
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  @Override
  public void cache(String table, String select) {
    execute("CREATE TABLE IF NOT EXISTS " + table + " AS " + select);
  }

  @Override
  public void view(String view, Path parquet) {
    execute(
        "CREATE OR REPLACE VIEW %s AS FROM read_parquet('%s/*.parquet')"
            .formatted(view, parquet.toString().replace("'", "''")));
  }

  @Override
  public void use(Map<String, String> settings) {
    if (!settings.isEmpty()) {
      throw new IllegalArgumentException("DuckDB takes none of Spark's settings");
    }
  }

  @Override
  public Stats stats() {
    return Stats.NONE;
  }

  @Override
  public void settle(Duration patience) {
    // It does nothing in the background.
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  private static Connection connect(Driver driver) {
    Properties settings = new Properties();
    settings.setProperty("threads", "2");
    settings.setProperty("autoinstall_known_extensions", "false");
    try {
      Connection connection = driver.connect("jdbc:duckdb:", settings);
      try (Statement statement = connection.createStatement()) {
        statement.execute(SPARK_DIALECT);
      }
      return connection;
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  private void execute(String sql) {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  private static IllegalStateException failure(SQLException cause) {
    return new IllegalStateException("DuckDB: " + cause.getMessage(), cause);
  }
}
