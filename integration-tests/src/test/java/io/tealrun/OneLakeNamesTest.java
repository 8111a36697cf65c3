package io.tealrun;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tealrun.onelake.Fault;
import io.tealrun.onelake.FaultPlan;
import io.tealrun.onelake.Item;
import io.tealrun.onelake.Request;
import io.tealrun.onelake.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How workspaces, lakehouses and their tables are found. */
class OneLakeNamesTest {
  @RegisterExtension final TestOneLake lake = new TestOneLake();
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "Plain,Shop,0",
    "id,id,0",
    "id,Shop,1",
    "Plain,id,1",
    "My Workspace,Shop,2",
    "Søk @ R&D,id,1"
  })
  void everySpellingWorksAlsoInUrls(String workspace, String lakehouse, int lookups)
      throws IOException {
    Workspace home = lake.server.addWorkspace(workspace);
    Item shop = home.addLakehouse("Shop");
    shop.put("Files/a.csv", "n\n7\n".getBytes(UTF_8));
    Files.writeString(
        folder.resolve("t.sql"),
        """
        SELECT n FROM read_csv('$files_url/a.csv') UNION ALL
        SELECT n FROM read_csv('abfss://$ws@$storage_account.dfs.fabric.microsoft.com/$lh.Lakehouse/Files/*.csv')
        """);
    Files.writeString(
        folder.resolve("u.sql"), "SELECT sum(n)::INT AS n FROM delta_scan('$tables_url/dbo/t')");

    try (Tealrun con =
        lake.builder()
            .workspace(workspace.equals("id") ? home.id() : workspace)
            .lakehouse(lakehouse.equals("id") ? shop.id() : lakehouse)
            .sqlFolder(folder)
            .build()) {
      con.run(List.of(Task.sql("t", Mode.APPEND), Task.sql("u", Mode.APPEND))).orThrow();
      assertThat(numbers(con, "u")).containsExactly(14);
    }
    assertThat(lake.server.takeTraffic().where(Request::isRest).requests()).isEqualTo(lookups);
  }

  @Test
  void aLookupPagesAndOutlastsThrottling() {
    lake.server.addWorkspace("Second");
    Workspace last = lake.server.addWorkspace("My Workspace");
    last.addLakehouse("First");
    last.addLakehouse("Sales").put("Files/a", "1".getBytes(UTF_8));
    lake.server.pageSize(1);
    lake.server.faults(FaultPlan.once(Request::isRest, Fault.THROTTLED));

    try (Tealrun con = lake.builder().workspace("my workspace").build()) {
      assertThat(con.files().readString("a")).isEqualTo("1");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "Absent,Sales,no workspace 'Absent'",
    "Analytics,Absent,no lakehouse or warehouse 'Absent.Lakehouse'",
    "Not Here,Sales,no workspace 'Not Here'",
    "My Workspace,Absent,no lakehouse 'Absent'",
    "abfss://absent@acme.dfs.core.windows.net,Sales,no container 'absent'"
  })
  void whatIsMissingIsNamedAndNeverEmpty(String workspace, String lakehouse, String advice) {
    lake.server.addWorkspace("My Workspace");
    try (Tealrun con = lake.builder().workspace(workspace).lakehouse(lakehouse).build()) {
      assertThatThrownBy(() -> tables(con)).hasMessageContaining(advice);
      assertThatThrownBy(() -> numbers(con, "t")).hasMessageContaining(advice);
      assertThatThrownBy(() -> write(con, "t")).hasMessageContaining(advice);
      assertThatThrownBy(() -> con.files().list("")).hasMessageContaining(advice);
      assertThatThrownBy(() -> con.files().exists("a")).hasMessageContaining(advice);
    }
  }

  @Test
  void aLakehouseWithoutSchemasGetsNone() {
    Item classic = lake.workspace.add("Classic", Item.Kind.LAKEHOUSE_WITHOUT_SCHEMAS);
    try (Tealrun con = lake.builder().lakehouse("Classic").build()) {
      write(con, "t");
      assertThatThrownBy(() -> write(con, "audit.t")).hasMessageContaining("without schemas");
      assertThat(tables(con)).containsExactly("t");
    }
    assertThat(classic.files("Tables").keySet())
        .isNotEmpty()
        .allMatch(path -> path.startsWith("t/"));

    lake.server.takeTraffic();
    try (Tealrun con = lake.builder().lakehouse("Classic").build()) {
      assertThat(numbers(con, "t")).containsExactly(1);
    }
    assertThat(lake.server.takeTraffic().paths()).noneMatch(path -> path.endsWith("/Tables"));
  }

  @Test
  void aLocalLakehouseWithoutSchemasStaysSo() throws IOException {
    Path table = localTable();
    Path tables = Files.createDirectories(folder.resolve("classic.Lakehouse/Tables"));
    Files.move(table, tables.resolve("Orders"));

    try (Tealrun con = Tealrun.builder().workspace(folder).lakehouse("classic").build()) {
      assertThat(numbers(con, "orders")).containsExactly(1);
      write(con, "more");
      assertThat(tables(con)).containsExactlyInAnyOrder("Orders", "more");
    }
    assertThat(tables.resolve("dbo")).doesNotExist();
  }

  @Test
  void aWarehouseIsReadButNeverWritten() throws IOException {
    lake.server
        .addWorkspace("My Workspace")
        .add("Big Books", Item.Kind.WAREHOUSE)
        .copyIn(localTable(), "Tables/Ledger/Entries");

    try (Tealrun con =
        lake.builder().attachWritable("dw", "My Workspace", "Big Books.Warehouse").build()) {
      assertThat(numbers(con, "dw.ledger.entries")).containsExactly(1);
      assertThatThrownBy(() -> write(con, "dw.ledger.entries"))
          .hasMessageContaining("only Fabric itself writes");
    }
  }

  @Test
  void anAdlsUrlIsAWorkspace() {
    try (Tealrun con =
        lake.builder()
            .workspace("abfss://analytics@acme.dfs.core.windows.net/Sales.Lakehouse/Files")
            .lakehouse("shop")
            .build()) {
      write(con, "t");
      assertThat(numbers(con, "t")).containsExactly(1);
    }
    assertThat(lake.lakehouse.files("Files"))
        .containsKey("shop.Lakehouse/Tables/dbo/t/_delta_log/00000000000000000000.json");
  }

  private Path localTable() {
    try (Tealrun con = Tealrun.builder().workspace(folder).lakehouse("seed").build()) {
      write(con, "t");
    }
    return folder.resolve("seed.Lakehouse/Tables/dbo/t");
  }

  private static void write(Tealrun con, String table) {
    con.sql("SELECT 1 AS n").write().mode(Mode.APPEND).saveAsTable(table);
  }

  private static List<Integer> numbers(Tealrun con, String table) {
    return con.sql("FROM " + table).list(Integer.class);
  }

  private static List<String> tables(Tealrun con) {
    return con.sql("SHOW TABLES").list(String.class);
  }
}
