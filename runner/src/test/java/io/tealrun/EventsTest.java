package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.util.List;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class EventsTest {
  @RegisterExtension final TestLake lake = new TestLake();

  private void sql(String script) {
    lake.con().sql(script);
  }

  private static SqlTask events(Mode mode, String values) {
    return Task.sql("t", mode)
        .query("FROM (VALUES " + values + ") v(id, seq, city, op)")
        .key("id")
        .sequenceBy("seq")
        .deleteWhen("op = 'D'")
        .except("op");
  }

  private void run(Task task) {
    lake.run(task).orThrow();
  }

  private String error(Task task) {
    return lake.run(task).failure().orElseThrow().error().orElseThrow().getMessage();
  }

  private List<String> rows(String table) {
    return lake.rows("FROM " + table + " ORDER BY ALL");
  }

  @ParameterizedTest
  @EnumSource(names = {"MERGE", "SCD2"})
  void rivalEventsAndNullsAreRefused(Mode mode) {
    run(events(mode, "(1, 1, 'a', 'U'), (2, 1, NULL, 'D')"));
    List<String> before = rows("t");

    assertThat(error(events(mode, "(3, 1, 'a', 'U'), (3, 1, 'b', 'U'), (3, 2, 'c', 'U')")))
        .contains("The query has different events");
    for (String rival : List.of("(1, 1, 'b', 'U')", "(1, 1, 'a', 'D')", "(2, 1, 'a', 'U')")) {
      assertThat(error(events(mode, rival))).contains("and the table have different events");
    }
    assertThat(error(events(mode, "(3, NULL::INT, 'a', 'U')")))
        .contains("sequence_by (seq) is NULL in 1 row");
    assertThat(rows("t")).isEqualTo(before);
    lake.con()
        .run(
            Pipeline.of(List.of(events(mode, "(1, 1, 'b', 'U')"))),
            RunOptions.DEFAULTS.fullRefresh())
        .orThrow();
    assertThat(lake.rows("SELECT city FROM t")).containsExactly("b");
  }

  @Test
  void aTombstoneAloneCommitsAndOutlivesRenamedAndWidenedColumns() {
    sql(
        "CREATE TABLE t (id INT NOT NULL, seq INT, city VARCHAR NOT NULL); ALTER TABLE t SET TBLPROPERTIES ('delta.columnMapping.mode' = 'name', 'delta.enableTypeWidening' = 'true')");
    run(
        events(
                Mode.MERGE,
                "(1, 5, NULL, 'D'), (2, 5, NULL, 'D'), (3, 5, NULL, 'D'), (4, 5, NULL, 'D')")
            .check(Check.notNull("city")));
    sql(
        "ALTER TABLE t RENAME COLUMN id TO k; ALTER TABLE t ALTER k TYPE BIGINT; ALTER TABLE t ALTER seq TYPE BIGINT");
    for (String values :
        List.of(
            "(5000000000, 5000000000, 1, NULL, 'D')",
            "(1, 4, 9, 'late', NULL), (2, 6, 0, 'back', NULL), (5000000000, 5000000000, 0, 'late', 'U')")) {
      run(
          events(Mode.MERGE, "")
              .query("FROM (VALUES " + values + ") v(k, seq, part, city, op)")
              .key("k")
              .sequenceBy("seq", "part")
              .mergeSchema());
    }

    assertThat(rows("t")).containsExactly("2|6|back|0");
  }

  @ParameterizedTest
  @ValueSource(strings = {"delta.enableChangeDataFeed", "other"})
  void aMergeOfChangesMirrorsItsSource(String property) {
    SqlTask mirror =
        Task.sql("t", Mode.MERGE)
            .query("FROM changes('s')")
            .key("id")
            .property("delta.enableChangeDataFeed", "true");
    SqlTask sequenced =
        Task.sql("u", Mode.MERGE).query("FROM changes('s')").key("id").sequenceBy("n");
    SqlTask stamped = Task.sql("h", Mode.SCD2).query("FROM changes('s')").key("id");
    SqlTask dated =
        Task.sql("d", Mode.SCD2).query("FROM changes('s')").key("id").sequenceBy("_commit_version");
    sql(
        "CREATE TABLE s (id INT, n INT); ALTER TABLE s SET TBLPROPERTIES ('%s' = 'true'); INSERT INTO s SELECT range, 5 FROM range(6)"
            .formatted(property));
    for (String script :
        List.of(
            "SELECT 1",
            "UPDATE s SET id = id + 1 WHERE id > 3; UPDATE s SET n = 4 WHERE id = 0; DELETE FROM s WHERE id IN (1, 2); INSERT INTO s VALUES (2, 1), (9, 9); DELETE FROM s WHERE id = 9")) {
      sql(script);
      lake.run(mirror, sequenced, stamped, dated).orThrow();

      assertThat(
              List.of(
                  rows("t"),
                  rows("u"),
                  rows("(SELECT id, n FROM h WHERE valid_to IS NULL)"),
                  rows("(SELECT id, n FROM d WHERE valid_to IS NULL)")))
          .containsOnly(rows("s"));
    }
    assertThat(rows("(FROM d WHERE id = 2)")).containsExactly("2|1|6|NULL", "2|5|2|5");
    assertThat(error(mirror.deleteMissing())).contains("delete_missing does not go with changes()");
    assertThat(error(mirror.query("SELECT id, n, _change_type FROM changes('s')")))
        .contains("Select both");
  }

  @Test
  void snapshotsAreStampedWithTheTimeOfTheWrite() {
    SqlTask task =
        Task.sql("t", Mode.SCD2).key("id").track("city").deleteMissing().partitionBy("city");
    run(task.query("FROM (VALUES (1, 'a', 0), (2, 'a', 0), (3, 'a', 0)) v(id, city, n)"));
    sql("UPDATE t SET valid_from = '2999-01-01'");
    SqlTask second = task.query("FROM (VALUES (1, 'b', 1), (2, 'a', 1)) v(id, city, n)");
    run(second);

    assertThat(lake.run(second).tasks().get(0).status()).isEqualTo(TaskResult.Status.SKIPPED);
    assertThat(rows("(SELECT id, city, n, microsecond(valid_from), microsecond(valid_to) FROM t)"))
        .containsExactly("1|a|0|0|1", "1|b|1|1|NULL", "2|a|1|0|NULL", "3|a|0|0|1");
  }

  @Test
  void historyKeepsUntrackedValuesThroughNewColumnsAndTrackingLess() {
    SqlTask task =
        Task.sql("t", Mode.SCD2).key("id").sequenceBy("day", "n").except("day", "n").mergeSchema();
    String query =
        "SELECT 1 AS id, DATE '2024-01-01' AS day, * FROM (VALUES %s) v(n, city, tags%s)";
    run(task.query(query.formatted("(1, 'a', ['p']), (2, 'a', ['q'])", "")));
    run(
        task.track("city")
            .query(
                query.formatted(
                    "(4, 'a', ['r']), (6, 'a', ['s']), (8, 'a', ['t']), (9, 'a', ['u'])", "")));
    run(task.track("city").query(query.formatted("(7, 'b', ['v'], 1)", ", extra")));
    run(task.track("city").query(query.formatted("(5, 'b', ['w'], 2)", ", extra")));

    assertThat(rows("(SELECT valid_from.n, valid_to.n, city, tags, extra FROM t)"))
        .containsExactly(
            "1|2|a|[p]|NULL",
            "2|5|a|[r]|NULL",
            "5|6|b|[w]|2",
            "6|7|a|[s]|NULL",
            "7|8|b|[v]|1",
            "8|NULL|a|[u]|NULL");
  }

  @Test
  void filesOutsideTheKeysRangeAreNotOpened() throws IOException {
    run(events(Mode.SCD2, "(1, 1, 'a', 'U')"));
    run(events(Mode.MERGE, "(1, 1, 'a', 'U')").table("m"));
    for (String table : List.of("t", "m")) {
      Files.delete(
          lake.tableFolder(table)
              .resolve(lake.actions(table, 0, "add").get(0).get("path").asText()));
    }
    for (String values :
        List.of("(7, 1, 'a', 'U'), (8, 1, 'a', 'U')", "(7, 2, 'b', 'U'), (8, 2, 'a', 'D')")) {
      lake.run(events(Mode.SCD2, values), events(Mode.MERGE, values).table("m")).orThrow();
    }

    assertThat(rows("(FROM t WHERE id > 1)"))
        .containsExactly("7|1|a|1|2", "7|2|b|2|NULL", "8|1|a|1|2");
    assertThat(rows("(FROM m WHERE id > 1)")).containsExactly("7|2|b");
  }

  @Test
  void exceptAppliesToEveryModeThatWritesRows() {
    String query = "SELECT INTERVAL 1 DAY AS gap, 1 AS id";
    for (SqlTask task :
        List.of(
            Task.sql("t", Mode.IGNORE),
            Task.sql("t", Mode.OVERWRITE),
            Task.sql("t", Mode.APPEND),
            Task.sql("t", Mode.REPLACE_WHERE).where("id = 1"),
            Task.sql("t", Mode.MERGE).key("id"))) {
      run(task.query(query).except("GAP"));
    }

    assertThat(rows("t")).containsExactly("1");
    assertThat(error(Task.sql("t", Mode.APPEND).query(query).except("gaps")))
        .contains("except names gaps");
  }

  @Test
  void optionsThatContradictEachOtherAreRefused() {
    SqlTask merge = events(Mode.MERGE, "(1, 1, 'a', 'U')");
    for (SqlTask task :
        List.of(
            merge.insertOnly(),
            merge.deleteMissing(),
            merge.except("seq"),
            merge.except("id"),
            merge.sequenceBy("id"),
            merge.track("city"))) {
      assertThat(task.options().mismatch()).isPresent();
    }
    assertThat(error(merge.deleteWhen("seq"))).contains("one condition");
    run(merge);
    assertThat(error(events(Mode.SCD2, "(1, 1, 'a', 'U')")))
        .contains("needs the columns valid_from and valid_to");
  }

  @Test
  void aPlanBindsTheOptions() {
    sql("CREATE TABLE s AS SELECT 1 AS id, 1 AS seq, 'U' AS op");
    SqlTask history = events(Mode.SCD2, "").query("FROM changes('s')");
    Plan plan =
        lake.con()
            .plan(
                Pipeline.of(
                    List.of(
                        history,
                        Task.sql("u", Mode.OVERWRITE).query("SELECT valid_to FROM t"),
                        Task.sql("v", Mode.OVERWRITE).query("SELECT _change_type FROM t"),
                        Task.sql("w", Mode.MERGE)
                            .query("FROM s")
                            .key("id")
                            .deleteWhen("opp = 'D'"))));

    assertThat(plan.tasks().stream().map(task -> task.findings().size()))
        .containsExactly(0, 0, 1, 1);
  }

  @ParameterizedTest
  @EnumSource(names = {"MERGE", "SCD2"})
  void aLoadTakesPagesThatLackWhatIsNotStored(Mode mode) throws IOException {
    try (var server = new MockWebServer()) {
      server.start(InetAddress.getLoopbackAddress(), 0);
      Task load =
          Task.load("t", RestSource.of(server.url("/events").toString()), mode)
              .key("id")
              .sequenceBy("seq")
              .deleteWhen("op = '$gone'")
              .except("op")
              .param("gone", "D");
      for (String page :
          List.of(
              "[{'id':1,'seq':1,'city':'a','op':'U'}]",
              "[]",
              "[{'id':2,'seq':1,'city':'b'}]",
              "[{'id':1,'seq':2,'op':'D'}]")) {
        server.enqueue(new MockResponse.Builder().body(page.replace('\'', '"')).build());
        run(load);
      }
    }

    assertThat(
            rows(
                "(SELECT id, city FROM t" + (mode == Mode.SCD2 ? " WHERE valid_to IS NULL)" : ")")))
        .containsExactly("2|b");
  }

  @Test
  void aStagedRunPublishesTombstonesAndHistory() {

    for (String values : List.of("(1, 3, 'a', 'D')", "(1, 1, 'a', 'U')")) {
      lake.con()
          .run(
              Pipeline.of(List.of(events(Mode.MERGE, values), events(Mode.SCD2, values).table("h")))
                  .publish(Publish.AT_END))
          .orThrow();
    }

    assertThat(rows("t")).isEmpty();
    assertThat(rows("h")).containsExactly("1|1|a|1|3");
  }
}
