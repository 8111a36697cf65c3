package io.tealrun;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Searches a folder for a text: in names, in bytes, and in what Parquet files hold compressed. */
final class Traces {
  private Traces() {}

  static List<Path> of(String text, Path folder) throws IOException, SQLException {
    List<Path> found = new ArrayList<>();
    try (Stream<Path> tree = Files.walk(folder);
        var duckdb = DriverManager.getConnection("jdbc:duckdb:");
        var query =
            duckdb.prepareStatement(
                "SELECT count(*) FROM read_parquet(?, hive_partitioning = false) whole WHERE contains(whole::VARCHAR, ?)")) {
      for (Path path : tree.toList()) {
        boolean holds =
            folder.relativize(path).toString().contains(text)
                || (Files.isRegularFile(path)
                    && Files.readString(path, StandardCharsets.ISO_8859_1).contains(text));
        if (!holds && path.toString().endsWith(".parquet")) {
          query.setString(1, path.toString());
          query.setString(2, text);
          try (var count = query.executeQuery()) {
            holds = count.next() && count.getLong(1) > 0;
          }
        }
        if (holds) {
          found.add(path);
        }
      }
    }
    return found;
  }
}
