package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A table that exists gets a feature only when its user asks for that feature. */
class ProtocolRaisingTest {
  @RegisterExtension final TestLake lake = new TestLake();

  private void sql(String text) {
    lake.con().sql(text);
  }

  private List<Long> versionsThatRaised() {
    return LongStream.rangeClosed(1, lake.con().history("t", 1).get(0).version())
        .filter(version -> !lake.actions("t", version, "protocol").isEmpty())
        .boxed()
        .toList();
  }

  @Test
  void aWriteDoesNotTurnOnColumnMappingOrVariants() {
    sql("CREATE TABLE t AS SELECT 1 AS n");
    String mapping = "SET TBLPROPERTIES ('delta.columnMapping.mode' = 'name')";
    String variants = "SET TBLPROPERTIES ('delta.feature.variantType' = 'supported')";

    assertThatThrownBy(() -> lake.overwrite("t", "SELECT 1 AS \"a b\""))
        .hasMessageContaining(mapping);
    assertThatThrownBy(
            () ->
                lake.con()
                    .sql("SELECT {'a b': 1} AS s")
                    .write()
                    .mode(Mode.APPEND)
                    .mergeSchema()
                    .saveAsTable("t"))
        .hasMessageContaining(mapping);
    assertThatThrownBy(() -> lake.overwrite("t", "SELECT 1::VARIANT AS v"))
        .hasMessageContaining(variants);
    assertThat(versionsThatRaised()).isEmpty();

    sql("ALTER TABLE t %s; ALTER TABLE t %s".formatted(mapping, variants));
    lake.overwrite("t", "SELECT 1::VARIANT AS \"a b\"");
    assertThat(versionsThatRaised()).containsExactly(1L, 2L);
  }

  @Test
  void propertiesThatTheProtocolNeverBackedStayWithoutEffect() throws IOException {
    sql("CREATE TABLE t AS SELECT 1 AS n");
    String properties =
        """
        "configuration":{"delta.enableDeletionVectors":"true","delta.enableTypeWidening":"true",\
        "delta.columnMapping.mode":"name","delta.enableChangeDataFeed":"true"}\
        """;
    lake.editCommit("t", 0, log -> log.replace("\"configuration\":{}", properties));

    assertThatThrownBy(() -> sql("ALTER TABLE t ALTER n TYPE BIGINT"))
        .hasMessageContaining("needs type widening");
    sql("ALTER TABLE t ADD m INT; COMMENT ON TABLE t IS 'x'; DROP TABLE t; UNDROP TABLE t");
    assertThat(lake.rows("FROM t")).containsExactly("1|NULL");
    assertThat(versionsThatRaised()).isEmpty();

    sql("ALTER TABLE t SET TBLPROPERTIES ('delta.enableDeletionVectors' = 'true')");
    assertThat(lake.actions("t", 4, "protocol").get(0).get("readerFeatures"))
        .singleElement()
        .hasToString("\"deletionVectors\"");
  }

  @Test
  void noColumnIsAddedThatWouldEndAllWrites() {
    sql("CREATE TABLE t AS SELECT 1::VARIANT AS v, {'a': 1} AS s");

    for (String column : List.of("w STRUCT(v VARIANT)", "w VARIANT[]", "s.v VARIANT")) {
      assertThatThrownBy(() -> sql("ALTER TABLE t ADD " + column), column)
          .hasMessageContaining("variant inside");
    }
    assertThatThrownBy(() -> sql("ALTER TABLE t ADD COLUMNS (a INT, b INT)"))
        .hasMessageContaining("one column in each");
    sql("ALTER TABLE t ADD w VARIANT");
    assertThat(lake.rows("FROM t")).containsExactly("1|{'a': 1}|NULL");
  }
}
