package io.tealrun.internal.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tealrun.TestLake;
import io.tealrun.WriteResult;
import io.tealrun.internal.catalog.Lakehouse;
import io.tealrun.internal.catalog.LakehouseAddress;
import io.tealrun.internal.catalog.Sessions;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.duckdb.Database;
import io.tealrun.internal.sql.Alteration;
import io.tealrun.internal.sql.ParsedStatement;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.storage.FileCache;
import io.tealrun.internal.storage.Stores;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Another writer commits between an ALTER TABLE's work and its commit. */
class AlterRaceTest {
  @RegisterExtension final TestLake lake = new TestLake();

  /** Tells how many tries it took. */
  private int alter(String sql, String rival) {
    lake.append("t", "SELECT 1 AS n");
    var table = new TableName("dbo", "t");
    ParsedStatement statement = new Statement("SQL", 1, sql).parsed();
    var operation = new AlterOperation(table, statement, Alteration.of(statement).orElseThrow());
    var lakehouse =
        new Lakehouse(
            Optional.of(
                new LakehouseAddress(lake.folder().toString(), "test", /* writable= */ true)),
            "dbo",
            Map.of(),
            /* readOnly= */ false,
            /* writesThroughShortcuts= */ false,
            new Stores(FileCache.Settings.defaults(), transfer -> {}));
    Sessions sessions =
        Sessions.start(
            new Database.Settings(ZoneOffset.UTC, Optional.empty(), Optional.empty()),
            lakehouse,
            OptionalInt.empty());
    var tries = new AtomicInteger();
    try {
      Transaction.run(
          sessions,
          table,
          Author.direct(advice -> {}),
          transaction -> {
            TableOperation.Prepared<WriteResult> prepared = operation.prepare(transaction);
            if (tries.incrementAndGet() == 1) {
              lake.con().sql(rival);
            }
            return prepared;
          });
    } finally {
      sessions.database().close();
    }
    return tries.get();
  }

  @Test
  void aRivalsNullFailsSetNotNull() {
    assertThatThrownBy(
            () -> alter("ALTER TABLE t ALTER n SET NOT NULL", "INSERT INTO t VALUES (NULL)"))
        .hasMessageContaining("Column n is NULL in 1 row");
    assertThat(lake.commitFile("t", 2)).doesNotExist();
  }

  @Test
  void aRivalsOtherRowsAreNoConflict() {
    assertThat(alter("ALTER TABLE t ALTER n SET NOT NULL", "INSERT INTO t VALUES (2)"))
        .isEqualTo(1);
    assertThat(lake.commitFile("t", 2)).content().contains("CHANGE COLUMN");
  }

  @Test
  void aRivalsDescriptionIsKept() {
    assertThat(alter("ALTER TABLE t ADD m INT", "COMMENT ON TABLE t IS 'kept'")).isEqualTo(2);
    assertThat(lake.con().tables().get(0).description()).contains("kept");
    assertThat(lake.columns("t")).hasSize(2);
  }
}
