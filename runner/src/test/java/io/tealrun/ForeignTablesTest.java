package io.tealrun;

import static io.tealrun.ForeignTable.array;
import static io.tealrun.ForeignTable.field;
import static io.tealrun.ForeignTable.map;
import static io.tealrun.ForeignTable.mapped;
import static io.tealrun.ForeignTable.struct;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tealrun.internal.util.Json;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ForeignTablesTest {
  @RegisterExtension final TestLake lake = new TestLake();

  private Tealrun inTokyo() {
    return lake.connect(options -> options.timeZone(ZoneId.of("Asia/Tokyo")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          string         | it's a/b%é                  | it's a/b%é
          binary         | "\\é"                       | \\x5C\\xC3\\xA9
          long           | -9223372036854775808        | -9223372036854775808
          double         | -Infinity                   | -inf
          decimal(20,10) | 1.0E-7                      | 0.0000001000
          date           | +10000-01-02                | 10000-01-02
          timestamp      | 1969-12-31 14:59:59.000001  | 1969-12-31 23:59:59.000001+09
          timestamp      | 2024-01-01T00:00:00.5Z      | 2024-01-01 09:00:00.5+09
          timestamp      | 2024-01-01T00:00:00-01:00   | 2024-01-01 10:00:00+09
          timestamp_ntz  | 2024-01-01 00:00:00         | 2024-01-01 00:00:00
          """)
  void partitionValuesComeFromTheLog(String type, String logged, String expected) throws Exception {
    var table = new ForeignTable(lake, field("p", type), field("id", "integer")).partitionedBy("p");
    Files.createDirectory(table.path("p=folder"));
    table
        .write("p=folder/a", "SELECT 1 id, 'file' p")
        .withObject("/partitionValues")
        .put("p", logged);
    table.write("b", "SELECT 2 id").withObject("/partitionValues").put("p", "");
    table.write("c", "SELECT 3 id").withObject("/partitionValues").putNull("p");
    table.commit();

    assertThat(
            inTokyo().sql("SELECT ifnull(p::VARCHAR, '-') FROM t ORDER BY id").list(String.class))
        .containsExactly(expected, "-", "-");
    assertThat(lake.rows("SELECT id FROM t WHERE p IS NULL")).containsExactlyInAnyOrder("2", "3");
  }

  @Test
  void aPartitionValueOfTheWrongTypeIsAnError() throws Exception {
    var table =
        new ForeignTable(lake, field("p", "date"), field("id", "integer")).partitionedBy("p");
    table.write("a", "SELECT 1 id").withObject("/partitionValues").put("p", "soon");
    table.commit();
    assertThatThrownBy(() -> lake.rows("FROM t")).hasMessageContainingAll("table dbo.t", "soon");
  }

  @Test
  void wallClocksAtAnyDepthAreUtcBesideFilesThatHoldInstants() throws Exception {
    String inner = struct(field("at", "timestamp"), field("local", "timestamp_ntz"));
    var table = new ForeignTable(lake, field("m", map("timestamp", array(inner))));
    String row =
        "SELECT MAP {x: [{'at': x, 'local': '2024-01-01'::TIMESTAMP}, NULL]} m FROM (SELECT %s x)";
    table.write("a", row.formatted("'2024-01-01'::TIMESTAMP"));
    table.write("b", row.formatted("'2024-01-01 00:00:00+00'::TIMESTAMPTZ"));
    table.commit();

    String instant = "'2024-01-01 09:00:00+09'";
    String value =
        "{%s=[{'at': %s, 'local': '2024-01-01 00:00:00'}, NULL]}".formatted(instant, instant);
    assertThat(inTokyo().sql("SELECT m::VARCHAR FROM t").list(String.class))
        .containsExactly(value, value);
  }

  @Test
  void boundsWithoutAnOffsetAreUtc() throws Exception {
    var table = new ForeignTable(lake, field("ts", "timestamp"));
    for (String day : List.of("01", "02")) {
      String time = "2024-01-" + day + "T00:00:00";
      Map<String, String> bound = Map.of("ts", time);
      table
          .write(day, "SELECT '" + time + "'::TIMESTAMP ts")
          .put("stats", Json.print(Map.of("minValues", bound, "maxValues", bound)));
    }
    table.commit();
    String query = "SELECT ts::VARCHAR FROM t WHERE ts >= '2024-01-02 09:00:00'";

    assertThat(inTokyo().sql(query).list(String.class)).containsExactly("2024-01-02 09:00:00+09");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          string        | encode('é')                         | 'é'
          binary        | '\\x41'                             | encode('\\x41')
          timestamp_ntz | '2024-01-01 00:00:00Z'::TIMESTAMPTZ | '2024-01-01'::TIMESTAMP
          """)
  void theTablesTypeDecidesWhatAFilesBytesMean(String type, String stored, String expected)
      throws Exception {
    var table = new ForeignTable(lake, field("v", type), field("l", array(type)));
    table.write("a", "SELECT " + stored + " AS v, [v] AS l");
    table.commit();
    String query = "SELECT v = %1$s AND l = [%1$s] FROM t".formatted(expected);

    assertThat(inTokyo().sql(query).list(Boolean.class)).containsExactly(true);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          long          | 2.7::DOUBLE
          decimal(10,1) | 2.75
          float         | 0.1::DOUBLE
          date          | '2024-01-01 12:00'::TIMESTAMP
          """)
  void aFileWhoseValuesTheTablesTypeWouldRoundIsRefused(String type, String stored)
      throws Exception {
    var table = new ForeignTable(lake, field("v", type));
    table.write("a", "SELECT " + stored + " AS v");
    table.commit();

    assertThatThrownBy(() -> lake.rows("FROM t"))
        .hasMessageContainingAll("table dbo.t", "stores v as", "cannot hold");
  }

  @Test
  void idsDecideWhateverTheFileCallsItsColumns() throws Exception {
    var table =
        new ForeignTable(
                lake,
                mapped("a", "integer", 1),
                mapped("l", array(struct(mapped("x", "long", 3))), 2),
                mapped("added", "integer", 4))
            .mappedBy("id");
    table.write(
        "old",
        "SELECT 1 AS p4, [{y: 2, p3: 0}] AS items",
        "FIELD_IDS {p4: 1, items: {__duckdb_field_id: 2, element: {y: 3, p3: 9}}}");
    table.write("new", "SELECT 5 p1, 6 p4", "FIELD_IDS {p1: 1, p4: 4}");
    table.commit();
    assertThat(lake.rows("FROM t ORDER BY a")).containsExactly("1|[{'x': 2}]|NULL", "5|NULL|6");
  }

  @Test
  void aFileWithoutIdsIsRefusedWhenIdsDecide() throws Exception {
    var table = new ForeignTable(lake, mapped("a", "integer", 1)).mappedBy("id");
    table.write("bare", "SELECT 1 p1");
    table.commit();
    assertThatThrownBy(() -> lake.rows("FROM t"))
        .hasMessageContainingAll("table dbo.t", "bare has no field ids");
  }

  @Test
  void aStructOutlivesAllItsOldFields() throws Exception {
    var table =
        new ForeignTable(
                lake,
                mapped("s", struct(mapped("x", "integer", 5)), 1),
                mapped("l", array(struct(mapped("x", "integer", 6))), 3),
                mapped("n", struct(mapped("s", struct(mapped("x", "integer", 9)), 8)), 7))
            .mappedBy("name");
    table.write(
        "a",
        "FROM (VALUES ({p2: 1}, [{p4: 1}, NULL], {p8: {p0: 1}}), (NULL, NULL, {p8: NULL}))"
            + " v(p1, p3, p7)");
    table.commit();
    assertThat(lake.rows("FROM t"))
        .containsExactly(
            "{'x': NULL}|[{'x': NULL}, NULL]|{'s': {'x': NULL}}", "NULL|NULL|{'s': NULL}");
    assertThat(lake.rows("SELECT s.x, n.s.x FROM t WHERE s.x IS NULL")).containsOnly("NULL|NULL");
  }

  @Test
  void filtersSeeWidenedValuesAndAddedFields() throws Exception {
    var table =
        new ForeignTable(
            lake,
            field("i", "long"),
            field("f", "double"),
            field("d", "timestamp_ntz"),
            field("s", struct(field("added", "string"), field("n", "decimal(12,4)"))));
    table.write("a", "SELECT 1::TINYINT i, 0.1::FLOAT f, DATE '2024-01-01' d, {n: 1.25} s");
    table.commit();
    assertThat(
            lake.rows(
                "SELECT i, s.added, s.n FROM t WHERE i < 5000000000 AND f > 0.1"
                    + " AND d < '2024-01-01 12:00:00' AND s.n > 1.2499 AND s.added IS NULL"))
        .containsExactly("1|NULL|1.2500");
  }

  @Test
  void listsOfTwoLevelsAndMapsWithOtherNamesAreRead() throws Exception {
    String item = struct(field("x", "long"));
    var table =
        new ForeignTable(
            lake,
            field("l", array(item)),
            field("m", map("integer", item)),
            field("hive", array(item)),
            field("bare", array(item)));
    var schema =
        MessageTypeParser.parseMessageType(
            """
            message old {
              optional group l (LIST) { repeated group array { optional int32 x; optional int32 y; } }
              optional group hive (LIST) { repeated group bag { optional group e { optional int32 x; } } }
              repeated group bare { optional int32 x; optional int32 dropped; }
              optional group m (MAP) {
                repeated group map { required int32 k; optional group v { optional int32 x; } } } }
            """);
    Group row = new SimpleGroup(schema);
    row.addGroup("l").addGroup("array").add("x", 1);
    row.addGroup("hive").addGroup("bag").addGroup("e").add("x", 4);
    row.addGroup("bare").add("x", 5);
    row.addGroup("m").addGroup("map").append("k", 2).addGroup("v").add("x", 3);
    try (var writer =
        ExampleParquetWriter.builder(new LocalOutputFile(table.path("a")))
            .withType(schema)
            .build()) {
      writer.write(row);
    }
    table.add("a");
    table.commit();
    assertThat(lake.rows("FROM t"))
        .containsExactly("[{'x': 1}]|{2={'x': 3}}|[{'x': 4}]|[{'x': 5}]");
  }

  @Test
  void nanIsFoundThoughTheFilesBoundsLeaveItOut() throws Exception {
    var table = new ForeignTable(lake, field("x", "double"));
    table.write("a", "SELECT unnest([1, 1.5, 2])::DOUBLE x", "COMPRESSION uncompressed");
    String content = Files.readString(table.path("a"), ISO_8859_1);
    // Giving DuckDB's count of NaNs an unknown Thrift field id leaves the footer as others write
    // it.
    String edited =
        content.replace(bytes(1.5), bytes(Double.NaN)).replace("\21\21\26\0", "\21\21\166\0");
    Files.writeString(table.path("a"), edited, ISO_8859_1);
    table.commit();
    assertThat(lake.rows("FROM read_parquet('" + table.path("a") + "') WHERE x > 5")).isEmpty();
    assertThat(lake.rows("FROM t WHERE x > 5")).containsExactly("nan");
    assertThat(lake.con().sql("SELECT max(x) FROM t").value(Double.class)).isNaN();
  }

  private static String bytes(double value) {
    return new String(
        ByteBuffer.allocate(8).order(ByteOrder.LITTLE_ENDIAN).putDouble(value).array(), ISO_8859_1);
  }

  @Test
  void pathsMayBeEscapedOrAbsolute() throws Exception {
    var table = new ForeignTable(lake, field("id", "integer"), field("at", "timestamp"));
    table.write("a[1] +%é", "SELECT 1 id").put("path", "a%5B1%5D%20+%25%C3%A9");
    table.write("a1 +%é", "SELECT 0 id").put("path", "a1%20+%25é");
    table.write("../b c", "SELECT 2 id").put("path", table.path("../b c").toUri().toString());
    table.write("../d", "SELECT 3 id").put("path", table.path("../d").toUri().getRawPath());
    table.commit();
    assertThat(lake.rows("SELECT id FROM t ORDER BY id")).containsExactly("0", "1", "2", "3");
  }

  @Test
  void aFileInAnotherStoreIsRefused() throws Exception {
    var table = new ForeignTable(lake, field("id", "integer"));
    table.add("elsewhere://store/a");
    table.commit();
    assertThatThrownBy(() -> lake.rows("SELECT count(*) FROM t"))
        .hasMessageContainingAll("table dbo.t", "elsewhere://store/a is outside");
  }

  @Test
  void aColumnOfAnUnknownTypeIsRefusedByName() throws Exception {
    new ForeignTable(lake, field("id", "integer"), field("v", "geometry")).commit();
    assertThatThrownBy(() -> lake.rows("FROM t"))
        .hasMessageContainingAll("table dbo.t", "type geometry");
  }

  @Test
  void aPartitionValueUnderAnotherLetterCaseIsFoundByAFilter() throws Exception {
    var table =
        new ForeignTable(lake, field("id", "integer"), field("p", "string")).partitionedBy("p");
    table.write("a", "SELECT 1 id").putObject("partitionValues").put("P", "a");
    table.write("b", "SELECT 2 id").putObject("partitionValues").put("p", "b");
    table.commit();

    assertThat(lake.rows("FROM t WHERE p = 'a'")).containsExactly("1|a");
    assertThat(lake.rows("FROM t WHERE p IS NULL")).isEmpty();
  }
}
