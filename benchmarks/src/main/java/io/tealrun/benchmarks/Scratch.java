package io.tealrun.benchmarks;

import io.tealrun.Tealrun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Comparator;
import java.util.stream.Stream;

/** The folder and the connections of one comparison. Closing it removes them. */
final class Scratch implements AutoCloseable {
  private final Path folder;
  private final java.sql.Connection duckdb;
  private final Tealrun tealrun;

  Scratch(Path taskFolder) throws IOException, SQLException {
    folder = Files.createTempDirectory(taskFolder, "scratch");
    duckdb = DriverManager.getConnection("jdbc:duckdb:");
    tealrun = Tealrun.connect(folder, "benchmark", "dbo", taskFolder);
  }

  Path folder() {
    return folder;
  }

  /** A statement on a DuckDB that tealrun has not touched. It closes with this. */
  Statement duckdb() throws SQLException {
    return duckdb.createStatement();
  }

  Tealrun tealrun() {
    return tealrun;
  }

  @Override
  public void close() throws IOException, SQLException {
    tealrun.close();
    duckdb.close();
    try (Stream<Path> paths = Files.walk(folder)) {
      for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    }
  }
}
