package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Neither Hive folders nor stated types change a value. */
class HiveLoadTest {
  @RegisterExtension final TestLake lake = new TestLake();

  private String file(String name, String columns) throws IOException {
    Path file = lake.folder().resolve(name);
    Files.createDirectories(file.getParent());
    lake.con().sql("COPY (SELECT " + columns + ") TO '" + file + "'");
    return "'" + file + "'";
  }

  private String rows(String query) {
    return String.join(" ~ ", lake.rows("SELECT COLUMNS(*)::VARCHAR FROM (" + query + ")"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "json", "parquet"})
  void aFilesOwnColumnStaysBesideAnotherKey(String format) throws IOException {
    String file = file("h/day=5/src=x/a." + format, "4 AS day");
    assertThat(rows("SELECT day || src FROM " + file)).isEqualTo("4x");
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "json", "parquet"})
  void aKeyThatOnlySomeFilesHoldIsRefused(String format) throws IOException {
    file("h/y=1/a." + format, "1 AS id, 1 AS y");
    file("h/y=2/a." + format, "2 AS id");
    assertThatThrownBy(() -> rows("FROM '" + lake.folder() + "/h/*/*." + format + "'"))
        .hasMessageContaining("hive_partitioning");
  }

  @ParameterizedTest
  @ValueSource(strings = {"01-04-24", "12-10-11", "0x1F", "-007", "inf", "7", "2024-01-05"})
  void aFolderValueStaysAsTyped(String value) throws IOException {
    assertThat(rows("SELECT k FROM " + file("k=" + value + "/a.csv", "1 AS id"))).isEqualTo(value);
  }

  @ParameterizedTest
  @ValueSource(strings = {"json", "parquet"})
  void copyTakesNoColumnFromFolders(String format) throws IOException {
    String file = file("y=1/a." + format, "1 AS id, 'TRUE' AS ok");
    lake.con().sql("CREATE TEMP TABLE t (id INT, ok BOOLEAN)");
    lake.con().sql("COPY t FROM " + file);
    assertThat(rows("SELECT id || ':' || ok FROM t")).isEqualTo("1:true");
  }

  @Test
  void statedTypesDoNotRound() throws IOException {
    String file = file("p=1.5/a.parquet", "19.999 AS a");
    assertThatThrownBy(() -> rows("FROM read_parquet(" + file + ", hive_types = {p: 'int8'})"))
        .hasMessageContaining("hive_types");
    String schema = "schema = MAP {'a': {name: 'a', type: 'BIGINT', default_value: NULL}}";
    assertThatThrownBy(() -> rows("FROM read_parquet(" + file + ", " + schema + ")"))
        .hasMessageContaining("BIGINT cannot hold");
  }

  @Test
  void aStatedUnionTakesDecimalsThatPrintTheSameAsDoubles() throws IOException {
    String files = file("a.parquet", "1.10 AS a") + ", " + file("b.parquet", "2.5::DOUBLE AS a");
    assertThat(rows("FROM read_parquet([" + files + "], union_by_name = true)"))
        .isEqualTo("1.1 ~ 2.5");
  }

  @ParameterizedTest
  @ValueSource(strings = {"json", "parquet"})
  void copyFillsColumnsFromFoldersByName(String format) throws IOException {
    String file = file("h/y=1/m=2/a." + format, "7 AS id, 'x' AS v");
    for (String path : List.of(file, file.replace("y=1/m=2", "*/*"))) {
      lake.con().sql("CREATE OR REPLACE TEMP TABLE two (Y INT, id INT, v TEXT, m INT)");
      lake.con().sql("CREATE OR REPLACE TEMP TABLE one (id INT, v TEXT, y INT)");
      lake.con().sql("COPY two FROM " + path);
      lake.con().sql("COPY one FROM " + path);
      assertThat(lake.rows("FROM two, one")).containsExactly("1|7|x|2|7|x|1");
    }
    String fraction = file("f/y=1.5/a." + format, "7 AS id, 'x' AS v");
    assertThatThrownBy(() -> lake.con().sql("COPY one FROM " + fraction))
        .hasMessageContaining("«1.5»");
  }

  @Test
  void copyRefusesAParquetFileWithOtherColumns() throws IOException {
    String file = file("y=1/m=2/a.parquet", "7 AS id");
    lake.con().sql("CREATE TEMP TABLE t (id INT, v INT, y INT)");
    assertThatThrownBy(() -> lake.con().sql("COPY t FROM " + file))
        .hasMessageContaining("a.parquet: COPY needs 2 of its columns, and it has 1");
  }
}
