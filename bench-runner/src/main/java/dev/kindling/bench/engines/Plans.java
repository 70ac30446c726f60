package dev.kindling.bench.engines;

import java.nio.file.Path;
import java.util.Map;
import org.apache.spark.connect.proto.Command;
import org.apache.spark.connect.proto.CreateDataFrameViewCommand;
import org.apache.spark.connect.proto.Expression;
import org.apache.spark.connect.proto.Read;
import org.apache.spark.connect.proto.Relation;
import org.apache.spark.connect.proto.Repartition;
import org.apache.spark.connect.proto.SQL;
import org.apache.spark.connect.proto.SqlCommand;
import org.apache.spark.connect.proto.WriteOperation;

/** Spark Connect's messages for the few things that the suites ask. */
final class Plans {
  /** CSV files have one. The other formats ignore the option. */
  private static final Map<String, String> HEADER = Map.of("header", "true");

  private Plans() {}

  static Relation sql(Query query) {
    SQL.Builder sql = SQL.newBuilder().setQuery(query.sql());
    query.arguments().forEach((name, value) -> sql.putNamedArguments(name, integer(value)));
    return Relation.newBuilder().setSql(sql).build();
  }

  static Command statement(String sql) {
    return Command.newBuilder()
        .setSqlCommand(SqlCommand.newBuilder().setInput(sql(Query.collect(sql))))
        .build();
  }

  static Command discard(Relation input) {
    return Command.newBuilder().setWriteOperation(write(input, "noop")).build();
  }

  static Command save(Relation input, String format, Path folder) {
    return Command.newBuilder()
        .setWriteOperation(write(input, format).setPath(folder.toString()).putAllOptions(HEADER))
        .build();
  }

  static Command parquetView(String view, Path folder) {
    return view(view, source("parquet", folder));
  }

  static Command textView(String view, String format, String schema, Path folder) {
    return view(view, source(format, folder).setSchema(schema).putAllOptions(HEADER));
  }

  private static Command view(String view, Read.DataSource.Builder files) {
    return Command.newBuilder()
        .setCreateDataframeView(
            CreateDataFrameViewCommand.newBuilder()
                .setName(view)
                .setReplace(true)
                .setInput(read(files)))
        .build();
  }

  /** Rewrites text with {@code |} between its fields as one Parquet file. */
  static Command textToParquet(Path text, String schema, Path folder) {
    Relation rows =
        read(
            source("csv", text)
                .setSchema(schema)
                .putAllOptions(Map.of("sep", "|", "quote", "", "mode", "FAILFAST")));
    Relation oneFile =
        Relation.newBuilder()
            .setRepartition(Repartition.newBuilder().setInput(rows).setNumPartitions(1))
            .build();
    return save(oneFile, "parquet", folder);
  }

  private static Expression integer(int value) {
    return Expression.newBuilder()
        .setLiteral(Expression.Literal.newBuilder().setInteger(value))
        .build();
  }

  private static Read.DataSource.Builder source(String format, Path path) {
    return Read.DataSource.newBuilder().setFormat(format).addPaths(path.toString());
  }

  private static Relation read(Read.DataSource.Builder source) {
    return Relation.newBuilder().setRead(Read.newBuilder().setDataSource(source)).build();
  }

  private static WriteOperation.Builder write(Relation input, String format) {
    return WriteOperation.newBuilder()
        .setInput(input)
        .setSource(format)
        .setMode(WriteOperation.SaveMode.SAVE_MODE_OVERWRITE);
  }
}
