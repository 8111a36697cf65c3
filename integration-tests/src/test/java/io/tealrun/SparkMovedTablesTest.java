package io.tealrun;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Spark goes on with a table that tealrun has renamed, or dropped and brought back. */
@Tag("interop")
class SparkMovedTablesTest {
  @RegisterExtension final SparkLake lake = new SparkLake();

  @Test
  void sparkReadsAndWritesAfterEachMove() {
    lake.sparkScript(
        """
        CREATE TABLE $t (n INT) USING delta TBLPROPERTIES ('delta.enableDeletionVectors' = 'true', 'delta.enableChangeDataFeed' = 'true', 'delta.enableInCommitTimestamps' = 'true');
        INSERT INTO $t SELECT /*+ COALESCE(1) */ CAST(id AS INT) FROM range(3);
        DELETE FROM $t WHERE n = 0
        """);

    lake.con().sql("DROP TABLE t; UNDROP TABLE t; ALTER TABLE t RENAME TO u");
    lake.con().sql("ALTER TABLE u RENAME TO t");
    lake.spark("INSERT INTO $t VALUES (3)");

    lake.assertBothRead("FROM (VALUES (1), (2), (3)) v(n)");
  }
}
