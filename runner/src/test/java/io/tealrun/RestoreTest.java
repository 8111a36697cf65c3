package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.internal.result.ImmutableRestoreResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class RestoreTest {
  @RegisterExtension final TestLake lake = new TestLake();

  @Test
  void rowsColumnsAndPropertiesComeBackButColumnIdsAndTheProtocolStay() {
    lake.overwrite("t", "SELECT 1 AS \"a b\"");
    lake.con()
        .sql("SELECT TIMESTAMP '2024-01-01' AS seen")
        .write()
        .mode(Mode.OVERWRITE)
        .timestampNtz()
        .property("owner", "x")
        .saveAsTable("t");

    assertThat(lake.con().restore("t", 0))
        .isEqualTo(new ImmutableRestoreResult("dbo.t", 2, 0, 1, 1));

    assertThat(lake.rows("SELECT \"a b\" FROM t")).containsExactly("1");
    JsonNode properties = lake.actions("t", 2, "metaData").get(0).get("configuration");
    assertThat(properties.has("owner")).isFalse();
    assertThat(properties.get("delta.columnMapping.maxColumnId").asInt()).isEqualTo(2);
    assertThat(lake.actions("t", 2, "protocol")).isEmpty();
    assertThat(
            lake.actions("t", 2, "commitInfo").get(0).at("/operationParameters/version").asText())
        .isEqualTo("0");
  }

  @Test
  void aVersionFromBeforeColumnMappingOrPartitioningCanBeRestoredAndLeftAgain() {
    lake.overwrite("t", "SELECT 1 AS n");
    lake.con()
        .sql("SELECT 2 AS n, 3 AS \"a b\"")
        .write()
        .property("delta.columnMapping.mode", "name")
        .mode(Mode.OVERWRITE)
        .partitionBy("n")
        .saveAsTable("t");

    lake.con().restore("t", 0);
    lake.append("t", "SELECT 4 AS n");
    assertThat(lake.rows("FROM t ORDER BY n")).containsExactly("1", "4");
    lake.con().restore("t", 1);
    assertThat(lake.rows("FROM t")).containsExactly("2|3");
  }

  @Test
  void aBatchThatARestoreRemovedCanBeLoadedAgain() {
    lake.append("t", "SELECT 1 AS n");
    ResultWriter batch = lake.con().sql("SELECT 2 AS n").write().mode(Mode.APPEND).batchId("b");
    batch.saveAsTable("t");

    lake.con().restore("t", 0);
    assertThat(batch.saveAsTable("t").committed()).isTrue();
    lake.con().restore("t", 1);
    assertThat(batch.saveAsTable("t").committed()).isFalse();
    assertThat(lake.rows("FROM t ORDER BY n")).containsExactly("1", "2");
  }

  @Test
  void aMissingFileOrVersionIsRefused() throws IOException {
    lake.overwrite("t", "SELECT 1 AS n");
    lake.overwrite("t", "SELECT 2 AS n");
    String path = lake.actions("t", 0, "add").get(0).get("path").asText();
    Files.delete(lake.tableFolder("t").resolve(path));

    assertThatThrownBy(() -> lake.con().restore("t", 0)).hasMessageContaining(path);
    assertThatThrownBy(() -> lake.con().restore("t", 7)).hasMessageContaining("no version 7");
    assertThatThrownBy(() -> lake.con().restore("tt", 0))
        .isInstanceOf(TableNotFoundException.class);
    assertThat(lake.con().history("t")).hasSize(2);
  }

  @Test
  void aFileThatAVacuumIsAboutToDeleteIsNotBroughtBack() throws IOException {
    lake.overwrite("t", "SELECT 1 AS n");
    lake.overwrite("t", "SELECT 2 AS n");
    lake.append("t", "SELECT 3 AS n");
    Path file =
        lake.tableFolder("t").resolve(lake.actions("t", 0, "add").get(0).get("path").asText());
    byte[] content = Files.readAllBytes(file);
    lake.con().vacuum("t", VacuumTest.EVERYTHING);
    Files.write(file, content); // As if the vacuum had not reached it yet.
    lake.overwrite("t", "SELECT 4 AS n");

    assertThatThrownBy(() -> lake.con().restore("t", 0)).hasMessageContaining("vacuum");
    lake.con().restore("t", 1);
    assertThat(lake.rows("FROM t")).containsExactly("2");
  }

  @Test
  void aTableThatOnlyTakesAppendsKeepsItsRows() {
    lake.append("t", "SELECT 1 AS n");
    lake.con()
        .sql("SELECT 2 AS n")
        .write()
        .mode(Mode.APPEND)
        .property("delta.appendOnly", "true")
        .saveAsTable("t");

    assertThatThrownBy(() -> lake.con().restore("t", 0)).hasMessageContaining("delta.appendOnly");
  }

  @Test
  void aReadOnlyConnectionRefusesAllUpkeep() {
    lake.append("t", "SELECT 1 AS n");
    Tealrun con = lake.connect(TealrunBuilder::readOnly);

    assertThatThrownBy(() -> con.restore("t", 0)).hasMessageContaining("read-only");
    assertThatThrownBy(() -> con.optimize("t")).hasMessageContaining("read-only");
    assertThatThrownBy(() -> con.vacuum("t")).hasMessageContaining("read-only");
  }
}
