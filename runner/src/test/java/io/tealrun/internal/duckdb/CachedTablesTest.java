package io.tealrun.internal.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.ZoneOffset;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class CachedTablesTest {
  private static final long TOO_MANY_TO_KEEP = Integer.MAX_VALUE;

  @Test
  void aTableIsDroppedWhileAnotherSessionDefinesObjectsForAll() {
    try (var database =
            new Database(
                new Database.Settings(ZoneOffset.UTC, Optional.empty(), Optional.empty()));
        Session other = database.session()) {
      var dropping =
          CompletableFuture.runAsync(
              () -> {
                for (int i = 0; i < 200; i++) {
                  useTable(database);
                }
              });
      for (int i = 0; !dropping.isDone(); i++) {
        other.defineForAll("CREATE OR REPLACE MACRO latest() AS " + i);
      }
      dropping.join();
    }
  }

  private static void useTable(Database database) {
    try (Session session = database.session()) {
      String table =
          session.cachedTable(
              "key",
              name -> {
                session.execute("CREATE TABLE " + name + " AS SELECT 1");
                return TOO_MANY_TO_KEEP;
              });
      assertThat(session.strings("FROM " + table)).containsExactly("1");
    }
  }
}
