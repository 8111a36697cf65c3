package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.tealrun.onelake.Item;
import io.tealrun.onelake.OneLakeServer;
import io.tealrun.onelake.Tokens;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What real tenants have that a plain lakehouse does not: refusals, throttling, shortcuts, other
 * items.
 */
class OneLakeTenantsTest {
  @RegisterExtension final TestOneLake lake = new TestOneLake();

  private void seed(String... tables) {
    try (Tealrun con = lake.builder().build()) {
      Stream.of(tables).forEach(table -> con.sql("CREATE TABLE " + table + " AS SELECT 1 AS n"));
    }
  }

  private static int sum(Tealrun con, String table) {
    return con.sql("SELECT sum(n) FROM " + table).value(int.class);
  }

  @Test
  void aRefusalHasTheServicesCodeMessageAndRequestId() {
    seed("t");
    String id = "; request id [-0-9a-f]{36}\\).*";
    lake.lakehouse.forbid("Tables/dbo/t");
    try (Tealrun con = lake.builder().build();
        Tealrun misplaced =
            lake.builder()
                .workspace(
                    "abfss://Analytics@onelake.dfs.fabric.microsoft.com/Sales.Lakehouse/Other")
                .build();
        Tealrun expired = lake.builder().token(() -> "expired").build();
        Tealrun lookup =
            lake.builder()
                .workspace(lake.workspace.id())
                .credential(lake.server.tokens().credential("stranger", Duration.ofHours(1)))
                .build()) {
      assertThatThrownBy(() -> sum(con, "t"))
          .hasMessageMatching(".*HTTP 403 \\(Forbidden; Forbidden" + id);
      assertThatThrownBy(() -> sum(expired, "t"))
          .hasMessageMatching(".*HTTP 401 \\(Unauthorized; Unauthorized" + id);
      assertThatThrownBy(() -> sum(lookup, "t"))
          .hasMessageMatching(".*HTTP 403 \\(Forbidden; Forbidden" + id);
      assertThatThrownBy(() -> misplaced.files().writeString("a", "1"))
          .hasMessageMatching(
              ".*HTTP 400 \\(OperationNotAllowedOnThePath; Operation Not Allowed On The Path" + id);
    }
  }

  @Test
  void aTenantWithoutNamesIsReachedByIds() {
    lake.workspace.takeOnlyIds();
    seed("t");
    try (Tealrun con = lake.builder().build();
        Tealrun writer = lake.builder().build();
        Tealrun withToken =
            lake.builder()
                .token(
                    () ->
                        lake.server
                            .tokens()
                            .issue(OneLakeServer.OWNER, Tokens.STORAGE, Duration.ofHours(1)))
                .build()) {
      assertThat(sum(con, "t")).isEqualTo(1);
      writer.files().writeString("a", "1");
      assertThat(lake.lakehouse.files("Files")).containsKey("a");
      assertThatThrownBy(() -> sum(withToken, "t")).hasMessageContaining("by id");
    }
  }

  @Test
  void throttlingIsWaitedOutBeyondTheDriversOwnRetries() {
    seed("t");
    try (Tealrun con = lake.builder().build()) {
      lake.server.takeTraffic();
      lake.server.throttle(Duration.ofSeconds(20));
      con.sql("INSERT INTO t VALUES (2)");

      assertThat(sum(con, "t")).isEqualTo(3);
      assertThat(lake.server.takeTraffic().calls())
          .filteredOn(call -> call.status() == 429)
          .hasSizeBetween(1, 10);
    }
  }

  @ParameterizedTest
  @CsvSource({"Tables/dbo/linked,Tables/dbo/t,linked", "Tables/other,Tables/dbo,other.t"})
  void aShortcutIsReadAndWrittenOnlyOnRequestButNeverVacuumed(
      String shortcut, String target, String table) {
    seed("t");
    lake.workspace.addLakehouse("Reports").addShortcut(shortcut, lake.lakehouse, target);
    Set<String> before = lake.lakehouse.files("Tables").keySet();
    VacuumOptions everything = VacuumOptions.defaults().retain(Duration.ZERO).allowShortRetention();

    try (Tealrun con = lake.builder().lakehouse("Reports").build();
        Tealrun allowed = lake.builder().lakehouse("Reports").writeThroughShortcuts().build()) {
      assertThat(sum(con, table)).isEqualTo(1);
      for (String write :
          List.of(
              "CREATE OR REPLACE TABLE %s AS SELECT 2 AS n",
              "DELETE FROM %s", "OPTIMIZE %s", "DROP TABLE %s")) {
        assertThatThrownBy(() -> con.sql(write.formatted(table)))
            .hasMessageContaining("is a shortcut");
      }
      assertThat(lake.lakehouse.files("Tables").keySet()).isEqualTo(before);

      allowed.sql("CREATE OR REPLACE TABLE " + table + " AS SELECT 2 AS n");
      assertThatThrownBy(() -> allowed.vacuum(table, everything))
          .hasMessageContaining("Cannot vacuum");
      assertThat(lake.lakehouse.files("Tables").keySet())
          .containsAll(before)
          .hasSize(before.size() + 2);
    }
  }

