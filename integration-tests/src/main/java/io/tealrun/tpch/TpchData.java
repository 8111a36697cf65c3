package io.tealrun.tpch;

import static io.tealrun.internal.sql.Quote.string;
import static java.util.stream.Collectors.joining;

import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;

/** Generates the eight TPC-H tables as Parquet files. */
final class TpchData {
  private TpchData() {}

  static List<String> tables() {
    return TpchTable.getTables().stream().map(TpchTable::getTableName).toList();
  }

  /** Writes one table to a file, unless an earlier call has. */
  static void generate(String table, double scale, Path file) throws IOException, SQLException {
    if (Files.exists(file)) {
      return;
    }
    Files.createDirectories(file.getParent());
    Path partial = file.resolveSibling(file.getFileName() + ".partial");
    write(TpchTable.getTable(table), scale, partial);
    Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
  }

  private static <E extends TpchEntity> void write(TpchTable<E> table, double scale, Path file)
      throws SQLException {
    List<TpchColumn<E>> columns = table.getColumns();
    try (DuckDBConnection duckdb =
            DriverManager.getConnection("jdbc:duckdb:").unwrap(DuckDBConnection.class);
        Statement statement = duckdb.createStatement()) {
      statement.execute(
          columns.stream()
              .map(column -> column.getColumnName() + " " + sqlType(column))
              .collect(joining(", ", "CREATE TABLE staged (", ")")));
      try (DuckDBAppender appender = duckdb.createAppender("main", "staged")) {
        for (E row : table.createGenerator(scale, 1, 1)) {
          appender.beginRow();
          for (TpchColumn<E> column : columns) {
            append(appender, column, row);
          }
          appender.endRow();
        }
      }
      statement.execute("COPY staged TO " + string(file.toString()) + " (FORMAT parquet)");
    }
  }

  private static String sqlType(TpchColumn<?> column) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> "BIGINT";
      case INTEGER -> "INTEGER";
      case DATE -> "DATE";
      case DOUBLE -> "DECIMAL(15,2)";
      case VARCHAR -> "VARCHAR";
    };
  }

  private static <E extends TpchEntity> DuckDBAppender append(
      DuckDBAppender appender, TpchColumn<E> column, E row) throws SQLException {
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> appender.append(column.getIdentifier(row));
      case INTEGER -> appender.append(column.getInteger(row));
      case DATE -> appender.appendEpochDays(column.getDate(row));
      case DOUBLE -> appender.appendDecimal(Math.round(column.getDouble(row) * 100));
      case VARCHAR -> appender.append(column.getString(row));
    };
  }
}
