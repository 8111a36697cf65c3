package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** tealrun's table_changes on tables that Spark changed. */
@Tag("interop")
class SparkTableChangesTest {
  @RegisterExtension final SparkLake lake = new SparkLake();

  @Test
  void aChangeFeedIsWhatSparkReads() {
    lake.sparkScript(
        """
        CREATE TABLE $t (id BIGINT, v STRING, p STRING) USING delta PARTITIONED BY (p)
          TBLPROPERTIES (delta.enableChangeDataFeed = true,
            delta.enableDeletionVectors = true, delta.enableInCommitTimestamps = true, delta.columnMapping.mode = 'id');
        INSERT INTO $t SELECT id, 'old' AS v, IF(id < 4, 'a b/c%é+', NULL) AS p FROM range(0, 8, 1, 1);
        DELETE FROM $t WHERE id IN (0, 5);
        MERGE INTO $t t USING (SELECT explode(array(1, 9)) AS id) s ON t.id = s.id
          WHEN MATCHED THEN UPDATE SET p = 'moved'
          WHEN NOT MATCHED THEN INSERT (id, v, p) VALUES (s.id, 'new', 'x');
        DELETE FROM $t WHERE p IS NULL;
        """);

    lake.assertSparkReads("SELECT * FROM table_changes('$t', 0)", "FROM table_changes('t', 0)");
    String time = lake.con().history("t").get(1).time().toString();
    assertThat(
            lake.con()
                .sql("SELECT DISTINCT _commit_version FROM table_changes('t', ?, ?)", time, time)
                .list(Long.class))
        .containsExactly(3L);
  }

  @Test
  void theLogFollowsColumnsThroughTheirChanges() {
    lake.sparkScript(
        """
        CREATE TABLE $t USING delta TBLPROPERTIES (delta.enableDeletionVectors = true,
            delta.enableTypeWidening = true, delta.columnMapping.mode = 'name')
          AS SELECT int(id) AS id, 'x' AS gone, named_struct('a', id) AS s FROM range(0, 4, 1, 1);
        DELETE FROM $t WHERE id = 0;
        ALTER TABLE $t RENAME COLUMN s.a TO b;
        ALTER TABLE $t DROP COLUMN gone;
        ALTER TABLE $t ADD COLUMN gone STRING;
        ALTER TABLE $t ALTER COLUMN id TYPE BIGINT;
        UPDATE $t SET gone = 'back' WHERE id = 1;
        """);

    assertThat(changes("WHERE id < 2"))
        .containsExactly(
            "0 insert (0, NULL, {'b': 0})",
            "0 insert (1, NULL, {'b': 1})",
            "1 delete (0, NULL, {'b': 0})",
            "6 delete (1, NULL, {'b': 1})",
            "6 insert (1, back, {'b': 1})");
  }

  @Test
  void aRewriteWithoutVectorsLeavesOutTheVariantsThatItCarriedOver() {
    lake.sparkScript(
        """
        CREATE TABLE $t USING delta TBLPROPERTIES (delta.enableDeletionVectors = false)
          AS SELECT id, parse_json(IF(id < 2, '1', IF(id = 2, '{"k": [1.5]}', NULL))) AS s, '' AS gone FROM range(0, 4, 1, 1);
        UPDATE $t SET s = parse_json('"1"') WHERE id = 1;
        """);

    assertThat(changes("WHERE _commit_version = 1"))
        .containsExactly("1 delete (1, '', 1)", "1 insert (1, '', 1)");
  }

  private List<String> changes(String condition) {
    return lake.con()
        .sql(
            "SELECT concat_ws(' ', _commit_version, _change_type, (id, gone, s)) FROM table_changes('t', 0) "
                + condition
                + " ORDER BY 1")
        .list(String.class);
  }
}
