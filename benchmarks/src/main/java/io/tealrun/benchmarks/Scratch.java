package io.tealrun.benchmarks;

import static io.tealrun.internal.sql.Quote.string;

import io.tealrun.Mode;
import io.tealrun.Tealrun;
import io.tealrun.TealrunBuilder;
import io.tealrun.internal.storage.LocalLocation;
import io.tealrun.internal.write.ParquetLayout;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;

/** The folder, the lakehouse and the bare DuckDB of one comparison. Closing it removes them. */
final class Scratch implements AutoCloseable {
  static final String LAKEHOUSE = "benchmark";

  static final String VECTORS = "delta.enableDeletionVectors";

  private final Path folder;
  private final Connection duckdb;
  private final Tealrun tealrun;

  Scratch(Path parent) throws IOException, SQLException {
    folder = Files.createTempDirectory(Files.createDirectories(parent), "scratch").toAbsolutePath();
    duckdb = DriverManager.getConnection("jdbc:duckdb:");
    tealrun = Tealrun.connect(folder, LAKEHOUSE, "dbo", folder);
  }

  static String scan(Path fileOrFolder) {
    return "read_parquet("
        + string(fileOrFolder + (Files.isDirectory(fileOrFolder) ? "/*.parquet" : ""))
        + ")";
  }

  Path folder() {
    return folder;
  }

  Path tableFolder(String table) {
    return folder.resolve(LAKEHOUSE + ".Lakehouse/Tables/dbo").resolve(table);
  }

  Tealrun tealrun() {
    return tealrun;
  }

  /** For another connection to the lakehouse. */
  TealrunBuilder builder() {
    return Tealrun.builder().workspace(folder).lakehouse(LAKEHOUSE);
  }

  void write(String query, Mode mode, String table) {
    tealrun.sql(query).write().mode(mode).saveAsTable(table);
  }

  void writeWithVectors(Path source, String table) {
    tealrun
        .sql("FROM " + scan(source))
        .write()
        .mode(Mode.OVERWRITE)
        .property(VECTORS, "true")
        .saveAsTable(table);
  }

  /** Requires a table's rows, and its version: a write that did nothing leaves the rows right. */
  void requireTable(String table, long version, Checksum expected) {
    Contender.require(version, tealrun.history(table, 1).get(0).version());
    requireTable(table, expected);
  }

  void requireTable(String table, Checksum expected) {
    Contender.require(expected, tealrun.sql(Checksum.query(table)).value(Checksum.class));
  }

  void execute(String sql) throws SQLException {
    try (Statement statement = duckdb.createStatement()) {
      statement.execute(sql);
    }
  }

  /** Writes Parquet files into a new folder, laid out as tealrun's are. */
  void copy(String query, Path target) throws SQLException {
    execute(
        "COPY (%s) TO %s (%s, %s)"
            .formatted(
                query,
                string(target.toString()),
                ParquetLayout.ONE_FILE,
                ParquetLayout.MANY_FILES));
  }

  /** As {@link #copy}, for a query with an ORDER BY, which only a single file keeps. */
  void copyInOrder(String query, Path file) throws SQLException {
    execute(
        "COPY (%s) TO %s (%s)".formatted(query, string(file.toString()), ParquetLayout.ONE_FILE));
  }

  /**
   * A folder beside a file with ten copies of its rows, kept for later runs. In the changed
   * columns, <code>{copy}</code> stands for a copy's number.
   */
  Path tenCopies(Path source, String changedColumns) throws IOException, SQLException {
    Path copies =
        Files.createDirectories(source.resolveSibling(source.getFileName() + "-times-10"));
    for (int copy = 0; copy < 10; copy++) {
      Path file = copies.resolve(copy + ".parquet");
      if (!Files.exists(file)) {
        Path partial = copies.resolve("partial");
        execute(
            "COPY (SELECT * REPLACE (%s) FROM %s) TO %s (FORMAT parquet)"
                .formatted(
                    changedColumns.replace("{copy}", String.valueOf(copy)),
                    scan(source),
                    string(partial.toString())));
        Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
      }
    }
    return copies;
  }

  DuckDBAppender appender(String table) throws SQLException {
    return duckdb.unwrap(DuckDBConnection.class).createAppender("main", table);
  }

  List<List<Object>> rows(String query) throws SQLException {
    try (Statement statement = duckdb.createStatement();
        ResultSet result = statement.executeQuery(query)) {
      int columns = result.getMetaData().getColumnCount();
      List<List<Object>> rows = new ArrayList<>();
      while (result.next()) {
        List<Object> row = new ArrayList<>();
        for (int column = 1; column <= columns; column++) {
          row.add(result.getObject(column));
        }
        rows.add(row);
      }
      return rows;
    }
  }

  Checksum checksum(String relation) throws SQLException {
    List<Object> row = rows(Checksum.query(relation)).get(0);
    return new Checksum((Long) row.get(0), (BigInteger) row.get(1));
  }

  @Override
  public void close() throws IOException, SQLException {
    tealrun.close();
    duckdb.close();
    LocalLocation.deleteTree(folder);
  }
}
