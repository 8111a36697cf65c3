package io.tealrun;

import static io.tealrun.ForeignTable.array;
import static io.tealrun.ForeignTable.field;
import static io.tealrun.ForeignTable.map;
import static io.tealrun.ForeignTable.struct;
import static io.tealrun.internal.sql.Quote.string;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Columns of type void, which Spark makes of an untyped NULL. */
class VoidColumnsTest {
  @RegisterExtension final TestLake lake = new TestLake();

  @Test
  void theyAreReadAsNulls() throws Exception {
    createTable();

    assertThat(lake.rows("FROM t WHERE n IS NULL AND s.z IS NULL ORDER BY id"))
        .containsExactly("1|NULL|{'a': 1, 'z': NULL}", "2|NULL|NULL");
    assertThat(lake.rows("FROM t WHERE n = 'a' OR n > 1")).isEmpty();
    assertThat(lake.con().sql("SELECT n FROM t").list(String.class)).containsExactly(null, null);
  }

  @Test
  void everyWriteLeavesThemOutOfItsFiles() throws Exception {
    createTable();

    lake.append("t", "SELECT 3 AS id, NULL::VARCHAR AS n, {'a': 3, 'z': NULL} AS s");
    lake.con().sql("INSERT INTO t (id) VALUES (4)");
    lake.con()
        .sql("SELECT unnest([1, 5]) AS id, NULL AS n")
        .write()
        .mode(Mode.MERGE)
        .key("id")
        .saveAsTable("t");
    lake.con()
        .sql("FROM t WHERE id = 2")
        .write()
        .mode(Mode.REPLACE_WHERE)
        .where("id = 2")
        .saveAsTable("t");
    lake.con().optimize("t");
    lake.con().sql("FROM t").write().mode(Mode.OVERWRITE).sortBy("n", "id").saveAsTable("t");

    assertThat(lake.rows("SELECT id, n, s.a FROM t"))
        .containsExactly("1|NULL|1", "2|NULL|NULL", "3|NULL|3", "4|NULL|NULL", "5|NULL|NULL");
    assertThat(
            lake.rows(
                "SELECT DISTINCT name FROM parquet_schema("
                    + string(lake.tableFolder("t") + "/*.parquet")
                    + ") WHERE column_id > 0"))
        .containsExactlyInAnyOrder("id", "s", "a");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      value = {"'x' AS n;Column n is void", "{'z': 1} AS s;Column s.z is void"})
  void aValueIsRefused(String column, String message) throws Exception {
    createTable();

    assertThatThrownBy(() -> lake.append("t", "SELECT 3 AS id, " + column))
        .hasMessageContainingAll(message, "merge_schema");
  }

  @Test
  void mergeSchemaGivesThemAType() throws Exception {
    createTable();

    lake.con()
        .sql("SELECT 3 AS id, 'x' AS n, {'z': 1} AS s")
        .write()
        .mode(Mode.APPEND)
        .mergeSchema()
        .saveAsTable("t");

    assertThat(lake.rows("SELECT n, s.z FROM t ORDER BY id"))
        .containsExactly("NULL|NULL", "NULL|NULL", "x|1");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2})
  void aShapeThatFilesCannotHoldIsReadButNotWritten(int shape) throws Exception {
    String type =
        List.of(array("void"), map("string", "void"), struct(field("z", "void"))).get(shape);
    var table = new ForeignTable(lake, field("id", "integer"), field("odd", type));
    table.write("a.parquet", "SELECT 1 AS id");
    table.commit();

    assertThat(lake.rows("FROM t")).containsExactly("1|NULL");
    assertThatThrownBy(() -> lake.append("t", "SELECT 2 AS id"))
        .hasMessageContainingAll("Column odd", "Delta cannot store");
  }

  private void createTable() throws Exception {
    var table =
        new ForeignTable(
            lake,
            field("id", "integer"),
            field("n", "void"),
            field("s", struct(field("a", "integer"), field("z", "void"))));
    table.write("a.parquet", "SELECT 1 AS id, {'a': 1} AS s");
    table.write("b.parquet", "SELECT 2 AS id");
    table.commit();
  }
}
