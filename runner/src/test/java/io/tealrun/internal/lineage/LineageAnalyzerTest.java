package io.tealrun.internal.lineage;

import static org.assertj.core.api.Assertions.assertThat;

import io.tealrun.internal.catalog.Lakehouse;
import io.tealrun.internal.catalog.LakehouseSession;
import io.tealrun.internal.catalog.Sessions;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.duckdb.Database;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.storage.FileCache;
import io.tealrun.internal.storage.Stores;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LineageAnalyzerTest {
  private static final Sessions SESSIONS = start();

  private static Sessions start() {
    return Sessions.start(
        new Database.Settings(ZoneOffset.UTC, Optional.empty(), Optional.empty()),
        new Lakehouse(
            Optional.empty(),
            "dbo",
            Map.of(),
            /* readOnly= */ true,
            /* writesThroughShortcuts= */ false,
            new Stores(FileCache.Settings.defaults(), transfer -> {})),
        OptionalInt.empty());
  }

  @AfterAll
  static void close() {
    SESSIONS.database().close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      WITH c AS (FROM a) SELECT (SELECT 1 FROM b) FROM c WHERE EXISTS (FROM s.c) | a b s.c
      WITH a AS (FROM a) FROM a | a
      WITH RECURSIVE a AS (FROM a UNION ALL FROM a, b) FROM a | a b
      WITH RECURSIVE r AS (SELECT 1 UNION ALL FROM r, b) FROM r | b
      FROM (WITH a AS (SELECT 1) FROM a), a | a
      FROM "A", "S"."T-1", crm.s.t, b AT (VERSION => 1) | a b crm.s.t s.t-1
      PIVOT a ON k USING sum(v) GROUP BY g ORDER BY g | a
      WITH p AS (PIVOT a JOIN b ON a.x = b.x ON k IN (FROM c), j USING sum(v) AS s, max(v)) PIVOT (FROM p, d) ON k | a b c d
      PIVOT (FROM (FROM a) PIVOT (sum(v) FOR k IN (1)) JOIN b ON true) ON j | a b
      UNPIVOT a ON COLUMNS(* EXCLUDE k) INTO NAME n VALUE v | a
      SUMMARIZE a | a
      FROM query('FROM a'), query_table(['b', 's.c']) | a b s.c
      CREATE TEMP TABLE t AS FROM a; FROM t, dbo.b, tealrun_result | a b
      CREATE TABLE t AS FROM t; FROM t | t
      CREATE TABLE t (x INT); FROM t, dbo.t | t
      CREATE TABLE t (x INT); CREATE VIEW v AS FROM t; DROP TABLE t; FROM v | t
      CREATE VIEW IF NOT EXISTS t(x) AS SELECT 1; SELECT 1 | t
      CREATE MACRO m(x) AS (SELECT x FROM a); CREATE MACRO n() AS TABLE FROM b; SELECT m(1) FROM n() | a b
      SET VARIABLE v = (FROM a); SELECT $v, getvariable('v') | a
      CREATE TABLE t (x INT); INSERT INTO t FROM a; UPDATE t SET x = (FROM b) FROM c; WITH w AS (FROM e) DELETE FROM t USING d, w | a b c d e
      CREATE TABLE t (x INT); MERGE INTO t USING a ON t.x = a.x WHEN MATCHED AND t.x IN (FROM b) THEN UPDATE SET x = CASE WHEN true THEN (FROM c) END WHEN NOT MATCHED THEN INSERT (x) VALUES ((FROM d)) WHEN NOT MATCHED BY SOURCE THEN DELETE | a b c d
      CREATE TABLE t (x INT); MERGE INTO t USING (FROM a) s USING (x) WHEN MATCHED THEN UPDATE WHEN NOT MATCHED THEN INSERT BY NAME | a
      SELECT age(x, y) FROM pg_orders, range(3) | pg_orders
      """)
  void findsExactlyTheTablesRead(String sql, String tables) {
    TaskLineage footprint = of(sql);
    assertThat(footprint.unknown()).isEmpty();
    assertThat(footprint.unrepeatable()).isEmpty();
    assertThat(footprint.reads())
        .map(name -> name.toString().replaceFirst("^dbo\\.", ""))
        .containsExactlyInAnyOrder(tables.split(" "));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "FROM query('FROM ' || 'a')",
        "FROM query_table(getvariable('t'))",
        "FROM delta_scan('x')",
        "FROM information_schema.tables",
        "FROM duckdb_tables",
        "SHOW TABLES",
        "COPY a TO 'a.csv'",
        "WITH c AS (COPY a TO 'a.csv') SELECT 1",
        "ATTACH 'a.db'",
        "SELEC 1",
        "SELECT FROM WHERE",
        "FROM mystery()",
        "FROM histogram(a, x)",
        "INSERT INTO other VALUES (1)",
        "WITH c AS (DELETE FROM other) SELECT 1",
        "CREATE MACRO m(t) AS TABLE FROM query_table(t); FROM m('a')",
        "CREATE TYPE e AS ENUM (FROM a)",
        "SET default_order = 'desc'",
        "FROM read_parquet('x.Lakehouse/Tables/dbo/a/*.parquet')"
      })
  void admitsWhatItCannotFollow(String sql) {
    assertThat(of(sql).unknown()).isPresent();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT current_date",
        "SELECT LOCALTIMESTAMP",
        "SELECT main.\"NOW\"()",
        "SELECT age(d) FROM a",
        "FROM a USING SAMPLE 1",
        "FROM a TABLESAMPLE 1%",
        "FROM read_csv('a' || '.csv')",
        "SELECT getvariable('outside')",
        "SELECT $outside",
        "CREATE TABLE t (x DOUBLE DEFAULT random()); FROM t",
        "FROM query('SELECT random()')"
      })
  void knowsWhatCannotBeRepeated(String sql) {
    assertThat(of(sql).unrepeatable()).isPresent();
    assertThat(of(sql).unknown()).isEmpty();
  }

  @Test
  void knowsEveryFunctionAndMacroThatDuckDbDoesNotCallConsistent() {
    try (Session session = SESSIONS.database().session();
        var reader = new LineageAnalyzer(SESSIONS)) {
      List<String> names =
          new ArrayList<>(
              session.strings(
                  "SELECT DISTINCT function_name FROM duckdb_functions() WHERE stability <> 'CONSISTENT' OR has_side_effects"));
      assertThat(names).contains("random", "now");
      session
          .list(
              "SELECT function_name, macro_definition FROM duckdb_functions() WHERE function_type = 'macro'",
              row -> Map.entry(row.getString(1), row.getString(2)))
          .stream()
          .filter(macro -> isUnrepeatable(reader, "SELECT " + macro.getValue()))
          .forEach(macro -> names.add(macro.getKey()));
      assertThat(names).contains("ago");
      assertThat(
              names.stream().filter(name -> !isUnrepeatable(reader, "SELECT \"" + name + "\"(x)")))
          .isEmpty();
    }
  }

  @Test
  void listsLiteralFiles() {
    TaskLineage footprint =
        of(
            "CREATE TABLE t (x INT); COPY t FROM 'c.csv'; FROM read_csv(['a.csv', 'in/*.csv'], header = true), 'b.parquet', t");
    assertThat(footprint.files())
        .containsExactlyInAnyOrder("a.csv", "in/*.csv", "b.parquet", "c.csv");
    assertThat(footprint.reads()).isEmpty();
    assertThat(footprint.unrepeatable()).isEmpty();
  }

  @Test
  void followsTheConnectionsViewsAndMacrosButForgetsATasksOwn() {
    Sessions sessions = start();
    try (var reader = new LineageAnalyzer(sessions)) {
      for (Statement statement :
          Statement.split(
              "test",
              "CREATE TEMP TABLE kept AS SELECT 1; CREATE MACRO m() AS random(); CREATE VIEW v AS SELECT m()")) {
        try (LakehouseSession session = sessions.open(Optional.empty())) {
          session.runShared(statement.parsed());
        }
      }
      TaskLineage view = of(reader, "FROM v");
      assertThat(view.unrepeatable()).hasValue("it uses random()");
      assertThat(view.definitions())
          .containsExactly("CREATE VIEW v AS SELECT m()", "CREATE MACRO m() AS random()");
      assertThat(of(reader, "FROM kept").unrepeatable())
          .hasValue("it reads the temporary table kept");
      assertThat(of(reader, "CREATE VIEW own AS SELECT 1; FROM own").reads()).isEmpty();
      assertThat(of(reader, "FROM own").reads()).containsExactly(new TableName("dbo", "own"));
    } finally {
      sessions.database().close();
    }
  }

  private static boolean isUnrepeatable(LineageAnalyzer reader, String sql) {
    return of(reader, sql).unrepeatable().isPresent();
  }

  private static TaskLineage of(String sql) {
    try (var reader = new LineageAnalyzer(SESSIONS)) {
      return of(reader, sql);
    }
  }

  private static TaskLineage of(LineageAnalyzer reader, String sql) {
    return reader.ofTask(Statement.split("test", sql), Optional.empty());
  }
}
