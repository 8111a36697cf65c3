package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URI;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PartitionedWriteTest {
  @RegisterExtension final TestLake lake = new TestLake();

  private ResultWriter write(Mode mode, String sql) {
    return lake.con().sql(sql).write().mode(mode);
  }

  private List<String> loggedValues(long version) {
    return lake.actions("t", version, "add").stream()
        .map(add -> add.at("/partitionValues/p").textValue())
        .toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      'a b/c%é'                                  | a b/c%é
      'a+b'                                      | a+b
      '..'                                       | ..
      true                                       | true
      (-128)::TINYINT                            | -128
      9007199254740993                           | 9007199254740993
      0::DECIMAL(32,16)                          | 0.0000000000000000
      (-0.5)::DECIMAL(1,1)                       | -0.5
      1.1::FLOAT                                 | 1.1
      'nan'::DOUBLE                              | NaN
      '-inf'::DOUBLE                             | -Infinity
      DATE '0001-01-01'                          | 0001-01-01
      TIMESTAMPTZ '1969-12-31 23:59:59.25+00'    | 1969-12-31T23:59:59.250000Z
      TIMESTAMP '9999-12-31 23:59:59.999999'     | 9999-12-31 23:59:59.999999
      encode('é=')                               | é=
      """)
  void valuesAreLoggedAsTheProtocolSpellsThem(String value, String logged) {
    String query = "SELECT " + value + " AS p, 1 AS v UNION ALL SELECT NULL, 2";
    write(Mode.OVERWRITE, query).timestampNtz().partitionBy("P").saveAsTable("t");

    assertThat(loggedValues(0)).containsExactlyInAnyOrder(logged, null);
    assertThat(lake.rows("FROM t")).containsExactlyInAnyOrderElementsOf(lake.rows(query));
  }

  @Test
  void valuesThatFolderNamesWouldConfuseStayApart() {
    String query =
        "SELECT unnest([NULL, 'NULL', 'null', '__HIVE_DEFAULT_PARTITION__', 'a', 'A', 'a ', 'a.', '%61', 'a' || chr(0) || 'b',"
            + " repeat('é', 5000) || 1, repeat('é', 5000) || 2]) AS p, 1 AS v";
    write(Mode.OVERWRITE, "SELECT p COLLATE nocase AS p, v FROM (" + query + ")")
        .partitionBy("p")
        .saveAsTable("t");

    assertThat(loggedValues(0)).hasSize(12).doesNotHaveDuplicates();
    assertThat(lake.rows("FROM t")).containsExactlyInAnyOrderElementsOf(lake.rows(query));
  }

  @Test
  void anOverwriteRemovesEscapedPathsExactly() {
    write(Mode.OVERWRITE, "SELECT 'a b/c%é' AS p, 1 AS v").partitionBy("p").saveAsTable("t");
    lake.overwrite("t", "SELECT 'a b/c%é' AS p, 2 AS v");

    String path = lake.actions("t", 0, "add").get(0).get("path").asText();
    assertThat(path).startsWith("p=a%2520b%252Fc%2525%25C3%25A9/part-");
    assertThat(lake.tableFolder("t").resolve(URI.create(path).getPath())).exists();
    assertThat(lake.actions("t", 1, "remove").get(0).get("path").asText()).isEqualTo(path);
    assertThat(loggedValues(1)).containsExactly("a b/c%é");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      ''                         | read back as NULL
      ''::BLOB                   | read back as NULL
      unhex('FF')                | not UTF-8
      'infinity'::DATE           | infinite
      '-infinity'::TIMESTAMP     | infinite
      DATE '10000-01-01'         | years 1 to 9999
      [1]                        | single values
      """)
  void valuesThatWouldChangeAreRefused(String value, String reason) {
    assertThatThrownBy(
            () ->
                write(Mode.OVERWRITE, "SELECT " + value + " AS p, 1 AS v")
                    .partitionBy("p")
                    .saveAsTable("t"))
        .hasMessageContainingAll("olumn p ", reason);
    assertThat(lake.tableFolder("t")).doesNotExist();
  }

  @Test
  void partitioningIsKeptUntilAnOverwriteSaysOtherwise() {
    String query = "SELECT 'x' AS p, 1 AS v";
    write(Mode.OVERWRITE, query).partitionBy("p").saveAsTable("t");
    lake.append("t", query);
    assertThat(loggedValues(1)).containsExactly("x");

    assertThatThrownBy(() -> write(Mode.APPEND, query).partitionBy("v").saveAsTable("t"))
        .hasMessageContaining("partitioned by [p], and partition_by is [v]");
    assertThatThrownBy(() -> lake.overwrite("t", "SELECT 1 AS v"))
        .hasMessageContaining("partitioned by p, which the query lacks");
    assertThatThrownBy(() -> write(Mode.OVERWRITE, query).partitionBy("p", "v").saveAsTable("t"))
        .hasMessageContaining("Every column is a partition column");

    write(Mode.OVERWRITE, query).partitionBy().saveAsTable("t");
    assertThat(lake.actions("t", 2, "metaData").get(0).get("partitionColumns")).isEmpty();
    assertThat(lake.rows("FROM t")).containsExactly("x|1");
  }

  @Test
  void noRowsMakeAnEmptyPartitionedTable() {
    write(Mode.OVERWRITE, "SELECT 'x' AS p, 1 AS v WHERE false")
        .partitionBy("p")
        .sortBy("v")
        .saveAsTable("t");

    assertThat(lake.actions("t", 0, "metaData").get(0).get("partitionColumns"))
        .hasToString("[\"p\"]");
    assertThat(lake.rows("FROM t")).isEmpty();
  }

  @Test
  void mappedPartitionColumnsGoByPhysicalName() {
    write(Mode.OVERWRITE, "SELECT 'x' AS \"Sales Region\", 1 AS v")
        .partitionBy("sales region")
        .saveAsTable("t");

    assertThat(lake.actions("t", 0, "add").get(0).get("partitionValues").fieldNames().next())
        .startsWith("col-");
    assertThat(lake.rows("FROM t")).containsExactly("x|1");
  }

  @Test
  void eachPartitionGetsOneFileInLittleMemory() {
    lake.connect(builder -> builder.memoryLimit("200MB").threads(2))
        .sql("SELECT hash(i) % 300 AS p, i FROM range(1500000) t(i)")
        .write()
        .mode(Mode.OVERWRITE)
        .partitionBy("p")
        .saveAsTable("t");

    assertThat(loggedValues(0)).hasSize(300).doesNotHaveDuplicates();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "p"})
  void sortedRowGroupsDoNotOverlap(String partition) {
    lake.connect(builder -> builder.memoryLimit("100MB").threads(2))
        .sql("SELECT i % 2 AS p, (hash(i) >> 1)::BIGINT AS v FROM range(2000000) t(i)")
        .write()
        .mode(Mode.OVERWRITE)
        .partitionBy(partition.isEmpty() ? new String[0] : new String[] {partition})
        .sortBy("v")
        .saveAsTable("t");

    assertThat(
            lake.rows(
                "SELECT stats_min_value::BIGINT >= lag(stats_max_value::BIGINT) OVER (PARTITION BY parse_dirpath(file_name) ORDER BY file_name, row_group_id)"
                    + " FROM parquet_metadata('"
                    + lake.tableFolder("t")
                    + "/**/*.parquet') WHERE path_in_schema = 'v'"))
        .contains("true")
        .doesNotContain("false");
  }
}
