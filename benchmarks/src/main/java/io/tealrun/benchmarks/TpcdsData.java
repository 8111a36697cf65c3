package io.tealrun.benchmarks;

import static io.tealrun.internal.sql.Quote.string;
import static java.util.stream.Collectors.joining;

import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import io.trino.tpcds.column.Column;
import io.trino.tpcds.column.ColumnType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;

/** TPC-DS's tables as Parquet files, each generated when it is first asked for. */
record TpcdsData(Path folder, double scale) {

  static List<String> tables() {
    return Table.getBaseTables().stream()
        .filter(table -> table != Table.DBGEN_VERSION)
        .map(Table::getName)
        .toList();
  }

  Path file(String table) throws IOException, SQLException {
    Path file = folder.resolve(table + ".parquet");
    if (!Files.exists(file)) {
      Files.createDirectories(folder);
      Table wanted = Table.getTable(table);
      generate(wanted.isChild() ? wanted.getParent() : wanted);
    }
    return file;
  }

  /** A table of sales brings its table of returns with it. */
  private void generate(Table parent) throws IOException, SQLException {
    List<Table> tables = parent.hasChild() ? List.of(parent, parent.getChild()) : List.of(parent);
    try (DuckDBConnection duckdb =
            DriverManager.getConnection("jdbc:duckdb:").unwrap(DuckDBConnection.class);
        java.sql.Statement statement = duckdb.createStatement()) {
      List<DuckDBAppender> appenders = new ArrayList<>();
      for (Table table : tables) {
        statement.execute(
            "CREATE TABLE %s (%s)"
                .formatted(table.getName(), each(table, column -> column.getName() + " VARCHAR")));
        appenders.add(duckdb.createAppender("main", table.getName()));
      }
      for (List<List<String>> rows :
          Results.constructResults(parent, Session.getDefaultSession().withScale(scale))) {
        for (int i = 0; i < rows.size(); i++) {
          DuckDBAppender appender = appenders.get(i).beginRow();
          for (String value : rows.get(i)) {
            appender.append(value);
          }
          appender.endRow();
        }
      }
      for (int i = 0; i < tables.size(); i++) {
        appenders.get(i).close();
        save(statement, tables.get(i));
      }
    }
  }

  private void save(java.sql.Statement statement, Table table) throws IOException, SQLException {
    Path partial = folder.resolve(table.getName() + ".partial");
    statement.execute(
        "COPY (SELECT %s FROM %s) TO %s (FORMAT parquet)"
            .formatted(
                each(
                    table,
                    column -> "%s::%s AS %1$s".formatted(column.getName(), type(column.getType()))),
                table.getName(),
                string(partial.toString())));
    Files.move(
        partial, folder.resolve(table.getName() + ".parquet"), StandardCopyOption.ATOMIC_MOVE);
  }

  private static String each(Table table, Function<Column, String> sql) {
    return Stream.of(table.getColumns()).map(sql).collect(joining(", "));
  }

  private static String type(ColumnType type) {
    return switch (type.getBase()) {
      case IDENTIFIER -> "BIGINT";
      case INTEGER -> "INTEGER";
      case DATE -> "DATE";
      case DECIMAL ->
          "DECIMAL(%d, %d)"
              .formatted(type.getPrecision().orElseThrow(), type.getScale().orElseThrow());
      case VARCHAR, CHAR, TIME -> "VARCHAR";
    };
  }
}
