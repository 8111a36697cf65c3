package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReadOnlyStatementsTest {
  @RegisterExtension final TestLake lake = new TestLake();
  @TempDir Path out;
  private Tealrun con;

  @BeforeEach
  void connect() {
    lake.overwrite("t", "SELECT 7 AS id");
    con = lake.connect(TealrunBuilder::readOnly);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "WITH x AS (COPY (SELECT 1) TO '@/f.csv') SELECT 1; SELECT 2",
        "WITH x AS (COPY t TO '@/f.csv') SELECT 1",
        "EXPLAIN ANALYZE WITH x AS (COPY t TO '@/f.csv') SELECT 1",
        "EXPLAIN (ANALYZE, FORMAT JSON) COPY t TO '@/f.csv'",
        "CREATE TEMP TABLE c AS WITH x AS (COPY t TO '@/f.csv') SELECT 1",
        "CREATE TEMP TABLE c (a INT); WITH x AS (COPY t TO '@/f.csv') INSERT INTO c VALUES (1)",
        "WITH x AS (COPY t TO '@/f.csv') PIVOT t ON id",
        "PREPARE p AS COPY t TO '@/f.csv'",
        "EXPORT DATABASE '@/db'",
        "CREATE TABLE u AS FROM t",
        "INSERT INTO t VALUES (1)",
        "SET log_query_path = '@/log'; SELECT 1",
        "SET GLOBAL \"LOG_QUERY_PATH\" TO '@/log'; SELECT 1",
        "PRAGMA log_query_path = '@/log'; SELECT 1",
        "SET profiling_output = '@/p.json'; SET enable_profiling = 'json'; SELECT 1",
        "SET temp_directory = '@/spill'",
        "CALL enable_logging(storage = 'file', storage_path = '@/log.csv')",
        "FROM system.main.\"ENABLE_LOGGING\"(storage = 'file', storage_path = '@/log.csv')",
        "FROM query('FROM enable_logging(storage = ''file'', storage_path = ''@/log.csv'')')",
        "FROM query('FROM enable_' || 'logging(storage = ''file'', storage_path = ''@/log.csv'')')",
        "CREATE VIEW v AS FROM enable_logging(storage = 'file', storage_path = '@/log.csv'); FROM v",
        "CREATE MACRO m() AS TABLE FROM enable_profiling(save_location = '@/p.json'); FROM m()",
        "CREATE MACRO enable_logging(a) AS 1; FROM enable_logging(storage = 'file', storage_path = '@/log.csv')",
        "SET VARIABLE v = (SELECT count(*) FROM enable_logging(storage = 'file', storage_path = '@/log.csv'))",
        "ATTACH '@/a.db'",
        "ATTACH '@/a.db' AS read_only",
        "ATTACH '@/a.db' (READ_ONLY false)",
        "ATTACH '@/a.db' AS \":memory:\""
      })
  void refusesWhatCouldWriteAFile(String sql) {
    assertThatThrownBy(() -> con.sql(sql.replace("@", out.toString())).toTable(1))
        .isInstanceOf(QueryException.class)
        .hasMessageContaining("read-only");
    assertThat(out).isEmptyDirectory();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "FROM t AT (VERSION => 0)",
        "FROM query('FROM t'), query_table('t' || '') LIMIT 1",
        "SET TimeZone = 'Asia/Tokyo'; SET threads = 1; RESET threads; PRAGMA version; FROM t",
        "CREATE TEMP TABLE c AS FROM t; UPDATE c SET id = id; CREATE INDEX i ON c (id); FROM c",
        "CREATE MACRO m() AS TABLE FROM t; CREATE VIEW v AS FROM m(); SET VARIABLE n = (FROM v); SELECT $n",
        "CREATE MACRO m(a) AS a, (a, b) AS a + b; SELECT m(3, m(4))",
        "CREATE MACRO m(a) AS TABLE (SELECT a), (a, b) AS TABLE (SELECT a + b); FROM m(3, 4)",
        "ATTACH ':memory:' AS scratch; DETACH scratch; CALL pragma_table_info('t'); FROM t",
        "SHOW TABLES; DESCRIBE t; EXPLAIN ANALYZE FROM t; FROM duckdb_settings(); FROM t",
        "SELECT \"7\" FROM (PIVOT t ON id USING sum(id))"
      })
  void runsWhatIsHarmless(String sql) {
    assertThat(con.sql(sql).toTable(1)).contains(" 7 ");
  }

  @Test
  void badSyntaxIsStillCalledThat() {
    assertThatThrownBy(() -> con.sql("SELEC 1")).hasMessageContaining("Parser Error");
  }
}
