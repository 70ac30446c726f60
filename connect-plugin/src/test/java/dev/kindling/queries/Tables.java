package dev.kindling.queries;

import static org.apache.spark.sql.functions.col;

import dev.kindling.testing.Edge;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** The rows of the edge table, laid out in each of the ways that change a plan. */
final class Tables {
  static final int ROWS = 12_289;

  private static final String DATABASE = "random_queries";
  private static final List<String> CACHED = List.of("cached", "cached_by_k");
  private static final List<String> NAMES =
      List.of("files", "files", "cached", "cached", "cached_by_k", "bucketed", "partitioned");

  private static final List<Term> COLUMNS =
      Stream.of(
              "b BOOLEAN,y TINYINT,h SMALLINT,i INT,j INT,k INT,l BIGINT,m BIGINT,f FLOAT,x DOUBLE",
              "z DOUBLE,p DECIMAL,q DECIMAL,w WIDE,d DATE,e DATE,ts TIMESTAMP,nt NTZ,ym MONTHS",
              "dt SECONDS,s STRING,c STRING,bin BINARY,arr ARRAY,rec STRUCT")
          .flatMap(line -> Stream.of(line.split(",", -1)))
          .map(column -> column.split(" ", -1))
          .map(parts -> new Term(parts[0], SqlType.valueOf(parts[1])))
          .toList();

  private static final Term ID = new Term("id", SqlType.BIGINT, true);

  private Tables() {}

  /** An id at the start of the edge table, or where the kind of its values changes. */
  static int landmark(Dice dice) {
    return dice.oneOf(0, 0, 4096, 4096, 6000, 8192, 9000);
  }

  /** A scan of at most that many rows, mostly those around an id, so that joins find matches. */
  static Relation scan(Dice dice, int around, int most) {
    List<Term> columns = new ArrayList<>(dice.some(COLUMNS, 2, 5));
    if (dice.chance(60)) {
      columns.addFirst(ID);
    }
    for (Term usual : List.of(new Term("k", SqlType.INT), new Term("c", SqlType.STRING))) {
      if (!columns.contains(usual) && dice.chance(55)) {
        columns.add(usual);
      }
    }
    int rows = Math.min(most, dice.oneOf(40, 300, 300, 1100, 2500, ROWS, ROWS));
    int first = Math.max(0, (dice.chance(85) ? around : landmark(dice)) - rows / 2);
    String filter =
        dice.chance(2)
            ? " WHERE id % 7 = 9"
            : dice.oneOf(
                " WHERE id BETWEEN %d AND %d".formatted(first, first + rows - 1),
                " WHERE id BETWEEN %d AND %d".formatted(first, first + rows - 1),
                " WHERE id %% %d = 0".formatted(Math.ceilDiv(ROWS, rows)));
    String table = dice.pick(NAMES);
    return Relation.select(dice, "", columns, "FROM " + table + (rows < ROWS ? filter : ""), rows);
  }

  /** Run by the Spark without the plugin. */
  static void write(SparkSession spark, Path folder) {
    Dataset<Row> edge =
        spark
            .sql(Edge.resource("edge.sql"))
            .selectExpr(
                "*",
                "unhex(hex(h)) AS bin",
                "if(b IS NULL, NULL, slice(array(k, j, i), 1, int(id % 4))) AS arr",
                "if(y IS NULL, NULL, named_struct('n', k, 't', c)) AS rec");
    String copy = folder.resolve("copy").toString();
    edge.write().option("maxRecordsPerFile", 5000).parquet(copy);
    Dataset<Row> rows = spark.read().parquet(copy).coalesce(1);
    rows.write().option("maxRecordsPerFile", 4500).parquet(folder.resolve("files").toString());
    rows.write().partitionBy("c").parquet(folder.resolve("partitioned").toString());
    rows.write()
        .bucketBy(3, "k")
        .sortBy("k")
        .option("path", folder.resolve("bucketed").toString())
        .saveAsTable("written");
  }

  /** Names the tables in a session. The oracle leaves the cache out. */
  static void open(SparkSession spark, Path folder, boolean cache) {
    Dataset<Row> files = spark.read().parquet(folder.resolve("files").toString());
    files.createOrReplaceTempView("files");
    spark
        .read()
        .parquet(folder.resolve("partitioned").toString())
        .createOrReplaceTempView("partitioned");
    // Files of their own, or the cache would answer for the table "files" too.
    Dataset<Row> copy = spark.read().parquet(folder.resolve("copy").toString());
    copy.repartition(3, col("k")).createOrReplaceTempView("cached_by_k");
    copy.createOrReplaceTempView("cached");
    spark.sql("CREATE DATABASE " + DATABASE);
    spark.sql("USE " + DATABASE);
    spark.sql(
        "CREATE TABLE bucketed (%s) USING parquet CLUSTERED BY (k) SORTED BY (k) INTO 3 BUCKETS"
                .formatted(files.schema().toDDL())
            + " LOCATION '%s'".formatted(folder.resolve("bucketed")));
    if (cache) {
      CACHED.forEach(table -> spark.sql("CACHE TABLE " + table));
    }
  }

  static void close(SparkSession spark) {
    CACHED.forEach(table -> spark.sql("UNCACHE TABLE " + table));
    spark.sql("DROP DATABASE " + DATABASE + " CASCADE");
  }
}
