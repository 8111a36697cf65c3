package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.internal.util.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** ALTER TABLE changes a table's metadata, and leaves its files and its readers alone. */
class AlterTableTest {
  private static final String MAP = "SET TBLPROPERTIES ('delta.columnMapping.mode' = 'name')";
  private static final String WIDEN = "SET TBLPROPERTIES (delta.enableTypeWidening = true)";

  @RegisterExtension final TestLake lake = new TestLake();

  private void alter(String... actions) {
    for (String action : actions) {
      lake.con().sql("ALTER TABLE t " + action);
    }
  }

  private long version() {
    return lake.con().tables().get(0).version().orElseThrow();
  }

  private JsonNode metadata() {
    return lake.actions("t", version(), "metaData").get(0);
  }

  private void refused(String action, String message) {
    long before = version();
    assertThatThrownBy(() -> alter(action), action)
        .isInstanceOf(TealrunException.class)
        .hasMessageContaining(message);
    assertThat(version()).isEqualTo(before);
  }

  /**
   * Has the action refused, runs the statement that the refusal ends with, and gives the refusal.
   */
  private String followAdvice(String sql) {
    String message =
        Assertions.catchThrowableOfType(TealrunException.class, () -> lake.con().sql(sql))
            .getMessage();
    lake.con().sql(message.substring(message.lastIndexOf("run: ") + "run: ".length()));
    return message;
  }

