package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Views that are kept in the lakehouse: how they are stored, and what they mean to a reader. */
class StoredViewsTest {
  @RegisterExtension final TestLake lake = new TestLake();

  @BeforeEach
  void makeTable() {
    sql("CREATE TABLE t AS SELECT 1 AS id, 'a' AS name");
  }

  private void sql(String sql) {
    lake.con().sql(sql);
  }

  private void refused(String sql, String message) {
    assertThatThrownBy(() -> lake.con().sql(sql).toTable(1), sql)
        .as(sql)
        .hasMessageContaining(message);
  }

  private Path folderOf(String view) {
    return lake.folder().resolve("test.Lakehouse/Files/.tealrun/views/gold/" + view);
  }

  private List<Path> versionsOf(String view) throws IOException {
    try (Stream<Path> files = Files.list(folderOf(view))) {
      return files.sorted().toList();
    }
  }

  @Test
  void eachDefinitionIsKeptOnce() throws IOException {
    sql("CREATE VIEW gold.v(n) AS SELECT id FROM t");
    refused("CREATE VIEW gold.v AS SELECT 2", "exists already");
    sql(
        "CREATE VIEW IF NOT EXISTS gold.v AS SELECT 2; CREATE OR REPLACE VIEW gold.v(n) AS SELECT id FROM t");
    assertThat(versionsOf("v")).hasSize(1);
    assertThat(lake.columns("gold.v")).containsExactly("n INTEGER");

    WriteResult replaced =
        lake.con().sql("SELECT name FROM t").write().mode(Mode.VIEW).saveAsTable("gold.v");
    assertThat(replaced.columns()).containsExactly(new Column("name", "VARCHAR"));
    sql("INSERT INTO t VALUES (2, 'b')");
    assertThat(lake.rows("FROM GOLD.V")).containsExactlyInAnyOrder("a", "b");

    sql("DROP VIEW gold.v; DROP VIEW IF EXISTS gold.v");
    refused("DROP VIEW gold.v", "View gold.v does not exist");
    refused("FROM gold.v", "does not exist");
    assertThat(versionsOf("v")).hasSize(3);
    assertThat(versionsOf("v").get(0)).content().contains("SELECT id FROM t");
    assertThat(lake.folder().resolve("test.Lakehouse/Tables/gold")).doesNotExist();
    sql("CREATE TABLE gold.v AS SELECT 7 AS n");
    assertThat(lake.rows("FROM gold.v")).containsExactly("7");
  }

  @Test
  void namesMeanWhatTheyMeantToTheAuthor() {
    sql(
        "CREATE TABLE gold.t AS SELECT 5 AS id; CREATE VIEW dbo.inner_v AS SELECT upper(name) AS name FROM t;"
            + "CREATE VIEW gold.v AS SELECT dbo.t.id + gold.t.id + old.id AS n, inner_v.name FROM t, gold.t, inner_v, t AS old AT (VERSION => 0)");
    Tealrun reader = lake.connect(builder -> builder.schema("gold").readOnly());
    reader.sql(
        "CREATE TEMP TABLE t AS SELECT 100 AS id; CREATE VIEW inner_v AS SELECT 'x' AS name; CREATE MACRO upper(x) AS 'x'");
    assertThat(reader.sql("WITH t AS (SELECT 9 AS id) SELECT n || name FROM v").list(String.class))
        .containsExactly("7A");
    assertThatThrownBy(() -> reader.sql("SELECT upper(name) FROM v").list(String.class))
        .hasMessageContaining("The macro upper would take the place");

    lake.run(
            lake.task(
                "copy",
                Mode.OVERWRITE,
                "CREATE VIEW dbo.t AS SELECT 50 AS id, 'x' AS name; FROM gold.v"))
        .orThrow();
    assertThat(lake.rows("FROM copy")).containsExactly("7|A");
    assertThat(lake.rows("FROM query_table('gold' || '.v')")).containsExactly("7|A");
  }

