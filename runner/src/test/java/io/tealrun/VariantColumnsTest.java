package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class VariantColumnsTest {
  private static final String ROWS =
      "SELECT range AS id, CASE WHEN range > 0 THEN {a: range, seen: TIMESTAMP '2024-01-01'}::VARIANT END AS v FROM range(3)";

  @RegisterExtension final TestLake lake = new TestLake();

  @Test
  void variantsAreWrittenUnshreddedAndSurviveCopies() {
    lake.overwrite("t", ROWS);
    assertThat(
            lake.con().sql(ROWS).write().mode(Mode.MERGE).key("id").saveAsTable("t").skipReason())
        .isPresent();
    lake.con().sql("UPDATE t SET id = 5 WHERE id = 2");
    lake.con().optimize("t");

    assertThat(lake.rows("SELECT id, v.a FROM t ORDER BY id"))
        .containsExactly("0|NULL", "1|1", "5|2");
    assertThat(
            lake.rows(
                "SELECT DISTINCT name FROM parquet_schema('"
                    + lake.tableFolder("t")
                    + "/*.parquet')"))
        .contains("metadata", "value")
        .doesNotContain("typed_value");
  }

  @Test
  void whatSparkCouldNotReadIsRefused() {
    lake.overwrite("plain", "SELECT 1 AS id");

    assertThatThrownBy(() -> lake.overwrite("plain", ROWS)).hasMessageContaining("variantType");
    assertThatThrownBy(() -> lake.overwrite("t", "SELECT [1::VARIANT] AS v"))
        .hasMessageContaining("variant inside");
    assertThatThrownBy(
            () -> lake.overwrite("t", "SELECT {a: 1, b: [NULL, TIME '01:02:03']}::VARIANT AS v"))
        .hasMessageContaining("holds a TIME");
  }

  @Test
  void aJsonNullIsNeverCopiedAsNull() {
    lake.overwrite(
        "t",
        "SELECT range AS id, variant_bytes_to_variant('\\x01\\x00\\x00\\x00'::BLOB) AS v FROM range(2)");

    for (String change : List.of("UPDATE t SET id = id + 2", "DELETE FROM t WHERE id = 0")) {
      assertThatThrownBy(() -> lake.con().sql(change)).hasMessageContaining("JSON null");
    }
  }
}
