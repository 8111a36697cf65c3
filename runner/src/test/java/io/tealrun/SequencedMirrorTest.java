package io.tealrun;

import static io.tealrun.internal.sql.Quote.string;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A merge of {@code changes} with {@code sequence_by} holds the newest row that its source has for
 * each key.
 */
class SequencedMirrorTest {
  private static final SqlTask NEWEST = newest("FROM changes('s')");

  @RegisterExtension final TestLake lake = new TestLake();

  private record Row(int id, int seq) {}

  private static SqlTask newest(String query) {
    return Task.sql("t", Mode.MERGE).query(query).key("id").sequenceBy("seq");
  }

  private void loseNewestRow(Task task) {
    lake.con()
        .sql(
            "CREATE TABLE s AS FROM (VALUES ('a', 1), ('a', 2), ('B', 1), ('B', 2), ('c', 1)) v(id, seq)");
    lake.run(task).orThrow();
    lake.con().sql("DELETE FROM s WHERE seq = 2");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void itFollowsAModelThroughRandomChanges(boolean hasFeed) {
    var random = new Random(hasFeed ? 1 : 2);
    List<Row> source = new ArrayList<>();
    lake.con()
        .sql(
            "CREATE TABLE s (id INT, seq INT); ALTER TABLE s SET TBLPROPERTIES ('delta.enableChangeDataFeed' = '"
                + hasFeed
                + "')");
    for (int run = 0; run < 10; run++) {
      for (int change = random.nextInt(3); change >= 0; change--) {
        change(source, random);
      }
      lake.run(NEWEST).orThrow();

      Map<Integer, Integer> newest = new TreeMap<>();
      source.forEach(row -> newest.merge(row.id(), row.seq(), Math::max));
      assertThat(lake.rows("FROM t ORDER BY id"))
          .isEqualTo(
              newest.entrySet().stream().map(key -> key.getKey() + "|" + key.getValue()).toList());
    }
  }

  private void change(List<Row> source, Random random) {
    var made = new Row(random.nextInt(2), random.nextInt(9));
    Row old = source.size() < 4 ? null : source.get(random.nextInt(source.size()));
    if (old == null) {
      lake.con()
          .sql(
              "INSERT INTO s VALUES (?, ?), (?, ?)",
              made.id(),
              made.seq(),
              made.id(),
              made.seq() + 1);
      source.addAll(List.of(made, new Row(made.id(), made.seq() + 1)));
    } else if (random.nextBoolean()) {
      lake.con().sql("DELETE FROM s WHERE id = ? AND seq >= ?", old.id(), old.seq());
      source.removeIf(row -> row.id() == old.id() && row.seq() >= old.seq());
    } else {
      lake.con()
          .sql(
              "UPDATE s SET id = ?, seq = ? WHERE id = ? AND seq = ?",
              made.id(),
              made.seq(),
              old.id(),
              old.seq());
      source.replaceAll(row -> row.equals(old) ? made : row);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "FROM changes('s')",
        "DROP TABLE IF EXISTS c; CREATE TEMP TABLE C AS FROM changes('s'); DELETE FROM c WHERE id = 'x'; FROM c",
        "WITH d AS (FROM range(2) QUALIFY row_number() OVER (ORDER BY range) = 1) SELECT c.* FROM changes('s') c, d",
        "SET default_collation = 'nocase'; FROM changes('s') -- as it is"
      })
  void aKeyFallsBackToTheRowThatTheSourceStillHas(String script) {
    loseNewestRow(newest(script));
    lake.run(newest(script)).orThrow();

    assertThat(lake.rows("FROM t")).containsExactlyInAnyOrder("a|1", "B|1", "c|1");
  }

  @Test
  void aScriptThatWritesAFileIsNotRunTwice() {
    Path copy = lake.folder().resolve("changes.csv");
    SqlTask task =
        newest(
            "COPY (SELECT id FROM changes('s')) TO "
                + string(copy.toString())
                + "; FROM changes('s')");
    loseNewestRow(task);

    assertThatThrownBy(() -> lake.run(task).orThrow())
        .hasMessageContaining("--full-refresh --select t");
    assertThat(copy).content().doesNotContain("c");
    assertThat(lake.rows("FROM t")).containsExactlyInAnyOrder("a|2", "B|2", "c|1");
  }

  @Test
  void aScriptThatChangesATableOfTheConnectionIsNotRunTwice() {
    lake.con().sql("CREATE TEMP TABLE seen (id VARCHAR)");
    SqlTask task =
        newest(
            "CREATE TEMP TABLE IF NOT EXISTS seen (id VARCHAR); INSERT INTO seen SELECT id FROM changes('s'); FROM changes('s')");
    loseNewestRow(task);

    assertThatThrownBy(() -> lake.run(task).orThrow()).hasMessageContaining("does more than query");
  }

  @Test
  void aKeyIsNotDeletedWhileAnotherTasksSourceMayHaveIt() {
    lake.con()
        .sql(
            "CREATE TABLE r AS SELECT 'a' AS id, 1 AS seq; CREATE TABLE s AS SELECT 'a' AS id, 2 AS seq");
    Task[] tasks = {
      Task.sql("t__r", Mode.MERGE).query("FROM changes('r')").key("id").sequenceBy("seq"), NEWEST
    };
    lake.run(tasks).orThrow();
    lake.con().sql("DELETE FROM s");

    assertThatThrownBy(() -> lake.run(tasks).orThrow())
        .hasMessageContaining("--full-refresh --select t,t__r");
    lake.con().run(Pipeline.of(List.of(tasks)), RunOptions.DEFAULTS.fullRefresh()).orThrow();
    assertThat(lake.rows("FROM t")).containsExactly("a|1");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "FROM changes('s') QUALIFY row_number() OVER (PARTITION BY id ORDER BY seq DESC) = 1",
        "WITH c AS (FROM changes('s')) SELECT DISTINCT ON (id) * FROM c ORDER BY seq DESC"
      })
  void aRowDoesNotWinOverItsOwnDeletion(String query) {
    loseNewestRow(newest(query));
    lake.con().sql("INSERT INTO s VALUES ('c', 9); DELETE FROM s WHERE seq = 9");

    assertThatThrownBy(() -> lake.run(newest(query)).orThrow())
        .hasMessageContaining("order them with sequence_by");
  }

  @Test
  void aQuarantinedRowIsNotFallenBackTo() {
    SqlTask task =
        NEWEST.check(Check.acceptedValues("seq", 2).onFailure(Check.OnFailure.QUARANTINE));
    loseNewestRow(task);

    assertThatThrownBy(() -> lake.run(task).orThrow())
        .hasMessageContaining("may have been quarantined");
    lake.con().sql("DELETE FROM s WHERE id <> 'c'");
    lake.run(task).orThrow();
    assertThat(lake.rows("FROM t")).isEmpty();
  }
}