  @ParameterizedTest
  @CsvSource({"Analytics,Erp.MirroredDatabase", "id,Erp.mirroreddatabase", "id,id"})
  void anotherTypeOfItemIsListedAndReadThoughItHasNoDbo(String workspace, String item) {
    seed("t");
    Item mirror = lake.workspace.add("Erp", Item.Kind.MIRRORED_DATABASE);
    mirror.addShortcut("Tables/ledger", lake.lakehouse, "Tables/dbo");

    try (Tealrun con =
        lake.builder()
            .workspace(workspace.equals("id") ? lake.workspace.id() : workspace)
            .lakehouse(item.equals("id") ? mirror.id() : item)
            .writeThroughShortcuts()
            .build()) {
      assertThat(con.tables())
          .extracting(TableSummary::schema, TableSummary::name)
          .containsExactly(tuple("ledger", "t"));
      assertThat(sum(con, "ledger.t")).isEqualTo(1);
      assertThatThrownBy(() -> con.sql("INSERT INTO ledger.t VALUES (1)"))
          .hasMessageContaining(
              item.equals("id") ? "403" : "only Fabric itself writes a MirroredDatabase's");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "/", "/Tables", "/Tables/"})
  void theUrlOfALakehouseOrOfItsTablesIsUnderstood(String end) {
    String url = "abfss://Analytics@onelake.dfs.fabric.microsoft.com/Sales.Lakehouse" + end;
    try (Tealrun con = lake.builder().workspace(url).build();
        Tealrun unnamed = lake.server.configure(Tealrun.builder()).workspace(url).build()) {
      con.sql("CREATE TABLE t AS SELECT 1 AS n");
      assertThat(sum(unnamed, "t")).isEqualTo(1);
    }
    assertThat(lake.lakehouse.files("Tables").keySet()).allMatch(path -> path.startsWith("dbo/t/"));
    assertThatThrownBy(() -> lake.builder().workspace(url).lakehouse("Other").build())
        .hasMessageContaining("that of Sales.Lakehouse");
  }

  @Test
  void aSchemaThatIsForbiddenIsOneErrorRow() {
    seed("t", "secret.a", "secret.b", "zone.u");
    lake.lakehouse.forbid("Tables/secret");

    try (Tealrun con = lake.builder().build()) {
      assertThat(con.tables())
          .extracting(
              table -> table.schema() + "." + table.name(),
              table -> table.error().orElse("").contains("403"))
          .containsExactly(tuple("dbo.t", false), tuple("secret.*", true), tuple("zone.u", false));
    }
  }

  @Test
  void aShortcutThatIsMadeAfterAFailedReadIsNotWrittenThrough() {
    seed("t");
    Item reports = lake.workspace.addLakehouse("Reports");
    try (Tealrun con = lake.builder().lakehouse("Reports").build()) {
      assertThatThrownBy(() -> sum(con, "linked")).isInstanceOf(TableNotFoundException.class);
      reports.addShortcut("Tables/dbo/linked", lake.lakehouse, "Tables/dbo/t");

      assertThatThrownBy(() -> con.sql("DELETE FROM linked")).hasMessageContaining("is a shortcut");
      assertThat(sum(con, "linked")).isEqualTo(1);
    }
  }

  @Test
  void aSchemaThatBecomesAShortcutAfterAFailedWriteIsNotWrittenThrough() {
    seed("t");
    Item reports = lake.workspace.addLakehouse("Reports");
    Set<String> before = lake.lakehouse.files("Tables").keySet();
    try (Tealrun con = lake.builder().lakehouse("Reports").build()) {
      assertThatThrownBy(() -> con.sql("CREATE TABLE linked.u AS SELECT error('no')::INT AS n"))
          .hasMessageContaining("no");
      reports.addShortcut("Tables/linked", lake.lakehouse, "Tables/dbo");

      for (String write :
          List.of("CREATE TABLE linked.u AS SELECT 1 AS n", "DELETE FROM linked.t")) {
        assertThatThrownBy(() -> con.sql(write)).hasMessageContaining("is a shortcut");
      }
    }
    assertThat(lake.lakehouse.files("Tables").keySet()).isEqualTo(before);
  }