  @Test
  void lakehousesAreKnownByTheirPlace() {
    String workspace = lake.folder().toString();
    sql("CREATE VIEW gold.v AS SELECT test.dbo.t.id FROM test.dbo.t");
    Tealrun other =
        lake.connect(builder -> builder.lakehouse("other").attach("first", workspace, "test"));
    other.sql(
        "CREATE TABLE t AS SELECT 10 AS id; CREATE VIEW dbo.w AS SELECT v.id + t.id AS n FROM first.gold.v, t");
    assertThat(other.sql("FROM first.gold.v").value(Integer.class)).isEqualTo(1);
    assertThatThrownBy(() -> other.sql("DROP VIEW first.gold.v")).hasMessageContaining("read-only");

    Tealrun back = lake.connect(builder -> builder.attach("second", workspace, "other"));
    assertThat(back.sql("FROM second.dbo.w").value(Integer.class)).isEqualTo(11);
    Tealrun alone = lake.connect(builder -> builder.lakehouse("other"));
    assertThatThrownBy(() -> alone.sql("FROM w").value(Integer.class))
        .hasMessageContaining("test.Lakehouse. Attach that lakehouse");
  }

  @Test
  void whatOthersCouldNotReadIsRefused() {
    sql(
        "CREATE TEMP TABLE tmp AS SELECT 1 AS a; CREATE VIEW own AS SELECT 1 AS a; CREATE MACRO lower(x) AS x;"
            + "SET VARIABLE x = 1; CREATE TYPE mood AS ENUM ('ok'); CREATE SEQUENCE s; ATTACH ':memory:' AS db; CREATE TEMP TABLE keep AS SELECT 1 AS a");
    Map.ofEntries(
            Map.entry("FROM tmp", "tmp is not a table or a stored view"),
            Map.entry("FROM own", "own is not a table or a stored view"),
            Map.entry("FROM db.x", "db.x is not a table or a stored view"),
            Map.entry("FROM information_schema.tables", "is not a table or a stored view"),
            Map.entry("SELECT name.lower() AS n FROM t", "the macro lower"),
            Map.entry("SELECT getvariable('x') AS x", "a variable"),
            Map.entry("SELECT ['ok']::mood[] AS m", "the type mood"),
            Map.entry("SELECT nextval('s') AS n", "a sequence"),
            Map.entry("FROM query_table('t')", "query_table()"),
            Map.entry("FROM table_changes('t', 0)", "what table_changes() reads depends"),
            Map.entry("FROM (DESCRIBE HISTORY t)", "it reads a table's history"),
            Map.entry("FROM duckdb_tables()", "duckdb_tables()"),
            Map.entry("FROM read_csv('a' || '.csv')", "Spell their paths out"),
            Map.entry("FROM delta_scan('here')", "absolute path"),
            Map.entry("SELECT 'https://a.invalid/f.csv?sig=abcdefghijkl' AS url", "secret"),
            Map.entry("SELECT (SELECT max(id) FROM t)", "needs a name"),
            Map.entry("SELECT nope FROM t", "nope"),
            Map.entry("SELECT FROM FROM", "Parser Error"),
            Map.entry("FROM tt", "Table dbo.tt does not exist"))
        .forEach((query, message) -> refused("CREATE VIEW gold.v AS " + query, message));
    refused("CREATE RECURSIVE VIEW gold.v(a) AS SELECT 1", "For a stored view, write");
    refused("DROP VIEW gold.v CASCADE", "For a stored view, write");
    assertThat(folderOf("v")).doesNotExist();
    sql(
        "CREATE VIEW gold.v AS FROM (SELECT name AS token FROM t) WHERE token=token OR token LIKE '%?from=%'");
  }

  @Test
  void cyclesAreRefusedAlsoIfTheyWereStored() throws IOException {
    sql(
        "CREATE VIEW gold.a AS FROM t; CREATE VIEW gold.b AS FROM gold.a; CREATE VIEW gold.c AS FROM gold.b");
    refused("CREATE OR REPLACE VIEW gold.a AS FROM gold.b", "gold.a -> gold.b -> gold.a");
    refused("CREATE VIEW gold.d AS FROM gold.d", "gold.d -> gold.d");

    Files.copy(versionsOf("c").get(0), folderOf("a").resolve("00000000000000000001.json"));
    refused("FROM gold.a", "cycle");
    assertThat(
            lake.con()
                .plan(Pipeline.of(List.of(Task.sql("x", Mode.APPEND).query("FROM gold.a"))))
                .tasks()
                .get(0)
                .reads())
        .containsExactlyInAnyOrder("gold.a", "gold.b");
    sql("CREATE OR REPLACE VIEW gold.a AS FROM t");
    assertThat(lake.rows("FROM gold.c")).containsExactly("1|a");

    Files.writeString(folderOf("a").resolve("00000000000000000003.json"), "{\"format\": 2}");
    refused("FROM gold.c", "later version of tealrun");
  }

