package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** COPY … FROM stores a file's values as they were typed, or fails. */
class CopyFromTest {
  @RegisterExtension final TestLake lake = new TestLake();

  private String path(String name) {
    return "'" + lake.folder().resolve(name) + "'";
  }

  private String file(String name, String text) throws IOException {
    Path file = lake.folder().resolve(name);
    Files.createDirectories(file.getParent());
    Files.writeString(file, text.replace('~', '\n').replace('`', '"'));
    return path(name);
  }

  private String parquet(String query) {
    lake.con().sql("COPY (" + query + ") TO " + path("in.parquet"));
    return path("in.parquet");
  }

  private List<String> copied(String columns, String copy) {
    lake.con().sql("CREATE OR REPLACE TEMP TABLE t (" + columns + ")");
    lake.con().sql("COPY t " + copy);
    return lake.rows("FROM t");
  }

  @Test
  void noFormatRoundsAValueIntoAColumn() throws IOException {
    for (String file :
        List.of(
            file("in.csv", "n~" + "1~".repeat(30_000) + "19.99"),
            file("in.json", "{`n`:1}~{`n`:19.99}"),
            parquet("SELECT 19.99 AS n"))) {
      assertThatThrownBy(() -> copied("n INTEGER", "FROM " + file))
          .isInstanceOf(QueryException.class)
          .hasMessageContainingAll(file.replace("'", ""), "Column n", "19.99");
      assertThat(lake.rows("FROM t")).isEmpty();
    }
  }

  @Test
  void csvIsMatchedByPositionUnderEitherSyntaxOfOptions() throws IOException {
    String file = file("in.txt", "x;y;z~1.10;-;04/01/2024~-;2;-");
    String columns = "b INT, a TEXT, d DATE, e INT DEFAULT 5";

    assertThat(
            copied(
                columns,
                "(a, B, d) FROM "
                    + file
                    + " WITH (FORMAT CSV, HEADER, DELIMITER ';', NULL '-', DATEFORMAT '%m/%d/%Y',\nFORCE_NOT_NULL (a))"))
        .containsExactly("NULL|1.10|2024-04-01|5", "2||NULL|5");
    assertThat(
            copied(
                "a TEXT, b INT, d TEXT", "FROM " + file + " DELIMITER AS ';' CSV HEADER NULL '-'"))
        .containsExactly("1.10|NULL|04/01/2024", "NULL|2|NULL");
    assertThatThrownBy(() -> copied(columns, "(a, b, d) FROM " + file + " (NULL '-')"))
        .hasMessageContaining("dateformat");
    assertThatThrownBy(() -> copied(columns, "(a, b, d) FROM " + file + " (NONSENSE 1)"))
        .isInstanceOf(QueryException.class);
  }

  @Test
  void aHeaderIsDetectedAndGeneratedColumnsAreLeftOut() throws IOException {
    String columns = "a INT, twice AS (a * 2), b TEXT";

    assertThat(copied(columns, "FROM " + file("in.csv", "p,q~1,x"))).containsExactly("1|2|x");
    assertThat(copied(columns, "FROM (" + file("in.csv", "1,x") + " || '')"))
        .containsExactly("1|2|x");
    assertThat(copied("a TEXT, b TEXT", "FROM " + file("in.csv", "a,b~x,y")))
        .containsExactly("x|y");
  }

  @Test
  void jsonIsMatchedByName() throws IOException {
    file("day=3/in.dat", "[{`other`:1,`B`:12345678901234.567,`a`:1.10}]");

    assertThat(
            copied(
                "a TEXT, b DECIMAL(25,3), absent INT, day INT",
                "FROM " + path("day=*/in.dat") + " (FORMAT json, ARRAY)"))
        .containsExactly("1.10|12345678901234.567|NULL|3");
  }

  @Test
  void parquetIsMatchedByPositionAndConvertedExactly() {
    String file = parquet("SELECT 2.0 AS b, '1.5' AS a, [1.5] AS c, '2024-01-05T10:00:00' AS d");

    assertThat(copied("a INT, b DECIMAL(5,2), c DOUBLE[], d TIMESTAMP", "FROM " + file))
        .containsExactly("2|1.50|[1.5]|2024-01-05 10:00:00");
    for (String columns :
        List.of(
            "a INT, b INT, c DOUBLE[], d TEXT",
            "a INT, b TEXT, c INT[], d TEXT",
            "a INT, b TEXT, c TEXT, d DATE",
            "a INT, b TEXT, c TEXT",
            "a INT, b TEXT, c TEXT, d TEXT, e TEXT")) {
      assertThatThrownBy(() -> copied(columns, "FROM " + file), columns)
          .isInstanceOf(QueryException.class);
    }
  }

  @Test
  void textInParquetLosesNoDigitOnItsWayToATime() {
    String file = parquet("SELECT '2024-01-05 10:00:00.123456789' AS t");

    assertThatThrownBy(() -> copied("t TIMESTAMP", "FROM " + file))
        .hasMessageContaining("Column t");
  }

  @Test
  void aTaskCopiesIntoAnAttachedTable() throws IOException {
    String sql =
        """
        ATTACH ':memory:' AS side;
        CREATE TABLE side.main.codes (code TEXT);
        COPY side.main.codes FROM %s;
        FROM side.main.codes
        """
            .formatted(file("in.jsonl", "{`code`:1.10}"));

    lake.run(lake.task("kept", Mode.OVERWRITE, sql)).orThrow();

    assertThat(lake.rows("FROM kept")).containsExactly("1.10");
  }

  @Test
  void aScriptCopiesFromItsOwnFolder() throws IOException {
    file("in.jsonl", "{`code`:1.10}");
    file(
        "s.sql",
        """
        CREATE TEMP TABLE codes (code TEXT);
        COPY codes FROM 'in.jsonl';
        CREATE TABLE kept AS FROM codes;
        """);
    Pipeline script = Pipeline.of(List.of(Task.script(Path.of("s.sql")))).baseFolder(lake.folder());

    lake.con().run(script).orThrow();

    assertThat(lake.rows("FROM kept")).containsExactly("1.10");
  }
}
