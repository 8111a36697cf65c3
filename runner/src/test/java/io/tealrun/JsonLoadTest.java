package io.tealrun;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * A JSON file is stored as it was typed, or its load fails. In the texts, {@code ~} ends a line,
 * {@code ^} is a carriage return and {@code `} a double quote.
 */
class JsonLoadTest {
  private static final String LATE =
      "{`amount`:10,`at`:`2024-01-05`,`zip`:12345,`in`:{`n`:[1]}}~".repeat(30_000);

  @RegisterExtension final TestLake lake = new TestLake();

  private String file(String name, String text) throws IOException {
    Path file = lake.folder().resolve(name);
    Files.createDirectories(file.getParent());
    Files.writeString(file, text.replace('~', '\n').replace('^', '\r').replace('`', '"'));
    return "'" + file + "'";
  }

  private String reader(String text, String options) throws IOException {
    return "FROM read_json("
        + file("in.json", text)
        + (options.isEmpty() ? "" : ", " + options)
        + ")";
  }

  private static List<String[]> cases(String table) {
    return table.lines().map(line -> line.strip().split("\\s*¦\\s*")).toList();
  }

  private String shown(String query) {
    return (String.join(", ", lake.columns(query)) + ": " + String.join("~", lake.rows(query)))
        .replace('"', '`');
  }

  private static String repeated(int times, String separator, IntFunction<String> text) {
    return IntStream.range(0, times).mapToObj(text).collect(joining(separator));
  }

  @Test
  void anOrdinaryFileHasTheTypesThatDuckDbDetects() throws IOException, SQLException {
    List<String[]> files =
        new ArrayList<>(
            cases(
                """
        {`a`:1,`b`:1.5,`c`:`x`,`d`:true,`e`:null,`f`:[],`g`:{},`h`:[null],`i`:[{`j`:[1,2.5]}],`k`:`7`,`l`:1E5,`m`:NaN,}
        {`a`:`2024-01-05`,`b`:`2024-01-05 10:00:00.5`,`c`:`2024-01-05T10:00:00Z`,`d`:`10:00`,`e`:`25-01-2024`,`f`:`25/01/2024`}
        {`a`:`2024-01-05T10:00:00`,`b`:`2024-01-05T10:00:00.5`,`c`:`2024-01-05 10:00`,`d`:`2024-01-05T10:00:00.5+02:00`,`e`:`true`}
        {`a`:`a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11`,`b`:18446744073709551615,`c`:{``:1},`d`:`2024-1-5`,`e`:`é😀`}
        {`a`:[1],`b`:{`x`:1},`c`:`2024-01-05`}~{`a`:{`x`:1},`b`:7,`c`:`2024-01-05 10:00:00`}~null
        {`e`:1,`E`:2}~{`e`:3}
        [~{`a`:1},~{`b`:2}~]
        {~`a`:1~}~{`a`:2} {`a`:3}
        [1,2]
        [1,2]~[3]~
        `x`~`y`~
        {`a`:1}~[2]~
        {}~{}
        [{`a`:1}]~                        ¦ format = 'newline_delimited'
        [{`a`:1}]                         ¦ format = 'array', records = false
        {`a`:{`b`:{`c`:1}},`d`:[[1]]}     ¦ maximum_depth = 2
        {`a`:1}                           ¦ maximum_depth = 0
        {`a`:{`b`:1,`c`:2},`d`:{},`e`:1}  ¦ map_inference_threshold = 2
        {`a`:{}}                          ¦ map_inference_threshold = -1
        {`a`:1}~{`b`:2}                   ¦ field_appearance_threshold = 0.9
        {`a`:`12`,`b`:`x`}                ¦ convert_strings_to_integers = true
        {`a`:`04/01/2024`,`b`:`x`}        ¦ dateformat = '%m/%d/%Y'
        {`a`:`20240105`}                  ¦ dateformat = '%Y%m%d'
        {`a`:`5 Jan 2024 10:00`}          ¦ timestampformat = '%d %b %Y %H:%M'
        {`a`:`7`,`b`:[1,2],`c`:3}         ¦ columns = {a: 'INT', b: 'SMALLINT[2]', z: 'DATE'}
        {`a`:1}                           ¦ columns = {j: 'JSON'}, records = false
        1~2~                              ¦ columns = {n: 'INT'}
        {`type`:`Feature`,`geometry`:{`type`:`Point`,`coordinates`:[1,2]},`properties`:{`a`:1}} ¦ geojson = true
        """));
    files.add(new String[] {"{`m`:{" + repeated(250, ",", i -> "`k" + i + "`:" + i) + "}}"});
    files.add(new String[] {"{`s`:`x`," + repeated(250, ",", i -> "`k" + i + "`:" + i) + "}"});
    files.add(new String[] {repeated(30, "~", i -> "{`id`:1,`m`:{`k" + i + "`:{`n`:1}}}")});
    files.add(new String[] {repeated(12_000, "~", i -> "{`id`:1,`m`:{`k" + i + "`:[1]}}")});
    try (Connection plain = DriverManager.getConnection("jdbc:duckdb:");
        var statement = plain.createStatement()) {
      for (String[] row : files) {
        String query = reader(row[0], row.length > 1 ? row[1] : "");
        List<String> types = new ArrayList<>();
        try (ResultSet columns = statement.executeQuery("DESCRIBE " + query)) {
          while (columns.next()) {
            types.add(columns.getString(1) + " " + columns.getString(2));
          }
        }
        assertThat(lake.columns(query)).as(row[0]).isEqualTo(types);
        assertThat(lake.rows(query)).as(row[0]).isNotEmpty();
      }
    }
  }

  @Test
  void valuesAreReadAsTheyWereTyped() throws IOException {
    for (String[] row :
        cases(
            """
    {`id`:98765432109876543210}~{`id`:98765432109876543211} ¦ ¦ id HUGEINT: 98765432109876543210~98765432109876543211
    {`a`:[{`b`:12345678901234.567}]}            ¦ ¦ a STRUCT(b DECIMAL(38,3))[]: [{'b': 12345678901234.567}]
    [{`a`:9007199254740993},{`a`:0.5}]          ¦ ¦ a DECIMAL(38,1): 9007199254740993.0~0.5
    {`a`:1e400,`b`:0.30000000000000004}         ¦ ¦ a VARCHAR, b DOUBLE: 1e400|0.30000000000000004
    {`a`:`x`}~{`a`:7}~{`a`:1.10}~{`a`:12E3}~{`a`:true} ¦ ¦ a VARCHAR: x~7~1.10~12E3~true
    {`a`:[`x`,7]}                               ¦ ¦ a VARCHAR[]: [x, 7]
    {`a`:[12345678901234.567]}~{`a`:`x`}~{`a`:null} ¦ ¦ a VARCHAR: [12345678901234.567]~x~NULL
    {`a`:`03-25-2024`}~{`a`:`04-01-2024`}       ¦ ¦ a DATE: 2024-03-25~2024-04-01
    {`a`:`25-03-2024`,`b`:{`c`:[`04-01-2024`]}} ¦ ¦ a DATE, b STRUCT(c DATE[]): 2024-03-25|{'c': [2024-01-04]}
    {`a`:`05-01-24`}                            ¦ dateformat = '%d-%m-%y' ¦ a DATE: 2024-01-05
    {`a`:`2024-01-05T10:00:00.123456789Z`}      ¦ ¦ a VARCHAR: 2024-01-05T10:00:00.123456789Z
    {`a`:`A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11`} ¦ ¦ a VARCHAR: A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11
    {`a`:`007`}~{`a`:`8`}                       ¦ convert_strings_to_integers = true ¦ a VARCHAR: 007~8
    {`id`:1,`s`:{`x`:1}}~{`ID`:2,`S`:{`X`:2}}   ¦ ¦ id BIGINT, s STRUCT(x BIGINT): 1|{'x': 1}~2|{'x': 2}
    {`s`:{`e`:1,`E`:2}}                         ¦ ¦ s STRUCT(e BIGINT, E_1 BIGINT): {'e': 1, 'E_1': 2}
    {`ID`:1,`x`:1,`x`:2}                        ¦ columns = {id: 'INT'} ¦ id INTEGER: 1
    {`a`:1,`a`:2}                               ¦ ignore_errors = true ¦ a BIGINT: 1
    \uFEFF{`a`:1}^~^~  ~{`a`:2}^~               ¦ ¦ a BIGINT: 1~2
    {`a`:1}^{`a`:2}^                            ¦ ¦ a BIGINT: 1~2
    \uFEFF[{`a`:1},^~{`a`:2}]                   ¦ ¦ a BIGINT: 1~2
    {`a`:1}~{`a`:~{`a`:3}~{`a                   ¦ ignore_errors = true ¦ a BIGINT: 1~3
    {`a`:1.10,`b`:{`c`:1.10},`d`:0.1}           ¦ columns = {a: 'TEXT', b: 'TEXT', d: 'DECIMAL(38,20)'} ¦ a VARCHAR, b VARCHAR, d DECIMAL(38,20): 1.10|{`c`:1.10}|0.10000000000000000000
    {`a`:1.10,`b`:{`c`:1.10},`d`:1.10}          ¦ types = {a: 'TEXT', 'b.c': 'TEXT'} ¦ a VARCHAR, b STRUCT(c VARCHAR), d DOUBLE: 1.10|{'c': 1.10}|1.1
    {`a`:`25/03/2024`,`b`:2.0}                  ¦ columns = {a: 'DATE', b: 'INT'} ¦ a DATE, b INTEGER: 2024-03-25|2
    {`a`:`n/a`,`b`:[`n/a`,2]}~{`a`:1}           ¦ nullstr = 'n/a' ¦ a BIGINT, b BIGINT[]: NULL|[NULL, 2]~1|NULL
    """)) {
      assertThat(shown(reader(row[0], row[1]))).as(row[0]).isEqualTo(row[2]);
    }
  }

  @Test
  void anErrorNamesThePlaceAndWhatSettlesIt() throws IOException {
    for (String[] row :
        cases(
            """
    {`a`:1}~{`a`:2}~{`a`:`x               ¦ ¦ in.json:3: The file ends ¦ ignore_errors
    {`a`:1}~{`a`:2,~{`a`:3}~              ¦ ¦ starts on line 2 ¦ ignore_errors
    [~{`a`:1},~{`a`:2}                    ¦ ignore_errors = true ¦ in.json:1 ¦ cut short
    ~                                     ¦ ¦ in.json: The file is empty ¦ newline_delimited
    {`a`:1}~{`a`:2}~7                     ¦ ¦ in.json:3 ¦ records = false
    {`a`:1}~{`s`:{`b`:1,`b`:2}}           ¦ ¦ in.json:2 ¦ ignore_errors
    {`a`:1}~{`s`:[{`d`:`04-01-2024`}]}    ¦ ¦ in.json:2: Column s.d ¦ dateformat
    {`a`:`05-01-24`}~{`a`:`13-02-24`}     ¦ ¦ in.json:1: Column a ¦ dateformat
    {`a`:`04/01/2024`}                    ¦ columns = {a: 'DATE'} ¦ in.json:1: Column a ¦ dateformat
    {`a`:1}~{`a`:19.99}                   ¦ columns = {a: 'BIGINT'} ¦ in.json:2: Column a ¦ columns
    {`a`:{`b`:[1,~1.239]}}                ¦ columns = {a: 'STRUCT(b DECIMAL(5,2)[])'} ¦ in.json:2: Column a.b ¦ columns
    {`a`:{`k`:`1.239`}}                   ¦ columns = {a: 'MAP(TEXT, DECIMAL(5,2))'} ¦ in.json:1: Column a ¦ columns
    {`a`:`2024-01-05 17:30:00`}           ¦ types = {a: 'DATE'} ¦ in.json:1: Column a ¦ types
    {`a`:`2024-01-05T10:00:00+02:00`}     ¦ columns = {a: 'TIMESTAMP'} ¦ in.json:1: Column a ¦ columns
    {`a`:1}~{`a`:2}                       ¦ columns = {a: 'BOOLEAN'} ¦ in.json:2: Column a ¦ columns
    {`a`:[12345678901234.567]}            ¦ columns = {a: 'JSON'} ¦ in.json:1: Column a ¦ VARCHAR
    {`amount`:1}                          ¦ types = {amuont: 'INT'} ¦ amuont ¦ amount
    {~`a`:1}                              ¦ format = 'nd' ¦ in.json:1 ¦ format
    {`a`:1}                               ¦ format = 'array' ¦ in.json ¦ format
    """)) {
      String query = reader(row[0], row[1]);
      assertThatThrownBy(() -> lake.overwrite("t", query), row[0])
          .isInstanceOf(QueryException.class)
          .hasMessageContainingAll(row[2], row[3]);
    }
  }

  @Test
  void aLateValueIsStoredAsTypedInANewTableAndAnExistingOne() throws IOException {
    String file =
        file(
            "in.jsonl",
            LATE
                + "{`amount`:19.99,`at`:`2024-01-05 17:30`,`zip`:`00501`,`in`:{`n`:[0.5]},`new`:1}");
    lake.overwrite("fresh", "FROM " + file);
    lake.con()
        .sql(
            "CREATE TABLE dbo.old (amount DECIMAL(9,2), \"at\" TIMESTAMP, zip TEXT, \"in\" STRUCT(n DOUBLE[]), new INT)");
    lake.append("old", "FROM " + file);

    assertThat(lake.rows("FROM fresh WHERE new = 1"))
        .containsExactly("19.99|2024-01-05 17:30|00501|{'n': [0.5]}|1");
    assertThat(lake.rows("FROM old WHERE new = 1"))
        .containsExactly("19.99|2024-01-05 17:30:00+00|00501|{'n': [0.5]}|1");
  }

  @Test
  void manyLateKeysAreColumns() throws IOException {
    String query = reader(LATE + "{" + repeated(60, ",", i -> "`k" + i + "`:1") + "}", "");

    assertThat(lake.columns(query)).hasSize(64);
  }

  @Test
  void aTableSettlesWhatTheFileLeavesOpenAtAnyDepth() throws IOException {
    lake.con()
        .sql(
            "CREATE TABLE dbo.t (a TEXT, s STRUCT(b TEXT[], c DECIMAL(25,3), d DATE), m MAP(TEXT, TEXT), l STRUCT(x INT)[])");
    lake.append(
        "t",
        reader(
            "{`a`:1.10,`s`:{`b`:[12E3],`c`:12345678901234.567,`d`:`25/03/2024`},`m`:{`k`:`12-10-11`},`l`:[]}",
            ""));

    assertThat(lake.rows("FROM t"))
        .containsExactly(
            "1.10|{'b': [12E3], 'c': 12345678901234.567, 'd': 2024-03-25}|{k=12-10-11}|[]");
  }

  @Test
  void aValueThatTheTableCannotHoldIsTracedToItsLine() throws IOException {
    lake.overwrite("t", reader("{`a`:1}", ""));

    assertThatThrownBy(() -> lake.append("t", reader("{`a`:1}~{`a`:19.99}", "")))
        .hasMessageContaining("in.json:2");
    assertThatThrownBy(() -> lake.append("t", reader("{`a`:1}~{`a`:2}~{`a`:`n/a`}", "")))
        .hasMessageContainingAll("in.json:3", "nullstr");
  }

  @Test
  void filesOfAnyLayoutMakeOneTableAndKeepTheirNames() throws IOException {
    file("in/day=1/a.json", "[]");
    file("in/day=2/b.json", "[{`id`:1,`n`:10}]");
    file("in/day=3/c.json", "{`N`:19.99,`ID`:2,`more`:`x`}~");

    assertThat(
            lake.rows(
                "SELECT *, parse_filename(filename) FROM '" + lake.folder() + "/in/*/*.json'"))
        .containsExactly("1|10.0|NULL|2|b.json", "2|19.99|x|3|c.json");
  }

  @Test
  void anEmptyArrayFixesNoTypesAndAnEmptyFileEmptiesNoTable() throws IOException {
    lake.append("t", reader("[]", ""));
    lake.append("t", reader("[{`Z`:1,`a`:[2]}]", ""));
    lake.append("t", reader("[]", ""));
    lake.con().sql("INSERT INTO t " + reader("[]", ""));
    assertThatThrownBy(() -> lake.overwrite("t", reader("", ""))).hasMessageContaining("empty");
    assertThat(shown("FROM t")).isEqualTo("Z BIGINT, a BIGINT[]: 1|[2]");

    lake.overwrite("t", reader("[]", ""));
    assertThat(shown("FROM t")).isEqualTo("Z BIGINT, a BIGINT[]: ");
  }

  @Test
  void anEncodingIsStatedAndNeverGuessed() throws IOException {
    Path file = lake.folder().resolve("in.ndjson.gz");
    for (Charset charset :
        List.of(Charset.forName("windows-1252"), UTF_16, StandardCharsets.UTF_16LE)) {
      try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
        out.write("{\"a\":\"Søren €5\"}\n".getBytes(charset));
      }
      assertThatThrownBy(() -> lake.rows("FROM '" + file + "'")).hasMessageContaining("encoding");
      assertThat(lake.rows("FROM read_ndjson('" + file + "', encoding = '" + charset + "')"))
          .containsExactly("Søren €5");
    }
  }

  @Test
  void aLargeFileIsReadInPartsAndItsLinesAreStillCounted() throws IOException {
    String lines = ("{`n`:1,`pad`:`" + "x".repeat(4_000) + "`}~").repeat(9_000);
    String file = file("in.jsonl", lines + "{`n`:12345678901234.567}");
    Tealrun con = lake.connect(builder -> builder.threads(2));

    assertThat(con.sql("SELECT sum(n)::TEXT FROM " + file).value(String.class))
        .isEqualTo("12345678910234.567");
    assertThatThrownBy(
            () -> con.sql("FROM read_json(" + file + ", types = {n: 'INT'})").list(String.class))
        .hasMessageContaining("in.jsonl:9001");
  }

  @Test
  void theWordsForInfinityAreNotRespelledInText() throws IOException {
    assertThat(shown(reader("{`a`:`x`,`b`:1}~{`a`:`inf`,`b`:inf}", "")))
        .isEqualTo("a VARCHAR, b DOUBLE: x|1.0~inf|inf");
    assertThat(shown(reader("{`a`:`x`}~{`a`:Infinity}", ""))).isEqualTo("a VARCHAR: x~Infinity");
    assertThatThrownBy(() -> shown(reader("{`a`:`x`}~{`a`:inf}", "")))
        .hasMessageContainingAll("in.json:2: Column a", "in quotes");
  }

  private static String feature(String x, String properties) {
    return "{`type`:`Feature`,`id`:1,`geometry`:{`type`:`Point`,`coordinates`:[%s,2]},`properties`:{%s}}"
        .formatted(x, properties);
  }

  @Test
  void thePropertiesOfGeoJsonAreStoredAsTyped() throws IOException {
    String one = feature("1.5", "`a`:1.12345678901234567891,`b`:123456789012345678901234,`c`:1.10");
    String other = feature("1", "`c`:`x`");
    for (String file :
        List.of(
            file(
                "in.geojson",
                "{`type`:`FeatureCollection`,`features`:[" + one + "," + other + "]}"),
            file("in.geojsonl", one + "~" + other))) {
      assertThat(lake.rows("FROM " + file))
          .containsExactly(
              "POINT (1.5 2)|1|1.12345678901234567891|123456789012345678901234|1.10",
              "POINT (1 2)|1|NULL|NULL|x");
    }
    assertThatThrownBy(() -> shown(reader(one, "geojson = true, columns = {a: 'INT'}")))
        .hasMessageContaining("INTEGER cannot hold");
    assertThatThrownBy(() -> shown(reader(feature("1.12345678901234567891", ""), "geojson = true")))
        .hasMessageContainingAll("GEOMETRY would round", "geojson = false");
    String taken =
        feature("1", "`id`:`p`,`a`:1") + "~" + feature("1", "`A`:0.12345678901234567891");
    assertThat(lake.rows(reader(taken, "geojson = true")))
        .containsExactly(
            "POINT (1 2)|1|p|1|NULL", "POINT (1 2)|1|NULL|NULL|0.12345678901234567891");
    assertThatThrownBy(() -> shown(reader(feature("1", "`id`:2,`id_1`:3"), "geojson = true")))
        .hasMessageContaining("column of its own");
    String further = one.replace("`id`", "`further`");
    assertThat(lake.rows("SELECT properties.a " + reader(further, "geojson = true")))
        .containsExactly("1.12345678901234567891");
  }

  @Test
  void aStatedFloatingPointTypeLosesNoDigit() throws IOException {
    for (String[] row :
        cases(
            """
        9007199254740993         ¦ DOUBLE
        `1.12345678901234567891` ¦ DOUBLE
        [16777217]               ¦ FLOAT[]
        """)) {
      String query = reader("{`a`:" + row[0] + "}", "types = {a: '" + row[1] + "'}");
      assertThatThrownBy(() -> shown(query)).hasMessageContainingAll("in.json:1", "cannot hold");
    }
  }
}
