package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Several Parquet files give all their columns and values, or their read fails. */
class ParquetLoadTest {
  @RegisterExtension final TestLake lake = new TestLake();

  private Path file(String name, String columns) throws IOException {
    Path file = lake.folder().resolve(name);
    Files.createDirectories(file.getParent());
    lake.con().sql("COPY (SELECT " + columns + ") TO '" + file + "'");
    return file;
  }

  private String reader(String pattern, String options) {
    return "read_parquet('" + lake.folder() + "/" + pattern + "'" + options + ")";
  }

  private String rows(String query) {
    return String.join(" ~ ", lake.rows("SELECT COLUMNS(*)::VARCHAR FROM (" + query + ")"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '`',
      textBlock =
          """
      10::BIGINT                ¦ 19.99::DOUBLE           ¦ 10.0 ~ 19.99
      9007199254740992          ¦ 0.5::DOUBLE             ¦ 9007199254740992.0 ~ 0.5
      10::BIGINT                ¦ 19.99                   ¦ 10.00 ~ 19.99
      16777217                  ¦ 0.5::FLOAT              ¦ 16777217.0 ~ 0.5
      [{a: 16777217}]           ¦ [{a: 0.5::FLOAT}]       ¦ [{'a': 16777217.0}] ~ [{'a': 0.5}]
      -1                        ¦ 18446744073709551615::UBIGINT ¦ -1 ~ 18446744073709551615
      7                         ¦ '007'                   ¦ 7 ~ 007
      DATE '2024-01-05'         ¦ TIMESTAMP '2024-01-05 17:30:00' ¦ 2024-01-05 00:00:00 ~ 2024-01-05 17:30:00
      NULL::INT                 ¦ DATE '2024-01-05'       ¦ NULL ~ 2024-01-05
      {a: 1}                    ¦ {b: 'x', "A": 1.5}      ¦ {'a': 1.0, 'b': NULL} ~ {'a': 1.5, 'b': x}
      MAP {'k': [{a: 1}]}       ¦ MAP {'k': [{b: 2}]}     ¦ {k=[{'a': 1, 'b': NULL}]} ~ {k=[{'a': NULL, 'b': 2}]}
      """)
  void typesHoldEveryValue(String first, String second, String expected) throws IOException {
    file("in/a.parquet", first + " AS c");
    file("in/b.parquet", second + " AS \"C\"");
    assertThat(rows("FROM " + reader("in/*", ""))).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '`',
      textBlock =
          """
      9007199254740993              ¦ 0.5::DOUBLE           ¦ c
      0.5::FLOAT                    ¦ -9007199254740993     ¦ c
      19.99                         ¦ 0.5::DOUBLE           ¦ c
      TIMESTAMP '2024-01-05'        ¦ TIMESTAMPTZ '2024-01-05' ¦ c
      TIMESTAMP '9999-01-05'        ¦ TIMESTAMP_NS '2024-01-05' ¦ c
      true                          ¦ 2                     ¦ c
      1::DECIMAL(38,0)              ¦ 0.25                  ¦ c
      DATE '2024-01-05'             ¦ 5                     ¦ c
      'é'                           ¦ 'x'::BLOB             ¦ c
      {a: 1}                        ¦ 'x'                   ¦ c
      [1]                           ¦ 1                     ¦ c
      [[{a: 9007199254740993}]]     ¦ [[{a: 0.5::DOUBLE}]]  ¦ c[][].a
      MAP {'k': true}               ¦ MAP {'k': 2}          ¦ c.value
      """)
  void whereNoTypeDoesBothFilesAreNamed(String first, String second, String column)
      throws IOException {
    file("in/a.parquet", "1 AS id, " + first + " AS c");
    file("in/b.parquet", "2 AS id, " + second + " AS c");
    assertThatThrownBy(() -> rows("FROM " + reader("in/*", "")))
        .hasMessageContainingAll("in/a.parquet", "in/b.parquet", "Column " + column + " is ")
        .hasMessageFindingMatch("option schema|binary_as_string");
    assertThat(rows("SELECT id FROM " + reader("in/*", ""))).isEqualTo("1 ~ 2");
  }

  @Test
  void aLaterFilesColumnIsStored() throws IOException {
    file("in/a.parquet", "1 AS id, 10::BIGINT AS amount");
    file("in/b.parquet", "19.99 AS amount, 2 AS id, 'x' AS note");
    lake.con().sql("CREATE TABLE t AS FROM '" + lake.folder() + "/in/*.parquet'");
    assertThat(rows("FROM t ORDER BY id")).isEqualTo("1|10.00|NULL ~ 2|19.99|x");
  }

  @Test
  void statedOptionsWin() throws IOException {
    file("in/y=1/a.parquet", "9007199254740993 AS c");
    file("in/y=2/b.parquet", "2.0::DOUBLE AS c, 'x' AS note");
    String schema = ", schema = MAP {'c': {name: 'c', type: 'VARCHAR', default_value: NULL}}";
    assertThat(rows("FROM " + reader("in/*/*", schema))).isEqualTo("9007199254740993 ~ 2.0");
    assertThat(rows("FROM " + reader("in/*/*", ", union_by_name = false")))
        .isEqualTo("9007199254740993|1 ~ 2|2");
    assertThat(rows("FROM " + reader("in/y=2/*", ", hive_partitioning = false")))
        .isEqualTo("2.0|x");
  }

  @Test
  void virtualColumnsTellTheOriginals() throws IOException {
    file("in/y=1/a.parquet", "16777217 AS c");
    file("in/y=2/b.parquet", "unnest([0.5, 1.5])::FLOAT AS c");
    assertThat(
            rows(
                "SELECT c, y, parse_filename(filename), file_index, file_row_number FROM parquet_scan('"
                    + lake.folder()
                    + "/in')"))
        .isEqualTo("16777217.0|1|a.parquet|0|0 ~ 0.5|2|b.parquet|1|0 ~ 1.5|2|b.parquet|1|1");
  }

  @Test
  void theFolderOfAPipelineIsNoPartition() throws IOException {
    Path folder =
        file("env=prod/in/y=1/a.parquet", "'test' AS env").getParent().getParent().getParent();
    Files.writeString(folder.resolve("t.sql"), "CREATE TABLE t AS FROM 'in/*/*.parquet'");
    lake.con()
        .run(Pipeline.of(List.of(Task.script(Path.of("t.sql")))).baseFolder(folder))
        .orThrow();
    assertThat(rows("FROM t")).isEqualTo("test|1");
  }

  @Test
  void aDecimalTooWideForDuckDbIsRefusedWhereItIsRead() throws IOException {
    Path file = file("wide.parquet", "1 AS id, {n: 1.5::DECIMAL(38,1)} AS c");
    byte[] bytes = Files.readAllBytes(file);
    int length = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt(bytes.length - 8);
    int start = bytes.length - 8 - length;
    FileMetaData footer = Util.readFileMetaData(new ByteArrayInputStream(bytes, start, length));
    SchemaElement decimal = footer.getSchema().get(3).setPrecision(76);
    decimal.getLogicalType().getDECIMAL().setPrecision(76);
    var out = new ByteArrayOutputStream();
    out.write(bytes, 0, start);
    Util.writeFileMetaData(footer, out);
    out.write(
        ByteBuffer.allocate(4).order(ByteOrder.LITTLE_ENDIAN).putInt(out.size() - start).array());
    out.write(bytes, bytes.length - 4, 4);
    Files.write(file, out.toByteArray());

    assertThatThrownBy(() -> rows("FROM '" + file + "'"))
        .hasMessageContainingAll("wide.parquet", "Column c has decimals of 76 digits", "schema");
    assertThat(rows("SELECT id FROM '" + file + "'")).isEqualTo("1");
  }

  @Test
  void aFileThatIsNotParquetIsNamed() throws IOException {
    file("in/a.parquet", "1 AS id");
    Files.writeString(lake.folder().resolve("in/b.parquet"), "");
    assertThatThrownBy(() -> rows("FROM " + reader("in/*", ""))).hasMessageContaining("b.parquet");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      textBlock =
          """
      INT           ¦ 1.0::DOUBLE   ¦ 1.5::DOUBLE
      STRUCT(n INT) ¦ {n: 1.0}      ¦ {n: 1.5}
      """)
  void aValueThatDoesNotFitItsTableIsTracedToItsFile(String type, String good, String bad)
      throws IOException {
    file("in/a.parquet", "1.5::DOUBLE AS other, " + good + " AS price");
    file("in/b.parquet", "1.5::DOUBLE AS other, " + bad + " AS price");
    lake.con().sql("CREATE TABLE t (c " + type + ")");
    assertThatThrownBy(
            () -> lake.con().sql("INSERT INTO t SELECT price FROM " + reader("in/*.parquet", "")))
        .hasMessageContaining("b.parquet: Column price has the value «1.5»");
  }
}