  @Test
  void aTableThatIsReplacedByAShortcutIsNotWrittenThrough() {
    seed("t");
    Item reports = lake.workspace.addLakehouse("Reports");
    try (Tealrun con = lake.builder().lakehouse("Reports").build();
        Tealrun other = lake.builder().lakehouse("Reports").build()) {
      con.sql("CREATE TABLE linked AS SELECT 2 AS n; INSERT INTO linked VALUES (3)");
      other.sql("DROP TABLE linked");
      reports.addShortcut("Tables/dbo/linked", lake.lakehouse, "Tables/dbo/t");

      assertThatThrownBy(() -> con.sql("DELETE FROM linked")).hasMessageContaining("is a shortcut");
      assertThat(sum(con, "linked")).isEqualTo(1);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"Tables/dbo/t", "Tables/dbo"})
  void aTableThatIsReplacedByAShortcutToItsCopyIsNotWrittenThrough(String folder) {
    try (Tealrun con = lake.builder().build()) {
      con.sql("CREATE TABLE t AS SELECT 1 AS n; INSERT INTO t VALUES (2)");
      replaceByShortcutToCopy(folder);

      assertThatThrownBy(() -> con.sql("DELETE FROM t")).hasMessageContaining("is a shortcut");
      assertThat(sum(con, "t")).isEqualTo(3);
    }
  }

  @Test
  void aRunIsNotPublishedThroughAShortcutToACopyOfItsTable() {
    seed("t");
    Task append = Task.sql("t", Mode.APPEND).query("SELECT 2 AS n");
    Task link =
        Task.java(
            "link",
            task -> {
              replaceByShortcutToCopy("Tables/dbo/t");
              return Outcome.success();
            });

    try (Tealrun con = lake.builder().build()) {
      RunResult run = con.run(Pipeline.of(List.of(append, link)).publish(Publish.AT_END));
      assertThatThrownBy(run::orThrow).hasMessageContaining("Nothing was published");
      assertThat(sum(con, "t")).isEqualTo(1);
    }
  }

  private void replaceByShortcutToCopy(String folder) {
    Item archive = lake.workspace.addLakehouse("Archive");
    lake.lakehouse.files(folder).forEach((path, bytes) -> archive.put(folder + "/" + path, bytes));
    lake.lakehouse.addShortcut(folder, archive, folder);
  }

  @Test
  void aWarehouseIsNotTakenForTheLakehouseOfItsName() {
    seed("t");
    String url = "abfss://Analytics@onelake.dfs.fabric.microsoft.com/Sales";

    assertThatThrownBy(
            () -> lake.builder().workspace(url + ".Lakehouse").lakehouse("Sales.Warehouse").build())
        .hasMessageContaining("that of Sales.Lakehouse");
    try (Tealrun con = lake.builder().workspace(url).lakehouse("Sales.Warehouse").build()) {
      assertThatThrownBy(() -> sum(con, "t")).hasMessageContaining("Sales.Warehouse");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "Tables/dbo/linked,Tables/dbo/t,linked",
    "Tables/other,Tables/dbo,other.t",
    "Tables/other,Tables/dbo,other.fresh"
  })
  void aDryRunRefusesAShortcutAndDoesNotOpenItToARealOne(
      String shortcut, String target, String table) {
    seed("t");
    lake.workspace.addLakehouse("Reports").addShortcut(shortcut, lake.lakehouse, target);
    Set<String> before = lake.lakehouse.files("Tables").keySet();
    Pipeline pipeline =
        Pipeline.of(List.of(Task.sql(table, Mode.OVERWRITE).query("SELECT 2 AS n")));

    try (Tealrun con = lake.builder().lakehouse("Reports").build()) {
      for (RunOptions options : List.of(RunOptions.DEFAULTS.dryRun(), RunOptions.DEFAULTS)) {
        for (Publish publish : Publish.values()) {
          assertThatThrownBy(() -> con.run(pipeline.publish(publish), options).orThrow())
              .hasMessageContaining("is a shortcut");
        }
      }
    }
    assertThat(lake.lakehouse.files("Tables").keySet()).isEqualTo(before);
  }

  @Test
  void aSchemaThatBecomesAShortcutDuringARunIsNotPublishedTo() {
    seed("t");
    Item reports = lake.workspace.addLakehouse("Reports");
    Set<String> before = lake.lakehouse.files("Tables").keySet();
    Task empty = Task.sql("linked.u", Mode.OVERWRITE).query("SELECT 1 AS n WHERE false");
    Task link =
        Task.java(
            "link",
            task -> {
              reports.addShortcut("Tables/linked", lake.lakehouse, "Tables/dbo");
              return Outcome.success();
            });

    try (Tealrun con = lake.builder().lakehouse("Reports").build()) {
      RunResult run = con.run(Pipeline.of(List.of(empty, link)).publish(Publish.AT_END));
      assertThatThrownBy(run::orThrow).hasMessageContaining("is a shortcut");
    }
    assertThat(lake.lakehouse.files("Tables").keySet()).isEqualTo(before);
  }
}
