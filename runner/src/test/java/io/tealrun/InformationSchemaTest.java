package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class InformationSchemaTest {
  @RegisterExtension final TestLake lake = new TestLake();

  @Test
  void anOpenResultAddsNothingToTheListings() {
    lake.overwrite("t", "SELECT 1 AS id");

    try (Rows open = lake.con().sql("FROM t").rows()) {
      assertThat(open.next()).isTrue();
      assertThat(lake.rows("SELECT tables.table_name FROM information_schema.tables"))
          .containsExactly("t");
      assertThat(lake.rows("SELECT c.column_name FROM INFORMATION_SCHEMA.COLUMNS c"))
          .containsExactly("id");
      assertThat(
              lake.rows(
                  "SELECT table_name FROM information_schema.views WHERE table_schema = 'dbo'"))
          .containsExactly("t");
      assertThat(lake.rows("SELECT schema_name FROM information_schema.schemata"))
          .containsOnlyOnce("dbo");
    }
  }
}
