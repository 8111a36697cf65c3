package io.tealrun;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.duckdb.DuckDBConnection;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs the same SQL through tealrun, where the tables are Delta tables, and through plain DuckDB,
 * where they are its own. Both must give the same columns and rows, or both must fail. tealrun runs
 * each script in two ways: on the connection, and as a task, whose relative paths are rewritten.
 */
@Tag("stress")
class PlainDuckDbAgreementTest {
  /** Each is a table, and in other scripts the name of a CTE, an alias, a macro or a view. */
  private static final List<String> NAMES =
      List.of(
          "plain",
          "\"Order Lines\"",
          "\"select\"",
          "\"größe 😀\"",
          "temp",
          "main",
          "memory",
          "dbo",
          "test",
          "read_text_log",
          "read_json_field",
          "delta_scan",
          "today",
          "\"a;b--c\"",
          "filename",
          "\"from\"");

  private static final String ROWS =
      " AS FROM (VALUES (1, 'a', 10), (2, 'b', 20), (3, 'a', NULL)) v(id, k, n)";

  @TempDir static Path folder;
  private static Connection duckdb;

  @BeforeAll
  static void createTables() throws SQLException, IOException {
    Files.writeString(folder.resolve("in.csv"), "id,k\n8,é\n9,z\n");
    duckdb = DriverManager.getConnection("jdbc:duckdb:");
    String file = folder.resolve("plain.db").toString();
    try (Tealrun con = connect();
        var plain = duckdb.createStatement()) {
      plain.execute(
          "SET file_search_path = '"
              + folder
              + "'; ATTACH '"
              + file
              + "' AS test; CREATE SCHEMA test.dbo; CREATE SCHEMA test.gold");
      List<String> tables =
          new ArrayList<>(
              List.of("test.dbo.s" + ROWS, "test.gold.s AS SELECT 7 AS id, 'g' AS k, 70 AS n"));
      NAMES.forEach(name -> tables.add("test.gold." + name + ROWS + " WHERE id > 1"));
      for (String table : tables) {
        plain.execute("CREATE TABLE " + table);
        con.sql("CREATE TABLE " + table);
      }
      // Two files, so that tealrun has some to skip.
      plain.execute("INSERT INTO test.dbo.s VALUES (4, 'c', 40); DETACH test");
      con.sql("INSERT INTO s VALUES (4, 'c', 40)");
      // What a careless rewrite would take the column k of an alias for.
      for (String schema : List.of("temp", "main", "memory")) {
        con.sql("CREATE TABLE test." + schema + ".k AS SELECT 'wrong' AS k");
      }
      plain.execute("ATTACH '" + file + "' AS test");
    }
  }

  @AfterAll
  static void close() throws SQLException {
    duckdb.close();
  }

  static Stream<String> scripts() throws IOException {
    try (InputStream in = PlainDuckDbAgreementTest.class.getResourceAsStream("/plain-duckdb.sql")) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8)
          .lines()
          .filter(line -> !line.isBlank() && !line.startsWith("--"))
          .flatMap(
              line ->
                  line.contains("@")
                      ? NAMES.stream().map(name -> line.replace("@", name))
                      : Stream.of(line));
    }
  }

  @ParameterizedTest
  @MethodSource("scripts")
  void givesWhatDuckDbGives(String line) throws SQLException, IOException {
    boolean fails = line.startsWith("!");
    String script = line.substring(fails ? 1 : 0);
    String absolute = script.replace("in.csv", folder.resolve("in.csv").toString());
    try (Tealrun con = connect()) {
      if (fails) {
        assertThatThrownBy(() -> plain(script)).isInstanceOf(SQLException.class);
        assertThatThrownBy(() -> rows(con.sql(absolute)))
            .as(script)
            .isInstanceOf(QueryException.class);
        return;
      }
      List<String> expected = plain(script);
      assertThat(asTask(con, script))
          .as("as a task: %s", script)
          .isEqualTo(expected.subList(1, expected.size()));
      assertThat(rows(con.sql(absolute))).as(script).isEqualTo(expected);
    }
  }

  private static Tealrun connect() {
    return Tealrun.builder().workspace(folder).lakehouse("test").sqlFolder(folder).build();
  }

  /** The task exports its rows as text, since not every result could be a table. */
  private static List<String> asTask(Tealrun con, String script) throws IOException {
    int last = script.lastIndexOf("; ") + 1;
    Files.writeString(
        folder.resolve("rows.sql"),
        script.substring(0, last)
            + "SELECT concat_ws('|', *COLUMNS(*)) AS line FROM (SELECT coalesce(COLUMNS(*)::VARCHAR, 'null') FROM ("
            + script.substring(last)
            + "\n))");
    con.run(Pipeline.of(List.of(Task.export("rows", "rows.parquet"))).baseFolder(folder)).orThrow();
    return con
        .sql("FROM read_parquet(?) ORDER BY 1", folder.resolve("rows.parquet").toString())
        .list(String.class)
        .stream()
        .sorted()
        .toList();
  }

  /** The names of the columns, and then the rows in order of their text. */
  private static List<String> rows(Result result) {
    try (Rows rows = result.rows()) {
      List<String> lines = new ArrayList<>();
      while (rows.next()) {
        lines.add(
            IntStream.range(0, rows.columns().size())
                .mapToObj(i -> String.valueOf(rows.get(i)))
                .collect(joining("|")));
      }
      Collections.sort(lines);
      lines.add(0, rows.columns().stream().map(Column::name).collect(joining("|")));
      return lines;
    }
  }

  /** A connection of its own ends the script's temporary objects, and a rollback the others. */
  private static List<String> plain(String script) throws SQLException {
    try (Connection own = ((DuckDBConnection) duckdb).duplicate();
        var statement = own.createStatement()) {
      statement.execute("SET search_path = 'test.dbo'; BEGIN");
      int last = script.lastIndexOf("; ") + 1;
      if (last > 0) {
        statement.execute(script.substring(0, last));
      }
      ResultSet rows = statement.executeQuery(script.substring(last));
      int width = rows.getMetaData().getColumnCount();
      List<String> lines = new ArrayList<>();
      while (rows.next()) {
        lines.add(joined(width, rows::getString));
      }
      Collections.sort(lines);
      lines.add(0, joined(width, rows.getMetaData()::getColumnLabel));
      return lines;
    }
  }

  private static String joined(int width, Cells cells) throws SQLException {
    var line = new StringJoiner("|");
    for (int column = 1; column <= width; column++) {
      line.add(cells.get(column));
    }
    return line.toString();
  }

  private interface Cells {
    String get(int column) throws SQLException;
  }
}