  @Test
  void addsColumnsAndFieldsWithoutFilesOrFeatures() {
    lake.append("t", "SELECT 1 AS id, {'a': 2} AS s, [{'x': 3}] AS l");

    alter(
        "ADD COLUMN at_ TIMESTAMP DEFAULT NULL",
        "ADD s.b DECIMAL(5, 2)",
        "ADD l.element.y TEXT[]",
        "ADD IF NOT EXISTS ID TEXT",
        "DROP IF EXISTS s.nothing",
        "ALTER id TYPE INT",
        "ALTER id DROP NOT NULL");
    lake.con().sql("ALTER TABLE IF EXISTS absent ADD n INT");

    assertThat(lake.con().tables()).hasSize(1);
    assertThat(lake.tableFolder("absent")).doesNotExist();
    assertThat(version()).isEqualTo(3);
    for (int version = 1; version <= 3; version++) {
      assertThat(lake.commitFile("t", version))
          .content()
          .contains("ADD COLUMNS")
          .doesNotContain("\"add\"", "\"remove\"", "\"protocol\"");
    }
    assertThat(lake.rows("FROM t"))
        .containsExactly("1|{'a': 2, 'b': NULL}|[{'x': 3, 'y': NULL}]|NULL");
    assertThatThrownBy(() -> lake.con().sql("ALTER TABLE absent ADD n INT"))
        .isInstanceOf(TableNotFoundException.class);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      DROP d | column mapping | id INTEGER
      RENAME d TO "a day" | column mapping | id INTEGER,a day DATE
      ADD "a b" INT | column mapping | id INTEGER,d DATE,a b INTEGER
      ADD w TIMESTAMP_NTZ[] | timestamp_ntz | id INTEGER,d DATE,w TIMESTAMP[]
      ALTER id SET DATA TYPE BIGINT USING id::BIGINT | type widening | id BIGINT,d DATE
      ALTER d TYPE TIMESTAMP | timestamp_ntz | id INTEGER,d TIMESTAMP
      """)
  void aFeatureTakesTheUsersWord(String action, String feature, String columns) {
    lake.append("t", "SELECT 1 AS id, DATE '2024-01-02' AS d");

    assertThat(followAdvice("ALTER TABLE t " + action))
        .contains("That needs " + feature, "may lose the table");
    alter(action);

    assertThat(lake.actions("t", 1, "protocol")).hasSize(1);
    assertThat(lake.commitFile("t", 2))
        .content()
        .doesNotContain("\"protocol\"", "\"add\"", "delta.feature");
    assertThat(lake.columns("t")).containsExactly(columns.split(",", -1));
  }

  @ParameterizedTest
  @CsvSource({"none", "id"})
  void aColumnThatComesBackIsNull(String mapping) {
    lake.con()
        .sql("SELECT 1 AS a, 2 AS b, 3 AS c, {'x': 4, 'y': 5} AS s, 'k' AS p")
        .write()
        .mode(Mode.APPEND)
        .partitionBy("p")
        .property("delta.columnMapping.mode", mapping)
        .property("delta.dataSkippingStatsColumns", "a, `b`,c,s.x,s.y")
        .saveAsTable("t");
    if (mapping.equals("none")) {
      alter(MAP);
    }

    alter(
        "DROP c",
        "ADD c INT",
        "DROP s.x",
        "ADD s.x INT",
        "RENAME a TO z",
        "RENAME b TO a",
        "RENAME z TO b",
        "RENAME s TO \"s 2\"",
        "RENAME \"s 2\".y TO Y",
        "RENAME p TO part");

    assertThat(metadata().at("/configuration/delta.dataSkippingStatsColumns").asText())
        .isEqualTo("b,a,`s 2`.Y");
    lake.con().sql("INSERT INTO t VALUES (6, 7, {'Y': 8, 'x': 9}, 'm', 10)");
    assertThat(lake.rows("SELECT * FROM t WHERE c IS NULL AND part = 'k' AND a = 2"))
        .containsExactly("1|2|{'Y': 5, 'x': NULL}|k|NULL");
    assertThat(lake.rows("SELECT b, c FROM t WHERE part = 'm'")).containsExactly("6|10");
    assertThat(lake.rows("SELECT c FROM t AT (VERSION => 0)")).containsExactly("3");
  }

  @Test
  void widensExactlyWhatTheProtocolAllows() {
    List<String> types =
        List.of(
            "TINYINT",
            "SMALLINT",
            "INTEGER",
            "BIGINT",
            "FLOAT",
            "DOUBLE",
            "DECIMAL(9,0)",
            "DECIMAL(10,0)",
            "DECIMAL(11,2)",
            "DECIMAL(21,2)",
            "DECIMAL(22,2)",
            "VARCHAR");
    String fromInteger = "BIGINT DOUBLE DECIMAL(10,0) DECIMAL(21,2) DECIMAL(22,2)";
    Map<String, String> allowed =
        Map.of(
            "TINYINT",
            "SMALLINT INTEGER " + fromInteger,
            "SMALLINT",
            "INTEGER " + fromInteger,
            "INTEGER",
            fromInteger,
            "BIGINT",
            "DECIMAL(22,2)",
            "FLOAT",
            "DOUBLE",
            "DECIMAL(9,0)",
            "DECIMAL(10,0) DECIMAL(11,2) DECIMAL(21,2) DECIMAL(22,2)",
            "DECIMAL(10,0)",
            "DECIMAL(21,2) DECIMAL(22,2)",
            "DECIMAL(11,2)",
            "DECIMAL(21,2) DECIMAL(22,2)",
            "DECIMAL(21,2)",
            "DECIMAL(22,2)");
    List<String> values = new ArrayList<>();
    List<String> widenings = new ArrayList<>();
    lake.append(
        "t",
        types.stream()
            .map(type -> "NULL::%1$s AS \"%2$s\"".formatted(type, "c" + types.indexOf(type)))
            .collect(Collectors.joining(", ", "SELECT ", "")));
    for (String from : types) {
      for (String to : types) {
        if (List.of(allowed.getOrDefault(from, "").split(" ", -1)).contains(to)) {
          widenings.add("ALTER c%s TYPE %s".formatted(values.size(), to));
          values.add("7::%s AS c%s".formatted(from, values.size()));
        } else if (!from.equals(to)) {
          assertThatThrownBy(() -> alter("ALTER c%s TYPE %s".formatted(types.indexOf(from), to)))
              .hasMessageContaining("without writing the rows anew");
        }
      }
    }
    lake.overwrite("t", "SELECT " + String.join(", ", values));
    alter(WIDEN);

    widenings.forEach(this::alter);

    assertThat(lake.rows("SELECT count(*) FROM t WHERE COLUMNS(*) = 7")).containsExactly("1");
  }

  @Test
  void recordsEachWideningOnTheNearestField() {
    lake.con()
        .sql(
            "SELECT 1::SMALLINT AS n, MAP {1: [{'a': 2.5::FLOAT}]} AS m, DATE '2024-01-02' AS d, DATE '2024-01-03' AS p")
        .write()
        .mode(Mode.APPEND)
        .partitionBy("p")
        .property("delta.checkpoint.writeStatsAsStruct", "true")
        .property("delta.checkpointInterval", "1")
        .saveAsTable("t");
    alter(
        WIDEN,
        "SET TBLPROPERTIES ('delta.feature.timestampNtz' = 'supported')",
        "ALTER d TYPE TIMESTAMP",
        "ALTER p TYPE TIMESTAMP_NTZ",
        "ALTER n TYPE INT",
        "ALTER n TYPE DECIMAL(12,2)",
        "ALTER m TYPE MAP(BIGINT, STRUCT(a DOUBLE)[])");

    JsonNode fields = Json.parse(metadata().get("schemaString").asText()).get("fields");
    assertThat(fields.findValues("delta.typeChanges"))
        .map(changes -> changes.toString().replace("\"", ""))
        .containsExactly(
            "[{fromType:short,toType:integer}, {fromType:integer,toType:decimal(12,2)}]"
                .replace(" ", ""),
            "[{fromType:float,toType:double}]",
            "[{fromType:integer,toType:long,fieldPath:key}]",
            "[{fromType:date,toType:timestamp_ntz}]",
            "[{fromType:date,toType:timestamp_ntz}]");
    assertThat(lake.tableFolder("t").resolve("_delta_log/00000000000000000007.checkpoint.parquet"))
        .exists();
    lake.con().sql("INSERT INTO t (n, d, p) VALUES (0.25, '2024-01-02 03:00', '2024-01-03 04:00')");
    assertThat(
            lake.rows(
                "FROM t WHERE d = TIMESTAMP '2024-01-02' AND p < TIMESTAMP '2024-01-03 01:00'"))
        .containsExactly("1.00|{1=[{'a': 2.5}]}|2024-01-02 00:00:00|2024-01-03 00:00:00");
  }

  @Test
  void adviceToWidenIsAnAlterWhereTheTableAllowsIt() {
    lake.append("t", "SELECT 1 AS n, 1 AS m");
    assertThat(followAdvice("INSERT INTO t (m) SELECT 5000000000"))
        .contains("run: CREATE OR REPLACE");
    alter(WIDEN);

    assertThat(followAdvice("INSERT INTO t (n) SELECT 5000000000")).contains("run: ALTER TABLE");
    assertThat(followAdvice("ALTER TABLE t ALTER m TYPE TEXT")).contains("run: CREATE OR REPLACE");

    assertThat(lake.columns("t")).containsExactly("n BIGINT", "m VARCHAR");
  }

  @Test
  void refusesWhatMetadataCannotHonour() {
    lake.con()
        .sql("SELECT 1 AS id, {'a': 2} AS s, [1] AS l, 1.1::FLOAT AS p")
        .write()
        .mode(Mode.APPEND)
        .partitionBy("p")
        .saveAsTable("t");
    alter(MAP, WIDEN);

    refused("ADD n INT DEFAULT 1", "with UPDATE");
    refused("ADD n INT NOT NULL", "SET NOT NULL");
    refused("ADD n INT UNIQUE", "but found UNIQUE");
    refused("ADD n INT, ADD m INT", "one change");
    refused("ADD n", "expected a type");
    refused("ADD n NO_SUCH_TYPE", "SQL:1: Cannot alter dbo.t.");
    refused("ADD n INTERVAL", "cannot store in Delta");
    refused("ADD ID INT", "already has a column ID");
    refused("ADD id.a INT", "not a struct");
    refused("RENAME id TO S", "already has a column S");
    refused("RENAME l.element TO e", "not a field");
    refused("DROP idd", "Did you mean 'id'?");
    refused("DROP p", "partitioned by p");
    refused("DROP s.a", "only field");
    refused("DROP id CASCADE", "but found CASCADE");
    refused("ALTER id TYPE BIGINT USING id + 1", "Write the table anew");
    refused("ALTER id SET DEFAULT 1", "takes no DEFAULT");
    refused("ALTER p TYPE DOUBLE", "other numbers");
    refused("ALTER s TYPE STRUCT(b BIGINT)", "without writing the rows anew");
    refused("ALTER s.a SET NOT NULL", "whole columns");
    refused("SET PARTITIONED BY (id)", "but found SET");
    refused("SET TBLPROPERTIES ('delta.apendOnly' = 'true')", "Did you mean");
    refused("SET TBLPROPERTIES (a = 1, a = 2)", "given twice");
    refused("SET TBLPROPERTIES ('delta.columnMapping.mode' = 'none')", "from none to name");
    refused("SET TBLPROPERTIES ('delta.dataSkippingStatsColumns' = 'q')", "names q");
    refused("UNSET TBLPROPERTIES ('delta.columnMapping.mode')", "cannot be unset");
    refused("UNSET TBLPROPERTIES (owner)", "no property owner");
    alter("DROP s", "DROP l");
    refused("DROP id", "only column");
  }

  @Test
  void setsAndUnsetsProperties() {
    lake.append("t", "SELECT 1 AS id");

    alter(
        "SET TBLPROPERTIES (owner 'me', team.size = -3, 'DELTA.appendonly' = TRUE)",
        "SET TBLPROPERTIES (owner = 'me')");
    assertThatThrownBy(() -> lake.con().sql("DELETE FROM t"))
        .hasMessageContaining("only takes appends");
    alter("UNSET TBLPROPERTIES IF EXISTS ('delta.APPENDONLY', other, owner)");

    assertThat(version()).isEqualTo(2);
    assertThat(metadata().get("configuration")).hasToString("{\"team.size\":\"-3\"}");
  }

  @Test
  void aChangeFeedKeepsItsColumnsNames() {
    lake.append("t", "SELECT 1 AS id, 2 AS _commit_version");
    String feed = "SET TBLPROPERTIES (delta.enableChangeDataFeed = true)";
    refused(feed, "cannot have a column _commit_version");
    alter(MAP, "DROP _commit_version", feed);

    refused("ADD _Change_Type TEXT", "cannot have a column _change_type");
    refused("RENAME id TO _commit_timestamp", "cannot have a column _commit_timestamp");
    assertThatThrownBy(() -> lake.overwrite("t", "SELECT 'x' AS _change_type"))
        .hasMessageContaining("cannot have a column _change_type");
  }

  @Test
  void columnsThatAConstraintUsesStay() throws IOException {
    lake.append("t", "SELECT 1 AS n, 2 AS abs, 3 AS word, {'a': 4, 'b': 5} AS s");
    alter(
        MAP, WIDEN, "SET TBLPROPERTIES (rule = 'abs(`N`) > S.a AND \"word\" <> ''it\\''s word''')");
    lake.editCommit(
        "t",
        3,
        text ->
            text.replace("\"rule\"", "\"delta.constraints.rule\"")
                .replace("\"appendOnly\"", "\"checkConstraints\""));

    for (String action :
        List.of("DROP n", "RENAME n TO m", "ALTER n TYPE BIGINT", "DROP s", "RENAME s.a TO c")) {
      refused(action, "is used by constraint rule");
    }
    refused("UNSET TBLPROPERTIES (delta.constraints.rule)", "DROP CONSTRAINT");
    alter("DROP abs", "DROP word", "DROP s.b");

    assertThat(lake.rows("FROM t")).containsExactly("1|{'a': 4}");
  }

  @Test
  void notNullIsCheckedThenEnforced() {
    lake.append("t", "FROM (VALUES (1, 1), (2, NULL)) v(id, n)");
    refused("ALTER n SET NOT NULL", "Column n is NULL in 1 row");
    alter("ADD m INT", "SET TBLPROPERTIES (delta.enableDeletionVectors = true)");
    refused("ALTER m SET NOT NULL", "Column m is NULL in 2 rows");
    lake.con().sql("DELETE FROM t WHERE n IS NULL");

    alter("ALTER COLUMN n SET NOT NULL");

    assertThatThrownBy(() -> lake.append("t", "SELECT 3 AS id")).hasMessageContaining("NULL");
    alter("ALTER n DROP NOT NULL");
    lake.append("t", "SELECT 3 AS id");
    assertThat(lake.rows("SELECT id FROM t ORDER BY id")).containsExactly("1", "3");
  }

  @Test
  void aScriptIsPlannedAsItWillRun() throws IOException {
    Path script =
        Files.writeString(
            lake.folder().resolve("s.sql"),
            """
        CREATE TABLE t AS SELECT 1 AS a, 2 AS b;
        ALTER TABLE t SET TBLPROPERTIES ('delta.columnMapping.mode' = 'name', 'delta.feature.timestampNtz' = 'supported');
        ALTER TABLE t RENAME a TO z;
        ALTER TABLE t ADD w TIMESTAMP_NTZ;
        COMMENT ON COLUMN t.z IS '$note';
        INSERT INTO t (z, w) VALUES (3, '2024-01-01');
        CREATE TABLE u AS SELECT z, w FROM t;
        """);
    Task task = Task.script(script).param("note", "it's z");

    assertThat(
            lake.con().plan(Pipeline.of(List.of(task))).tasks().stream()
                .flatMap(step -> step.findings().stream()))
        .allMatch(finding -> finding.kind() == Finding.Kind.NOTE);
    lake.run(task).orThrow();

    assertThat(lake.rows("FROM u ORDER BY z"))
        .containsExactly("1|NULL", "3|2024-01-01 00:00:00+00");
    assertThat(lake.columns("t")).containsExactly("z INTEGER", "b INTEGER", "w TIMESTAMP");
    assertThat(lake.con().tables().get(0).columnComments()).isEqualTo(Map.of("z", "it's z"));
    Files.writeString(script, "ALTER TABLE t DROP b; CREATE TABLE v AS SELECT b FROM t");
    assertThat(lake.con().plan(Pipeline.of(List.of(Task.script(script)))).tasks().get(1).findings())
        .extracting(Finding::kind)
        .containsExactly(Finding.Kind.ERROR);
  }

  @ParameterizedTest
  @CsvSource({"1", "2", "4"})
  void ordinaryWritesKeepTheProtocol(int writerVersion) throws IOException {
    lake.append("t", "SELECT 1 AS id");
    lake.editCommit(
        "t",
        0,
        text -> text.replace("\"minWriterVersion\":2", "\"minWriterVersion\":" + writerVersion));

    lake.con()
        .sql("SELECT 2 AS id, TIMESTAMP '2024-01-01' AS w")
        .write()
        .mode(Mode.APPEND)
        .mergeSchema()
        .description("d")
        .property("a", "b")
        .saveAsTable("t");
    lake.con()
        .sql(
            "UPDATE t SET id = 3 WHERE id = 1; ALTER TABLE t ADD n INT; COMMENT ON COLUMN t.n IS 'n'");
    lake.overwrite("t", "SELECT 4::BIGINT AS id, [TIMESTAMP '2024-01-01'] AS w");
    lake.con().restore("t", 1);

    for (long version = 1; version <= 6; version++) {
      assertThat(lake.actions("t", version, "protocol")).isEmpty();
    }
  }
}