  @Test
  void aViewIsNoTable() {
    sql("CREATE VIEW dbo.v AS FROM t");
    for (String change :
        List.of(
            "INSERT INTO v VALUES (2, 'b')",
            "CREATE OR REPLACE TABLE v AS SELECT 1 AS a",
            "UPDATE v SET id = 2",
            "CREATE TABLE c AS FROM table_changes('v', 0)",
            "DELETE FROM dbo.v",
            "ALTER TABLE v ADD COLUMN x INT",
            "ALTER VIEW dbo.v RENAME TO w",
            "DROP TABLE IF EXISTS v")) {
      refused(change, "dbo.v is a view");
    }
    assertThatThrownBy(() -> lake.con().optimize("v")).hasMessageContaining("dbo.v is a view");
    assertThatThrownBy(() -> lake.con().history("v", 1)).hasMessageContaining("dbo.v is a view");
    refused("DROP VIEW IF EXISTS v", "Say DROP VIEW dbo.v");
    refused("CREATE VIEW v AS SELECT 1", "v is a stored view");
    refused("CREATE OR REPLACE VIEW dbo.t AS SELECT 1", "dbo.t is a lakehouse table");
    refused("DROP VIEW IF EXISTS dbo.t", "is a table, not a view");
    assertThat(lake.tableFolder("v")).doesNotExist();
  }

  @Test
  void aTableThatAScriptHasDroppedIsNotReadThroughAView() {
    String replace = "DROP TABLE t; CREATE TABLE t AS FROM gold.v";
    refused("CREATE VIEW gold.v AS FROM t;" + replace, "This statement uses dbo.t");
    sql("CREATE VIEW gold.v AS FROM t");
    refused(replace, "This statement uses dbo.t");
  }

  @Test
  void listingsShowViews() {
    sql(
        "CREATE VIEW gold.active AS FROM t; CREATE VIEW gold.gone AS FROM t; DROP VIEW gold.gone; CREATE VIEW dbo.v AS FROM gold.active");
    assertThat(lake.rows("SHOW TABLES")).containsExactly("t", "v");
    assertThat(lake.rows("SHOW TABLES FROM gold")).containsExactly("active");
    assertThat(lake.rows("SHOW ALL TABLES")).containsExactly("dbo|t", "dbo|v", "gold|active");
    assertThat(
            lake.rows(
                "SELECT table_schema, table_name, data_type FROM information_schema.columns WHERE column_name = 'id' AND table_catalog = current_database()"))
        .containsExactlyInAnyOrder("dbo|t|INTEGER", "dbo|v|INTEGER", "gold|active|INTEGER");
    assertThat(lake.rows("SELECT DISTINCT id FROM information_schema.tables, gold.active"))
        .containsExactly("1");
    assertThat(lake.con().tables())
        .extracting(TableSummary::name, TableSummary::isView)
        .containsExactly(tuple("t", false), tuple("v", true), tuple("active", true));
    lake.con().requireSchema("gold");
    refused("FROM gold.activ", "active");
    refused("DROP SCHEMA gold", "cannot drop");
  }

  @Test
  void filesAreSkippedAndConflictsSeenThroughAView() {
    sql("INSERT INTO t VALUES (2, 'b'); CREATE VIEW gold.v AS FROM t");
    assertThat(lake.con().sql("EXPLAIN FROM gold.v WHERE id = 2").toTable(100))
        .contains("dbo.t, version 1: 1 of 2 files read");

    sql("CREATE TEMP TABLE next AS SELECT max(id) + 1 AS id, 'c' AS name FROM gold.v");
    lake.connect(builder -> builder).sql("INSERT INTO t VALUES (3, 'rival')");
    assertThatThrownBy(() -> sql("INSERT INTO t FROM next"))
        .isInstanceOf(ConcurrentWriteException.class);
  }

  @Test
  void ofRacingCreatorsOneWins() throws IOException {
    List<Integer> winners = IntStream.range(0, 4).parallel().filter(this::creates).boxed().toList();
    assertThat(lake.con().sql("FROM gold.v").list(Integer.class)).isEqualTo(winners);
    assertThat(versionsOf("v")).hasSize(1);
  }

  private boolean creates(int value) {
    try {
      sql("CREATE VIEW gold.v AS SELECT " + value + " AS n FROM t");
      return true;
    } catch (QueryException e) {
      assertThat(e).hasMessageContaining("exists already");
      return false;
    }
  }
}
