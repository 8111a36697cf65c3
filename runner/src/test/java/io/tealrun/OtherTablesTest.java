package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables at other versions, in other lakehouses, and in none. */
class OtherTablesTest {
  @RegisterExtension final TestLake lake = new TestLake();

  @BeforeEach
  void threeVersions() throws IOException {
    lake.overwrite("t", "SELECT 1 AS n");
    lake.append("t", "SELECT 2 AS n");
    lake.overwrite("t", "SELECT 10 AS n, 'new' AS note");
    for (int version = 0; version < 3; version++) {
      Files.setLastModifiedTime(
          lake.commitFile("t", version),
          FileTime.from(Instant.parse("2024-01-0" + (version + 1) + "T12:00:00Z")));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
      SELECT sum(t.n) FROM t AT (VERSION => 1) ; 3
      SELECT sum(old.n) FROM dbo.T old at (version => 2 - 2) ; 1
      SELECT sum(x) FROM test.dbo.t AS old(x) AT (VERSION => 1) ; 3
      SELECT sum(n) FROM t AT (TIMESTAMP => '2024-01-02 13:00:00') ; 3
      SELECT sum(n) FROM t AT (TIMESTAMP => now()) ; 10
      SELECT sum(t.n - old.n) FROM t JOIN t old AT (VERSION => 0) ON true ; 9
      SELECT sum(n) FROM (FROM t CROSS JOIN (SELECT 1)), (SELECT 2) ; 10
      SELECT sum(test.dbo.t.n) FROM test.dbo.t ; 10
      SELECT test.s.x FROM (SELECT {'x': 4} AS s) test ; 4
      """)
  void travelsInTime(String query, String sum) {
    assertThat(lake.rows(query)).containsExactly(sum);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
      t AT (VERSION => 3) ; has no version 3. Its latest is 2
      t AT (VERSION => 0.5) ; not a whole value
      t AT (TIMESTAMP => '2023-01-01') ; before the earliest
      nope AT (VERSION => 0) ; nope is not one
      delta_scan('/no/such/table') ; no Delta table at /no/such/table
      delta_scan('x', pushdown => true) ; version => 3
      """)
  void saysWhyItCannot(String table, String message) {
    assertThatThrownBy(() -> lake.rows("FROM " + table)).hasMessageContainingAll("SQL:1", message);
  }

  @Test
  void aViewCanTravel() {
    lake.con().sql("CREATE VIEW first AS FROM t AT (VERSION => 0)");

    assertThat(lake.rows("FROM first")).containsExactly("1");
  }

  @Test
  void deltaScanNeedsNoLakehouse() {
    try (var con = Tealrun.builder().build()) {
      assertThat(
              con.sql("SELECT sum(d.n) FROM delta_scan(?) d", lake.tableFolder("t"))
                  .value(Integer.class))
          .isEqualTo(10);
      assertThat(
              con.sql(
                      "SELECT sum(n) FROM delta_scan(?, version => 1)",
                      lake.tableFolder("t").toUri().toString())
                  .value(Integer.class))
          .isEqualTo(3);
      assertThatThrownBy(() -> con.sql("SELECT 1 AS n").write().mode(Mode.APPEND).saveAsTable("t"))
          .hasMessageContaining("no lakehouse");
    }
  }

  @Test
  void attachedLakehousesJoinAndAreReadOnlyByDefault() {
    String here = lake.folder().toString();
    lake.connect(builder -> builder.attachWritable("hr", here, "people"))
        .sql("SELECT 10 AS n, 'ten' AS word")
        .write()
        .mode(Mode.APPEND)
        .saveAsTable("HR.dbo.t");
    Tealrun con = lake.connect(builder -> builder.attach("staff", here, "people"));

    assertThat(
            con.sql("SELECT note || word FROM t JOIN Staff.dbo.t other USING (n)")
                .value(String.class))
        .isEqualTo("newten");
    assertThat(con.sql("SHOW TABLES FROM staff.dbo").list(String.class)).containsExactly("t");
    assertThatThrownBy(
            () -> con.sql("FROM t").write().mode(Mode.OVERWRITE).saveAsTable("staff.dbo.t"))
        .hasMessageContaining("attached read-only");
    assertThatThrownBy(() -> con.sql("DELETE FROM staff.dbo.t"))
        .hasMessageContaining("attached read-only");
  }

  @Test
  void aPipelineFileAttaches() throws IOException {
    lake.task("copy", Mode.APPEND, "FROM old.dbo.t");
    PipelineFile file =
        PipelineFile.load(
            Files.writeString(
                lake.folder().resolve("sql/pipeline.yaml"),
                """
        workspace: ..
        lakehouse: second
        attach:
          old: {workspace: .., lakehouse: test}
        tasks: [{sql: copy, mode: append}]
        """));

    try (var con = file.configure(Tealrun.builder()).build()) {
      assertThat(con.run(file.pipeline()).orThrow().tasks().get(0).rowsWritten()).isEqualTo(1);
    }
  }

  @Test
  void aReadOnlyConnectionRefusesEveryWrite() throws IOException {
    Tealrun con = lake.connect(TealrunBuilder::readOnly);
    SqlTask task = lake.task("t", Mode.OVERWRITE, "SELECT 0 AS n");
    List<Path> before = lake.contents("../../..");

    for (Runnable write :
        List.<Runnable>of(
            () -> con.run(List.of(task)).orThrow(),
            () -> con.sql("FROM t").write().mode(Mode.IGNORE).saveAsTable("more"),
            () -> con.files().overwriting().writeString("a.txt", "x"),
            () -> con.sql("COPY (FROM t) TO ?", lake.tableFolder("t").resolve("x.csv")),
            () -> con.sql("ATTACH ?", lake.tableFolder("t").resolve("x.db")))) {
      assertThatThrownBy(write::run).hasMessageContaining("read-only");
    }
    assertThat(con.sql("SELECT n FROM t").value(Integer.class)).isEqualTo(10);
    assertThat(lake.contents("../../..")).isEqualTo(before);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"my lake", "it's \"here\"", "n=5", "100%20", "lake[1]", "données", "a,b*?#+"})
  void anyFolderNameWorks(String name) {
    Tealrun con = lake.connect(builder -> builder.workspace(lake.folder().resolve(name)));
    for (int n = 1; n <= 11; n++) {
      con.sql("SELECT ? AS n", n).write().mode(Mode.APPEND).saveAsTable("t");
    }

    assertThat(con.sql("SELECT sum(n) FROM t WHERE n > 1").value(Integer.class)).isEqualTo(65);
  }

  @Test
  void namesIgnoreCaseAndKeepOneFolder() throws IOException {
    Files.move(lake.tableFolder("t"), lake.tableFolder("MixedCase"));
    lake.append("DBO.MIXEDCASE", "SELECT 5 AS n");
    lake.append("Fresh", "SELECT 1 AS n");
    lake.append("FRESH", "SELECT 1 AS n");

    assertThat(lake.rows("SELECT sum(n) FROM mixedcase")).containsExactly("15");
    assertThat(lake.tableFolder("").toFile().list())
        .containsExactlyInAnyOrder("MixedCase", "fresh");
  }
}
