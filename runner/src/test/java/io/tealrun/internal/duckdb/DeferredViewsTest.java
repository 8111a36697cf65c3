package io.tealrun.internal.duckdb;

import static io.tealrun.internal.sql.Quote.string;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tealrun.Rows;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DeferredViewsTest {
  private final Database database =
      new Database(new Database.Settings(ZoneOffset.UTC, Optional.empty(), Optional.empty()));
  private Session session;

  @BeforeEach
  void twoViews() {
    startSession();
    session.deferView(schema(), "view_1", "SELECT 1 AS n");
    session.deferView(schema(), "view_10", "SELECT 4 AS n UNION ALL SELECT 6");
  }

  @AfterEach
  void close() {
    database.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT sum(n) FROM (FROM view_1 UNION ALL FROM view_10)",
        "FROM \"view_1\" a, view_10 b SELECT max(a.n) + sum(b.n)",
        "SELECT 0 FROM view_1 WHERE n < 0 UNION ALL SELECT sum(n) + (FROM view_1) FROM view_10"
      })
  void aPlainQueryNeedsNoView(String query) {
    assertThat(session.strings(query)).containsExactly("11");
    assertThat(made()).isEmpty();
  }

  @Test
  void norDoesACopy(@TempDir Path folder) {
    String file = string(folder.resolve("rows.parquet").toString());

    assertThat(session.strings("COPY (FROM view_10) TO " + file + " (RETURN_STATS)")).hasSize(1);
    assertThat(session.strings("FROM " + file + " ORDER BY n")).containsExactly("4", "6");
    assertThat(made()).isEmpty();
  }

  @Test
  void otherSqlGetsTheViewsThatItNames() {
    assertThat(session.strings("WITH own AS (FROM view_1) FROM own")).containsExactly("1");
    assertThat(made()).containsExactly("view_1");
    assertThat(session.strings("SELECT sum(a.n + b.n) FROM view_1 a, view_10 b"))
        .containsExactly("12");
  }

  @ParameterizedTest
  @ValueSource(strings = {"keep", "defineView", "defineTable"})
  void anObjectCanBeMadeOfOne(String way) {
    switch (way) {
      case "keep" -> session.keep("CREATE TEMP VIEW derived AS FROM view_1");
      case "defineView" -> session.defineView(schema(), "derived", "FROM view_1");
      default -> session.defineTable("derived", "FROM view_1");
    }

    assertThat(session.strings("FROM derived")).containsExactly("1");
  }

  @Test
  void oneCanBeStreamed() {
    try (Rows rows = session.stream("FROM view_1", Expected.FEW_ROWS, error -> error)) {
      assertThat(rows.next()).isTrue();
      assertThat(rows.next()).isFalse();
    }
  }

  @Test
  void theLatestDefinitionCounts() {
    session.deferView(schema(), "view_1", "SELECT 2");
    assertThat(session.strings("FROM view_1")).containsExactly("2");

    session.defineView(schema(), "view_1", "SELECT 3");
    assertThat(session.strings("FROM view_1")).containsExactly("3");

    session.deferView(schema(), "view_1", "SELECT 4");
    assertThat(session.strings("FROM view_1")).containsExactly("4");
    assertThat(session.strings("WITH own AS (FROM view_1) FROM own")).containsExactly("4");
  }

  @Test
  void aLaterSessionSeesNoneWhetherItWasMadeOrNot() {
    session.describe("FROM view_1");
    session.close();
    startSession();

    for (String view : List.of("view_1", "view_10")) {
      assertThatThrownBy(() -> session.strings("FROM " + view))
          .hasMessageContaining(view + " does not exist");
    }
  }

  private void startSession() {
    session = database.session();
    session.setUp("search path", "USE " + session.catalog());
  }

  private String schema() {
    return session.catalog() + ".\"main\"";
  }

  private List<String> made() {
    return session.strings("SELECT view_name FROM duckdb_views() WHERE NOT internal");
  }
}
