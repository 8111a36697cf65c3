package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tealrun.internal.result.ImmutableHistoryEntry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CatalogTest {
  @TempDir Path folder;

  private Tealrun connect() {
    return Tealrun.connect(folder, "shop", "dbo", folder);
  }

  private Path commit(String table, int version) {
    return folder.resolve(
        "shop.Lakehouse/Tables/dbo/%s/_delta_log/%020d.json".formatted(table, version));
  }

  private void writeCommit(int version, String text) throws IOException {
    Files.createDirectories(commit("t", version).getParent());
    Files.writeString(commit("t", version), text);
  }

  @Test
  void listsEverySchemaAndKeepsADamagedTable() throws IOException {
    writeCommit(0, "{not json");
    try (Tealrun con = connect()) {
      con.sql("FROM range(3)").write().mode(Mode.APPEND).saveAsTable("sales.orders");
      con.sql("FROM range(4)").write().mode(Mode.APPEND).saveAsTable("sales.orders");

      List<TableSummary> tables = con.tables();

      assertThat(tables)
          .extracting(table -> table.schema() + "." + table.name())
          .containsExactly("dbo.t", "sales.orders");
      assertThat(tables.get(0).error().orElseThrow()).contains("Cannot read table dbo.t");
      assertThat(tables.get(0).version()).isEmpty();
      TableSummary orders = tables.get(1);
      assertThat(orders.version()).hasValue(1);
      assertThat(orders.rows()).hasValue(7);
      assertThat(orders.files()).hasValue(2);
      assertThat(orders.bytes())
          .hasValue(
              con.sql("SELECT sum(size) FROM read_blob(?)", folder + "/**/*.parquet")
                  .value(long.class));
    }
  }

  @Test
  void historyNamesTheTaskAndItsRun() throws IOException {
    Files.writeString(folder.resolve("t.sql"), "FROM range(3)");
    try (Tealrun con = connect()) {
      RunResult run = con.run(List.of(Task.sql("t", Mode.OVERWRITE)));
      con.sql("FROM range(2)").write().mode(Mode.APPEND).saveAsTable("t");

      assertThat(con.history("DBO.T"))
          .containsExactly(
              new ImmutableHistoryEntry(
                  1,
                  modified(1),
                  Optional.of("WRITE"),
                  Optional.of("Append"),
                  OptionalLong.of(2),
                  Optional.empty(),
                  Optional.empty(),
                  Optional.empty()),
              new ImmutableHistoryEntry(
                  0,
                  modified(0),
                  Optional.of("WRITE"),
                  Optional.of("Overwrite"),
                  OptionalLong.of(3),
                  Optional.empty(),
                  Optional.of("t"),
                  Optional.of(run.runId())));
      assertThatThrownBy(() -> con.history("absent"))
          .isInstanceOf(TableNotFoundException.class)
          .hasMessageContaining("Table dbo.absent does not exist");
    }
  }

  @Test
  void historyReadsOtherWritersAndNoMoreThanAsked() throws IOException {
    writeCommit(10, "{not json");
    writeCommit(11, "{\"txn\":{}}");
    writeCommit(
        12,
        """
        {"add":{}}
        {"commitInfo":{"operation":"WRITE","operationMetrics":{"num_added_rows":5}}}
        """);
    writeCommit(
        13,
        """
        {"commitInfo":{"inCommitTimestamp":1000,"operation":"MERGE","operationMetrics":\
        {"numOutputRows":"90","numTargetRowsInserted":"2","numTargetRowsUpdated":"1"}}}
        """);
    try (Tealrun con = connect()) {
      List<HistoryEntry> history = con.history("t", 3);

      assertThat(history)
          .extracting(HistoryEntry::rows)
          .containsExactly(OptionalLong.of(3), OptionalLong.of(5), OptionalLong.empty());
      assertThat(history.get(0).time()).isEqualTo(Instant.ofEpochSecond(1));
      assertThatThrownBy(() -> con.history("t")).hasMessageContaining("00010.json is unreadable");
    }
  }

  private Instant modified(int version) throws IOException {
    return Instant.ofEpochMilli(Files.getLastModifiedTime(commit("t", version)).toMillis());
  }
}
