package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The contract on S3, without the races: S3Proxy's conditional put is not atomic. */
@Tag("interop")
class S3ContractTest extends LakehouseContract {
  private static S3Proxy server;

  @BeforeAll
  static void startServer(@TempDir Path folder) throws IOException {
    server = new S3Proxy(folder);
  }

  @AfterAll
  static void stopServer() {
    server.close();
  }

  @Override
  TealrunBuilder lakehouse() {
    return server.configure(Tealrun.builder()).workspace("s3://lake/analytics").lakehouse("Sales");
  }

  @Test
  void aTableIsNeitherDroppedNorRenamed() {
    con.sql("DROP TABLE IF EXISTS absent; CREATE TABLE t AS SELECT 1 AS n");

    for (String sql : List.of("DROP TABLE t", "ALTER TABLE t RENAME TO u")) {
      assertThatThrownBy(() -> con.sql(sql))
          .hasMessageContaining("cannot move a folder in one step");
    }
    assertThat(con.sql("FROM t").list(Integer.class)).containsExactly(1);
  }

  @Test
  void anUndoEmptiesATableThatItCannotDrop() {
    con.run(List.of(Task.sql("made", Mode.APPEND).query("SELECT 1 AS n"))).orThrow();

    UndoResult undo = con.undo("last");
    assertThat(undo.changes())
        .extracting(UndoResult.Change::action)
        .containsExactly(UndoResult.Action.EMPTY);
    assertThat(con.sql("FROM made").list(Integer.class)).isEmpty();
    con.undo(undo.undoId().orElseThrow());
    assertThat(con.sql("FROM made").list(Integer.class)).containsExactly(1);
  }
}
