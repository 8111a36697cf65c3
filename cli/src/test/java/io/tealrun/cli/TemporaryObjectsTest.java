package io.tealrun.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A statement that stores nothing is refused, or the output says that its object is temporary. */
class TemporaryObjectsTest {
  @TempDir Path folder;

  @BeforeEach
  void createTables() {
    tealrun("sql", "CREATE TABLE t AS SELECT 1 AS id; CREATE TABLE gold.g AS FROM t").result();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      CREATE VIEW v AS FROM t | view v
      CREATE VIEW v AS FROM t; CREATE VIEW w AS FROM v; FROM t | view w
      CREATE MACRO m() AS 1 | macro m
      CREATE SCHEMA silver | schema silver
      CREATE SEQUENCE ids; INSERT INTO t SELECT nextval('ids') | sequence ids
      """)
  void aScriptsObjectIsCalledTemporary(String sql, String object) throws IOException {
    assertThat(inEveryWay(sql))
        .allSatisfy(
            ran -> {
              assertThat(ran.status()).as(ran.err()).isZero();
              assertThat(ran.out() + ran.err())
                  .contains(object + " is temporary")
                  .containsOnlyOnce("is temporary");
            });
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE TEMP VIEW v AS FROM t; CREATE TEMP SEQUENCE ids",
        "CREATE VIEW v AS FROM t; CREATE MACRO m() AS 1; SELECT m() FROM query('FROM v')",
        "CREATE SCHEMA IF NOT EXISTS gold; CREATE OR REPLACE TABLE gold.h AS FROM t",
        "DROP SCHEMA IF EXISTS absent CASCADE"
      })
  void whatIsUsedOrCalledTempPassesWithoutAWord(String sql) throws IOException {
    assertThat(inEveryWay(sql))
        .allSatisfy(ran -> assertThat(ran.result() + ran.err()).doesNotContain("is temporary"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      CREATE TABLE audit AS FROM t; FROM t | true
      CREATE TABLE gold.audit (id INT); INSERT INTO gold.audit VALUES (1); FROM t | true
      CREATE VIEW audit AS FROM t; FROM t | true
      CREATE TABLE audit AS FROM t; FROM audit | false
      CREATE TEMP TABLE audit AS FROM t; FROM t | false
      """)
  void aTasksTableThatNothingReadsIsCalledTemporary(String sql, boolean warned) throws IOException {
    Invocation ran = task(sql);

    assertThat((ran.result() + ran.err()).contains("audit is temporary: it ends with this task"))
        .isEqualTo(warned);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "DROP SCHEMA dbo CASCADE",
        "DROP SCHEMA IF EXISTS \"Gold\" CASCADE",
        "DROP SCHEMA shop.gold",
        "CREATE OR REPLACE SCHEMA gold"
      })
  void aSchemaWithTablesIsNotDropped(String sql) throws IOException {
    assertThat(inEveryWay(sql)).allSatisfy(TemporaryObjectsTest::assertRefusedSchema);
    assertRefusedSchema(task(sql + "; FROM t"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE TABLE fresh.f AS FROM t; DROP SCHEMA fresh CASCADE",
        "CREATE TEMP VIEW v AS FROM t; ALTER VIEW v RENAME TO w",
        "IMPORT DATABASE 'exported'"
      })
  void whatWouldBeLostAtOnceIsRefused(String sql) {
    Invocation ran = tealrun("sql", sql);

    assertThat(ran.status()).isNotZero();
    assertThat(ran.err()).containsPattern("cannot drop|cannot be altered|would be lost");
  }

  private static void assertRefusedSchema(Invocation ran) {
    assertThat(ran.status()).isNotZero();
    assertThat(ran.out() + ran.err()).contains("is a lakehouse schema with tables");
  }

  /** As an argument, as piped input, and as a script file. */
  private List<Invocation> inEveryWay(String sql) throws IOException {
    return List.of(
        tealrun("sql", sql),
        Invocation.piped(sql.getBytes(UTF_8), Invocation.environment(folder, "shop"), "sql"),
        tealrun("run", Files.writeString(folder.resolve("script.sql"), sql).toString()));
  }

  private Invocation task(String sql) throws IOException {
    Files.writeString(folder.resolve("result.sql"), sql);
    String pipeline = "tasks: [{sql: result, mode: overwrite}]";
    return tealrun("run", Files.writeString(folder.resolve("p.yaml"), pipeline).toString());
  }

  private Invocation tealrun(String... args) {
    return Invocation.of(Invocation.environment(folder, "shop"), args);
  }
}
