package io.tealrun.cli;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tealrun.Mode;
import io.tealrun.Tealrun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExploringTest {
  @TempDir Path folder;

  private Invocation tealrun(String... args) {
    return piped(new byte[0], args);
  }

  private Invocation piped(byte[] input, String... args) {
    return Invocation.piped(input, Invocation.environment(folder, "shop"), args);
  }

  @Test
  void listsTablesAndHistory() throws IOException {
    Files.createDirectory(folder.resolve("shop.Lakehouse"));
    assertThat(tealrun("tables", "--format=json").result()).isEqualTo("[]\n");
    try (Tealrun con = Tealrun.connect(folder, "shop", "dbo")) {
      con.sql("FROM range(3)").write().mode(Mode.OVERWRITE).saveAsTable("sales");
      con.sql("FROM range(2)").write().mode(Mode.APPEND).saveAsTable("sales");
    }

    assertThat(tealrun("tables", "--format=csv").result())
        .matches(
            "schema,name,version,rows,files,bytes,partition_columns,error,description,column_comments,type\ndbo,sales,1,5,2,\\d+,\\[],,,\\{},table\n");
    assertThat(tealrun("history", "sales", "--limit=1", "--format=csv").result())
        .matches(
            "version,time,operation,mode,rows,task,run,inserted,updated,deleted\n1,20[-\\dT:.]+Z,WRITE,Append,2,,,,,\n");
    assertThat(tealrun("history", "sales").result()).contains("Overwrite", "2 rows");
    assertThat(tealrun("history", "sale").err()).contains("does not exist", "sales");
    assertThat(tealrun("history", "sales", "--limit=0").status()).isEqualTo(2);
  }

  @Test
  void sqlNeedsNoLakehouseAndCanAttachOne() {
    try (Tealrun con = Tealrun.connect(folder, "shop", "dbo")) {
      con.sql("FROM range(3)").write().mode(Mode.APPEND).saveAsTable("sales");
    }
    String sql =
        "SELECT count(*) n FROM s.dbo.sales, delta_scan('"
            + folder
            + "/shop.Lakehouse/Tables/dbo/sales')";

    assertThat(
            Invocation.of(Map.of(), "sql", sql, "--attach=s=" + folder + "/shop", "--format=csv")
                .result())
        .isEqualTo("n\n9\n");
    assertThat(tealrun("sql", "SELECT 1", "--attach=shop").status()).isEqualTo(2);
  }

  @Test
  void readOnlyRefusesARun() throws IOException {
    Files.writeString(folder.resolve("t.sql"), "SELECT 1 n");
    Path file = Files.writeString(folder.resolve("p.yaml"), "tasks: [{sql: t, mode: append}]");

    assertThat(tealrun("run", file.toString(), "--read-only").err()).contains("read-only");
    assertThat(folder.resolve("shop.Lakehouse")).doesNotExist();
  }

  @Test
  void aPipedScriptStopsAtItsFirstError() {
    String script =
        "\uFEFFSET VARIABLE v = 'a;b';\r\nSELECT getvariable('v') v; -- ;\r\n\r\nSELECT\r\n nope;\r\nSELECT 3";

    Invocation failed = piped(script.getBytes(UTF_8), "sql", "--format=csv");

    assertThat(failed.status()).isEqualTo(1);
    assertThat(failed.out()).isEqualTo("v\n\"a;b\"\n");
    assertThat(failed.err()).startsWith("error: SQL:5:");
  }

  @Test
  void aScriptInAnotherEncodingIsRefused() {
    assertThat(piped("SELECT 1".getBytes(UTF_16), "sql").err()).contains("not UTF-8");
  }
}
