package io.tealrun.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.tealrun.Engine;
import io.tealrun.Mode;
import io.tealrun.SqlTask;
import io.tealrun.Task;
import io.tealrun.Tealrun;
import io.tealrun.internal.storage.LocalLocation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * A fresh local lakehouse for each test of tasks on Spark, in a folder whose name needs escaping.
 */
final class ClusterLake implements BeforeEachCallback, AfterEachCallback {
  private Path folder;
  Tealrun con;

  @Override
  public void beforeEach(ExtensionContext context) throws IOException {
    folder = Files.createTempDirectory("a lake%20");
    con = Tealrun.connect(folder, "test", "dbo", folder);
  }

  @Override
  public void afterEach(ExtensionContext context) throws IOException {
    con.close();
    LocalLocation.deleteTree(folder);
  }

  static SqlTask onSpark(String name, Mode mode, String query) {
    return Task.sql(name, mode).query(query).engine(Engine.SPARK);
  }

  Path tableFolder(String table) {
    return folder.resolve("test.Lakehouse/Tables/dbo").resolve(table);
  }

  Path filesFolder() {
    return folder.resolve("test.Lakehouse/Files");
  }

  /** All that is in a table's folder. */
  List<Path> contentOf(String table) {
    try (Stream<Path> tree = Files.walk(tableFolder(table))) {
      return tree.map(tableFolder(table)::relativize).sorted().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Asserts that two of DuckDB's queries have the same columns and rows. */
  void assertSame(String actual, String expected) {
    assertThat(con.sql(actual).columns()).isEqualTo(con.sql(expected).columns());
    assertThat(rows(actual)).isNotEmpty().isEqualTo(rows(expected));
  }

  private List<String> rows(String query) {
    return con.sql("SELECT whole_row::VARCHAR FROM (" + query + ") whole_row ORDER BY 1")
        .list(String.class);
  }
}
