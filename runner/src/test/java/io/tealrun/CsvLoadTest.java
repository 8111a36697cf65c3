package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A CSV file is stored as it was typed, or its load fails. In the tables, {@code ~} ends a line.
 */
class CsvLoadTest {
  private static final String LATE = "amount,at,zip\n" + "10,2024-01-05,12345\n".repeat(30_000);

  @RegisterExtension final TestLake lake = new TestLake();

  private String file(String name, String text) throws IOException {
    Path file = lake.folder().resolve(name);
    Files.createDirectories(file.getParent());
    Files.writeString(file, text.replace('~', '\n').replace('^', '\r'));
    return "'" + file + "'";
  }

  private String reader(String text, String options) throws IOException {
    return "FROM read_csv(" + file("in.csv", text) + (options == null ? "" : ", " + options) + ")";
  }

  private String table(String name) {
    return String.join(", ", lake.columns(name)).replace(" WITH TIME ZONE", "")
        + ": "
        + String.join("~", lake.rows("FROM " + name + " ORDER BY ALL")).replace('\n', '¶');
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '`',
      textBlock =
          """
      id,name~1,Ann~   ~2,Bo~                        ¦  ¦ id BIGINT, name VARCHAR: 1|Ann~2|Bo
      Sales~~id,name~1,Ann~2,Bo                      ¦  ¦ id BIGINT, name VARCHAR: 1|Ann~2|Bo
      Sales~id,name~1,Ann~2,Bo                       ¦  ¦ id BIGINT, name VARCHAR: 1|Ann~2|Bo
      Sales, Q1~~id;name~1;Ann~2;Bo                  ¦  ¦ id BIGINT, name VARCHAR: 1|Ann~2|Bo
      Sales,~,~id,name~1,Ann~,~2,Bo~,~               ¦  ¦ id BIGINT, name VARCHAR: 1|Ann~2|Bo
      Made,2024-01-05~By,Ann~~a,b,c~x,y,z            ¦ skip = 3 ¦ a VARCHAR, b VARCHAR, c VARCHAR: x|y|z
      Made,2024-01-05~By,Ann~~a,b,c~1,y,z            ¦  ¦ a BIGINT, b VARCHAR, c VARCHAR: 1|y|z
      Who,,What,~a,b,c,d~x,y,1,2                     ¦ skip = 1 ¦ a VARCHAR, b VARCHAR, c BIGINT, d BIGINT: x|y|1|2
      a, b, c~1, 2, true                             ¦  ¦ a BIGINT, b BIGINT, c BOOLEAN: 1|2|true
      a,b~ no ,1                                     ¦ types = {a: 'BOOLEAN'} ¦ a BOOLEAN, b BIGINT: false|1
      a;b;c~−42.1;−7;−1,5~3;1;2                      ¦  ¦ a DOUBLE, b BIGINT, c DOUBLE: -42.1|-7|-1.5~3.0|1|2.0
      a,b~1234.567,0.000012345                       ¦ types = [FLOAT, FLOAT] ¦ a FLOAT, b FLOAT: 1234.567|1.2345e-05
      ,name,score~a,Ann,NA~b,Bo,3~c,Cy,4             ¦  ¦ column0 VARCHAR, name VARCHAR, score VARCHAR: a|Ann|NA~b|Bo|3~c|Cy|4
      ,name,score~a,Ann,NaN~b,Bo,3                   ¦ header = true ¦ column0 VARCHAR, name VARCHAR, score DOUBLE: a|Ann|nan~b|Bo|3.0
      ,score~a,n/a~b,3                               ¦  ¦ column0 VARCHAR, score VARCHAR: a|n/a~b|3
      a,b~"101,102",19.90                            ¦  ¦ a VARCHAR, b DOUBLE: 101,102|19.9
      Report,Sales~a,b,c~1,x,2                       ¦ skip = 1 ¦ a BIGINT, b VARCHAR, c BIGINT: 1|x|2
      Report:,Sales,~a,b,c~1,x,2                     ¦  ¦ a BIGINT, b VARCHAR, c BIGINT: 1|x|2
      store,09:00,10:00~A,10,20                      ¦  ¦ store VARCHAR, 09:00 BIGINT, 10:00 BIGINT: A|10|20
      land,2010,2020~A,10,20                         ¦  ¦ land VARCHAR, 2010 BIGINT, 2020 BIGINT: A|10|20
      Last, First|Age~Lee, A|15                      ¦  ¦ Last, First VARCHAR, Age BIGINT: Lee, A|15
      a;b~1,5E-03;2024-01-05T10:00Z                  ¦  ¦ a DOUBLE, b TIMESTAMP: 0.0015|2024-01-05 10:00:00+00
      a,b~20240105,7                                 ¦ dateformat = '%Y%m%d' ¦ a DATE, b BIGINT: 2024-01-05|7
      a,b~2024-01-05 10:00:00 Europe/Oslo,7          ¦ types = {a: 'TIMESTAMPTZ'} ¦ a TIMESTAMP, b BIGINT: 2024-01-05 09:00:00+00|7
      Staff list,,~a,b,c~x,y,z                       ¦  ¦ a VARCHAR, b VARCHAR, c VARCHAR: x|y|z
      id,name^~1,Ann~2,Bo^3,Cy^~                     ¦  ¦ id BIGINT, name VARCHAR: 1|Ann~2|Bo~3|Cy
      \uFEFFid|name^~1|Ann^~                         ¦  ¦ id BIGINT, name VARCHAR: 1|Ann
      sep=;~id;name~1;Lee, Jr                        ¦  ¦ id BIGINT, name VARCHAR: 1|Lee, Jr
      id,name,,~1,Ann,,~2,Bo,,                       ¦  ¦ id BIGINT, name VARCHAR: 1|Ann~2|Bo
      id,name~1,Ann,~2,Bo,                           ¦  ¦ id BIGINT, name VARCHAR: 1|Ann~2|Bo
      id,home~1,Apt #4~2,'s-Gravenhage'~3,5" disk    ¦  ¦ id BIGINT, home VARCHAR: 1|Apt #4~2|'s-Gravenhage'~3|5" disk
      id,"a~b"^~1,"x ""y"", z"^~2, "w"^~             ¦ names = ['id', 'c'] ¦ id BIGINT, c VARCHAR: 1|x "y", z~2|w
      name~Ann~Lee, Jr~Bo                            ¦  ¦ name VARCHAR: Ann~Bo~Lee, Jr
      1,Ann~2,Bo                                     ¦  ¦ column0 BIGINT, column1 VARCHAR: 1|Ann~2|Bo
      name,2023,2024~Ann,5,6                         ¦  ¦ name VARCHAR, 2023 BIGINT, 2024 BIGINT: Ann|5|6
      a,b,c,d~F,NO,12E3,007~F,NO,13E3,8              ¦  ¦ a VARCHAR, b VARCHAR, c VARCHAR, d VARCHAR: F|NO|12E3|007~F|NO|13E3|8
      a,b~T,true~F,true                              ¦  ¦ a BOOLEAN, b BOOLEAN: false|true~true|true
      a,b~12345678901234.567,9007199254740993~1,0.5  ¦  ¦ a DECIMAL(38,3), b DECIMAL(38,1): 1.000|0.5~12345678901234.567|9007199254740993.0
      a,b~0.30000000000000004,12345678901234567890   ¦  ¦ a DOUBLE, b DECIMAL(38,0): 0.30000000000000004|12345678901234567890
      a;b~19,90;1.234,50~5;1.200                     ¦  ¦ a DOUBLE, b DOUBLE: 5.0|1200.0~19.9|1234.5
      a;b~1.200;19.9                                 ¦  ¦ a DOUBLE, b DOUBLE: 1.2|19.9
      a;b~1.200;x~15.000;y                           ¦ decimal_separator = ',' ¦ a BIGINT, b VARCHAR: 1200|x~15000|y
      a;b~1.200;x                                    ¦ decimal_separator = '.' ¦ a DOUBLE, b VARCHAR: 1.2|x
      a,b,c~"1,10",192.168.100.200,"1,234.50"        ¦  ¦ a VARCHAR, b VARCHAR, c DOUBLE: 1,10|192.168.100.200|1234.5
      a;b~19,90;x~n/a;y                              ¦  ¦ a VARCHAR, b VARCHAR: 19,90|x~n/a|y
      a,b~03/25/2024,1~04/01/2024,2                  ¦  ¦ a DATE, b BIGINT: 2024-03-25|1~2024-04-01|2
      a,b~25.03.2024,04.01.2024 5:30 PM              ¦  ¦ a DATE, b TIMESTAMP: 2024-03-25|2024-01-04 17:30:00+00
      a,b~25/03/2024,1~03/25/2024,2                  ¦  ¦ a VARCHAR, b BIGINT: 03/25/2024|2~25/03/2024|1
      a,b~04/01/2024,1                               ¦ dateformat = '%m/%d/%Y' ¦ a DATE, b BIGINT: 2024-04-01|1
      a,b~05/01/24,1~13/02/24,2                      ¦ dateformat = '%d/%m/%y' ¦ a DATE, b BIGINT: 2024-01-05|1~2024-02-13|2
      a,b~5 Jan 2024,1                               ¦ dateformat = '%d %b %Y' ¦ a DATE, b BIGINT: 2024-01-05|1
      a,b~2024-01-05 10:00:00.1234567,2024-02-30     ¦  ¦ a VARCHAR, b VARCHAR: 2024-01-05 10:00:00.1234567|2024-02-30
      a,b~1,n/a~2,3~x                                ¦ nullstr = 'n/a', ignore_errors = true ¦ a BIGINT, b BIGINT: 1|NULL~2|3
      a,b~1,2~3                                      ¦ null_padding = true ¦ a BIGINT, b BIGINT: 1|2~3|NULL
      # today~a,b~1,2 # two~# end                    ¦ comment = '#' ¦ a BIGINT, b BIGINT: 1|2
      a,b~"x,1~y",2                                  ¦ quote = '' ¦ a VARCHAR, b BIGINT: "x|1~y"|2
      a,b~"x\\"y",1                                  ¦ escape = '\\' ¦ a VARCHAR, b BIGINT: x"y|1
      a::b~1::x:y                                    ¦ delim = '::' ¦ a BIGINT, b VARCHAR: 1|x:y
      a,b~007,2.0                                    ¦ types = [INT, 'SMALLINT'] ¦ a INTEGER, b SMALLINT: 7|2
      b,a~1,x                                        ¦ columns = {a: 'TEXT', b: 'INT'} ¦ a VARCHAR, b INTEGER: x|1
      Order ID,b~04/01/2024,1                        ¦ all_varchar = true, normalize_names = true ¦ order_id VARCHAR, b VARCHAR: 04/01/2024|1
      """)
  void aFileGivesItsTable(String text, String options, String expected) throws IOException {
    lake.overwrite("t", reader(text, options));

    assertThat(table("t")).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '`',
      textBlock =
          """
      id,name~1,Ann~2,Bo~3,Lee, Jr       ¦  ¦ in.csv:4: The row has 3 fields ¦ Put quotes around
      id,name~1,Lee, Jr~2,Bo, Sr         ¦  ¦ in.csv:2: The row has 3 fields ¦ Put quotes around
      id,name,x~1,Ann,~2,Lee, Jr,~3,Bo,  ¦  ¦ in.csv:3: The row has 4 fields ¦ Put quotes around
      id,name~1,Ann~2                    ¦  ¦ in.csv:3: The row has 1 field ¦ null_padding
      id,name~1,"A~nn"~2,"Bo             ¦  ¦ in.csv:4: A field starts with a quote ¦ quote = ''
      id,home~1,Apt #4~# exported today  ¦  ¦ in.csv:3: The row has 1 field ¦ comment = '#'
      name~Lee,Jr~Bo,Sr                  ¦  ¦ in.csv:1: The line has one field ¦ skip = 1
      ,name,score~a,Ann,ill~b,Bo,3       ¦ header = true ¦ in.csv:1: The line could be a title ¦ skip = 0
      ,score~a,ill~b,3                   ¦  ¦ in.csv:1: The line could be a title ¦ skip = 0
      ,2023,2024~a,ill,ill~b,3,4         ¦  ¦ in.csv:1: The line could be a title ¦ skip = 0
      name,score~Ann,NA,late~Bo,3,x      ¦  ¦ in.csv:2: The row has 3 fields ¦ skip
      name,score~Ann,ill,late~Bo,3,x     ¦  ¦ in.csv:1: The line could be a title ¦ skip = 1
      Who,,What,~a,b,c,d~x,y,1,2         ¦  ¦ in.csv:1: The line could be a title ¦ skip = 1
      Ann,NA~Bo,3~Cy,4                   ¦  ¦ in.csv:1: The line could be a header ¦ header = false
      a,b~1.1234567891,1                 ¦ types = {a: 'FLOAT'} ¦ in.csv:2: Column a ¦ types
      Staff,~a,b~x,y                     ¦  ¦ in.csv:1: The line could be a title ¦ skip = 1
      name,,,~Ann,x,y,z~Bo,p,q,r         ¦  ¦ in.csv:1: The line could be a title ¦ skip = 0
      a,b,,~w,x,y,z~v,u,1,2              ¦  ¦ in.csv:1: The line could be a title ¦ skip = 1
      a,b~w,x,y,z~1,2,3,4                ¦ null_padding = true ¦ in.csv:1: The line could be a title ¦ skip = 0
      Ann,Oslo,~Bo,Rome,5                ¦  ¦ in.csv:1: The line could be a header ¦ header = false
      land,2020~A,10.5                   ¦  ¦ in.csv:1: The line could be a header ¦ header = true
      a|b~12.000|x~950|y                 ¦  ¦ in.csv:2: Column a ¦ decimal_separator
      a,b~9007199254740993,1             ¦ types = {a: 'DOUBLE'} ¦ in.csv:2: Column a ¦ types
      T~~a,b~1,2~3,n/a                   ¦ types = {b: 'INT'} ¦ in.csv:5: Column b ¦ nullstr
      T~~a,b~3000000000,2                ¦ types = {a: 'INT'} ¦ in.csv:4: Column a ¦ types
      a,b~05/01/24,1                     ¦ dateformat = '%d/%m/%Y' ¦ in.csv:2: Column a ¦ %y
      a,b~05/01/2024 10:30,1             ¦ dateformat = '%d/%m/%Y %H:%M' ¦ in.csv:2: Column a ¦ timestampformat
      1,n/a~2,5~3,6                      ¦  ¦ in.csv:1: The line could be a header ¦ header = true
      Ann,Oslo~Bo,Rome                   ¦ names = ['a', 'b'] ¦ in.csv:1: The line could be a header ¦ header = false
      a,b;c~x,y;z                        ¦  ¦ in.csv: Its fields could be separated ¦ delim
      amount,b~10,1~19.99,2              ¦ types = {amount: 'BIGINT'} ¦ in.csv:3: Column amount has the value «19.99» ¦ types
      a,b~1.239,1                        ¦ columns = {a: 'DECIMAL(5,2)', b: 'INT'} ¦ in.csv:2: Column a has the value «1.239» ¦ types
      a,b~2024-01-05 17:30,1             ¦ types = {a: 'DATE'} ¦ in.csv:2: Column a ¦ types
      a,b~2024-01-05 17:30:00+02,1       ¦ types = {a: 'TIMESTAMP'} ¦ in.csv:2: Column a ¦ types
      a,b~1,2                            ¦ types = {c: 'INT'} ¦ names c ¦ types
      day,b~04/04/2024,1~04/01/2024,2    ¦  ¦ in.csv:3: Column day has the value «04/01/2024» ¦ dateformat = '%d/%m/%Y'
      day,b~05/01/24,1~13/02/24,2        ¦  ¦ in.csv:2: Column day ¦ dateformat
      day,b~25/03/2024,1                 ¦ dateformat = '%m/%d/%Y' ¦ in.csv:2: Column day ¦ dateformat
      a;b~1.200;x~15.000;y               ¦  ¦ in.csv:2: Column a has the value «1.200» ¦ decimal_separator
      a;b~1.200;19,90                    ¦  ¦ in.csv:2: Column a ¦ decimal_separator
      ``                                 ¦  ¦ in.csv: The file is empty ¦ header = false
      """)
  void aFileThatLeavesDoubtFailsAndKeepsTheTable(
      String text, String options, String place, String option) throws IOException {
    lake.overwrite("t", "SELECT 1 AS kept");
    String query = reader(text, options);

    assertThatThrownBy(() -> lake.overwrite("t", query))
        .isInstanceOf(QueryException.class)
        .hasMessageContainingAll(place, option);
    assertThat(table("t")).isEqualTo("kept INTEGER: 1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          FROM 'in.csv' a,~'absent.csv' b                | 2: IO Error: No files found
          FROM~~read_csv('absent/*.csv')                 | 3: IO Error: No files found
          FROM~read_csv([~'in.csv',~'absent.csv'])       | 2: IO Error: No files found
          SELECT~'absent.csv' AS src~FROM 'absent.csv'   | 1: IO Error: No files found
          FROM~read_csv(['in.csv', NULL])                | 1: read_csv needs a path
          """)
  void aBadPathIsPlacedAtItsReaderUnlessThatIsInDoubt(String sql, String error) throws IOException {
    Path folder = lake.folder();
    file("in.csv", "a~1");
    String query = sql.replace('~', '\n').replaceAll("'(in|absent)", "'" + folder + "/$1");

    assertThatThrownBy(() -> lake.run(lake.task("t", Mode.OVERWRITE, query)).orThrow())
        .hasMessageContaining("t.sql:" + error);
  }

  @Test
  void aLateRowDecidesTheTypes() throws IOException {
    String query = "FROM " + file("in.csv", LATE + "19.99,2024-01-05 17:30,00501\n");
    lake.con().sql("CREATE TABLE typed (amount DECIMAL(9,2), \"at\" TIMESTAMP, zip VARCHAR)");

    lake.overwrite("fresh", query);
    lake.append("typed", query);

    for (String table : List.of("fresh", "typed")) {
      assertThat(lake.rows("FROM " + table + " WHERE amount > 10"))
          .containsExactly("19.99|2024-01-05 17:30:00+00|00501");
    }
  }

  @Test
  void aLargeFileIsLookedAtInPartsWithItsLinesCounted() throws IOException {
    String rows = ("1,\"" + "x".repeat(200) + "\"\n").repeat(170_000);
    String query =
        "FROM read_csv(" + file("big.csv", "n,text\n" + rows + "1.5,y\n") + ", types = {n: 'INT'})";
    assertThatThrownBy(() -> lake.rows(query)).hasMessageContaining("big.csv:170002: Column n");

    // Every cut now falls inside quotes.
    String lines = ("1,\"" + "2,x\n".repeat(50_000) + "\"\n").repeat(170);
    assertThat(
            lake.rows(
                "SELECT sum(n), count(*) FROM " + file("big.csv", "n,text\n" + lines + "1.5,y\n")))
        .containsExactly("171.5|171");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "INSERT INTO t FROM %s",
        "INSERT INTO t SELECT DISTINCT * FROM %s",
        "CREATE TEMP TABLE kept AS FROM %s; INSERT INTO t FROM kept",
        "CREATE VIEW v AS FROM %s; INSERT INTO t FROM v",
        "CREATE MACRO m(path) AS TABLE FROM read_csv(path); INSERT INTO t FROM m(%s)",
        "SET VARIABLE f = [%s]; INSERT INTO t BY NAME FROM read_csv(getvariable('f'))"
      })
  void valuesReachTheirColumnsAsTyped(String script) throws IOException {
    String create =
        "CREATE OR REPLACE TABLE t (a VARCHAR, b VARCHAR, c VARCHAR, d VARCHAR, e DECIMAL(25,3), f DECIMAL(38,18), g BOOLEAN);";
    String sql =
        create
            + script.formatted(
                file("in.csv", "a,b,c,d,e,f,g~12E3,1.10,12-10-11,T,12345678901234.567,1.1,no"));
    String expected = "12E3|1.10|12-10-11|T|12345678901234.567|1.100000000000000000|false";

    lake.run(Task.script(Files.writeString(lake.folder().resolve("s.sql"), sql))).orThrow();
    assertThat(lake.rows("FROM t")).containsExactly(expected);

    Tealrun other = lake.connect(builder -> builder);
    other.sql(sql);
    assertThat(lake.rows("FROM t")).containsExactly(expected);
  }

  @Test
  void aRenamedNumberIsNotStoredAsOtherText() throws IOException {
    lake.con().sql("CREATE TABLE t (code VARCHAR)");
    String file = file("in.csv", "version,b~1.10,x");
    lake.con().sql("CREATE TEMP TABLE kept AS FROM " + file);

    for (String from : List.of(file, "kept")) {
      assertThatThrownBy(() -> lake.append("t", "SELECT version AS code FROM " + from))
          .hasMessageContainingAll("in.csv:2", "types = {'version': 'VARCHAR'}");
    }
    lake.append(
        "t", "SELECT version AS code FROM read_csv(" + file + ", types = {'version': 'VARCHAR'})");
    assertThat(lake.rows("FROM t")).containsExactly("1.10");
  }

  @Test
  void filesAreMatchedByNameAndProveEachOthersDates() throws IOException {
    file("in/0.csv", "id,amount,day~");
    file("in/1.csv", "id,amount,day~1,10,04/01/2024");
    file("in/2.csv", "Day;ID;Note;Amount~03/25/2024;2;late;19,99");

    lake.overwrite(
        "t", "SELECT *, parse_filename(filename) AS file FROM '" + lake.folder() + "/in/*.csv'");

    assertThat(table("t"))
        .isEqualTo(
            "id BIGINT, amount DOUBLE, day DATE, Note VARCHAR, file VARCHAR: 1|10.0|2024-04-01|NULL|1.csv~2|19.99|2024-03-25|late|2.csv");
  }

  @Test
  void aFileWithOnlyAHeaderFixesNoTypes() throws IOException {
    SqlTask task =
        lake.task("t", Mode.APPEND, "SELECT id, id * 2 AS twice FROM " + file("in.csv", "id~1"));
    SqlTask plain = lake.task("u", Mode.APPEND, "FROM " + file("in.csv", "id~"));
    assertThat(lake.run(plain).tasks().get(0).status()).isEqualTo(TaskResult.Status.SKIPPED);

    file("in.csv", "id~1");
    lake.run(task, plain).orThrow();
    file("in.csv", "id~");
    lake.run(task, plain, lake.task("u__again", Mode.OVERWRITE, "FROM " + file("in.csv", "id~")))
        .orThrow();

    assertThat(table("t")).isEqualTo("id BIGINT, twice BIGINT: 1|2");
    assertThat(table("u")).isEqualTo("id BIGINT: ");
  }

  @Test
  void aQueryMayStillConvertAColumnThatIsEmptyToday() throws IOException {
    lake.con().sql("CREATE TABLE t (id INT, day DATE)");

    lake.append(
        "t",
        "SELECT id, strptime(day, '%d %b %Y')::DATE AS day FROM " + file("in.csv", "id,day~1,"));

    assertThat(lake.rows("FROM t")).containsExactly("1|NULL");
  }

  @Test
  void aQueryMayStillConvertDecimalCommasItself() throws IOException {
    String query = "SELECT replace(a, ',', '.')::DOUBLE AS a FROM " + file("in.csv", "a;b~19,90;x");

    lake.append("t", query);
    lake.append("t", query);

    assertThat(lake.rows("FROM t")).containsExactly("19.9", "19.9");
  }

  @Test
  void aCastInTheQueryDoesNotChangeHowTheFileIsParsed() throws IOException {
    String from =
        reader(
            "d,n,code~05/01/24 10:00,5,1.10~06/01/24 10:00,n/a,2",
            "timestampformat = '%d/%m/%y %H:%M'");

    lake.overwrite(
        "t", "SELECT d::DATE AS d, try_cast(n AS INT) AS n, code::VARCHAR AS code " + from);

    assertThat(table("t"))
        .isEqualTo("d DATE, n INTEGER, code VARCHAR: 2024-01-05|5|1.10~2024-01-06|NULL|2");
  }

  @Test
  void filesThatDisagreeAreRefused() throws IOException {
    String query = "FROM read_csv([" + file("a.csv", "id;n~1;1,5") + ", %s])";

    assertThatThrownBy(() -> lake.rows(query.formatted(file("b.csv", "2;3~4;5"))))
        .hasMessageContainingAll("b.csv", "shares no column");
    assertThatThrownBy(() -> lake.rows(query.formatted(file("b.csv", "id|n~2|1.200"))))
        .hasMessageContainingAll("b.csv:2", "decimal_separator");
  }

  @Test
  void onlyFoldersThatThePathSpellsOutArePartitions() throws IOException {
    file("env=prod/in.csv", "env,n~test,1");
    file("env=prod/day=3/a.csv", "n,m~1,2");
    file("env=prod/day=4/a.csv", "n;m~3;4");
    file("env=prod/s.sql", "CREATE TABLE a AS FROM 'in.csv'; CREATE TABLE b AS FROM 'day=*/a.csv'");

    lake.con()
        .run(
            Pipeline.of(List.of(Task.script(Path.of("s.sql"))))
                .baseFolder(lake.folder().resolve("env=prod")))
        .orThrow();

    assertThat(table("a")).isEqualTo("env VARCHAR, n BIGINT: test|1");
    assertThat(table("b")).isEqualTo("n BIGINT, m BIGINT, day BIGINT: 1|2|3~3|4|4");
  }

  @ParameterizedTest
  @ValueSource(strings = {"windows-1252", "UTF-16", "latin-1", "IBM850"})
  void aStatedEncodingIsReadAndNoneIsGuessed(String encoding) throws IOException {
    Path file = lake.folder().resolve("in.csv.gz");
    try (var out = new GZIPOutputStream(Files.newOutputStream(file))) {
      out.write(
          ("id,name\n" + "1,Ann\n".repeat(200) + "2,Søren\n")
              .getBytes(Charset.forName(encoding.replace("n-1", "n1"))));
    }

    assertThatThrownBy(() -> lake.rows("SELECT id FROM '" + file + "'"))
        .hasMessageContainingAll("in.csv.gz:", "encoding");
    assertThat(
            lake.rows("FROM read_csv('" + file + "', encoding = '" + encoding + "') WHERE id = 2"))
        .containsExactly("2|Søren");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      textBlock =
          """
      n/a,2024-01-05   ¦ in.csv:3: Column n has the value «n/a» ¦ nullstr
      2,5 Jan 2024     ¦ in.csv:3: Column day has the value «5 Jan 2024» ¦ dateformat
      19.99,2024-01-05 ¦ in.csv:3: Column n has the value «19.99» ¦ DECIMAL
      2,2024-01-05 17:30 ¦ in.csv:3: Column day ¦ TIMESTAMP
      """)
  void aValueThatItsColumnCannotHoldIsNamedWithTheStepThatMakesRoom(
      String row, String place, String advice) throws IOException {
    lake.overwrite("t", "SELECT 9007199254740993 AS n, DATE '2024-01-01' AS day");
    SqlTask task =
        lake.task("t", Mode.APPEND, "FROM " + file("in.csv", "n,day~1,2024-01-02~" + row));

    String message = lake.run(task).tasks().get(0).error().orElseThrow().getMessage();
    assertThat(message).contains(place, advice);

    lake.con().sql(message.substring(message.indexOf("CREATE OR REPLACE")));
    lake.run(task).orThrow();
    assertThat(lake.rows("SELECT count(*) FROM t")).containsExactly("3");
    assertThat(String.join("\n", lake.rows("FROM t")))
        .contains("9007199254740993")
        .contains(row.split(","));
  }

  @Test
  void theResultSaysWhatWasSkippedAndAssumed() throws IOException {
    String file = file("in.csv", "Sales~~day;amount~25/03/2024;19,90~;~");

    TaskResult result = lake.run(lake.task("t", Mode.OVERWRITE, "FROM " + file)).tasks().get(0);

    assertThat(result.reason().orElseThrow())
        .contains(
            "the title above line 3 was skipped",
            "1 empty row was skipped",
            "day first",
            "decimal comma");
  }

  @Test
  void aFileThatIsNamedWithoutQuotesIsCheckedToo() throws IOException {
    file("bad.csv", "id,name~1,Ann~2,Lee, Jr");
    file("s.sql", "CREATE TABLE a AS FROM bad.csv");

    RunResult result =
        lake.con()
            .run(Pipeline.of(List.of(Task.script(Path.of("s.sql")))).baseFolder(lake.folder()));

    assertThat(result.tasks().get(0).error().orElseThrow()).hasMessageContaining("bad.csv:3");
  }

  @Test
  void readingAFileNeedsNoWorkaroundForComparisons() throws IOException {
    assertThat(
            lake.con()
                .sql(
                    "SELECT current_setting('debug_verify_vector') "
                        + reader("a,b~1,2", "nullstr = 'x'"))
                .value(String.class))
        .isEqualToIgnoringCase("none");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '`',
      textBlock =
          """
      INT[]                      ¦ [1.0, NULL]       ¦ [1, NULL]          ¦ [2, 1.5]              ¦ 1.5
      DECIMAL(4,1)[2][]          ¦ [[1.50, 2]]       ¦ [[1.5, 2.0]]       ¦ [[1, '1.55']]         ¦ 1.55
      DOUBLE[]                   ¦ [1.10]            ¦ [1.1]              ¦ [9007199254740993]    ¦ 9007199254740993
      STRUCT(n INT, s VARCHAR)   ¦ {s: 1.5, n: 1}    ¦ {'n': 1, 's': 1.5} ¦ {n: 0.4}              ¦ 0.4
      MAP(INT, VARCHAR)          ¦ {1=1.5}           ¦ {1=1.5}            ¦ {1.5=x}               ¦ 1.5
      MAP(VARCHAR, DATE[])       ¦ {k=[2024-1-5]}    ¦ {k=[2024-01-05]}   ¦ {k=[2024-01-05T10:00:00]} ¦ 2024-01-05T10:00:00
      DATE[]                     ¦ []                ¦ []                 ¦ [05-01-24]            ¦ 05-01-24
      """)
  void aStatedNestedTypeRoundsNothing(
      String type, String good, String read, String bad, String value) throws IOException {
    String types = "types = {a: '" + type + "'}";
    String first = file("first.csv", "a;b~" + good + ";1");
    assertThat(lake.rows("SELECT a FROM read_csv(" + first + ", delim = ';', " + types + ")"))
        .containsExactly(read);

    String second = file("second.csv", "b;a~1;" + good + "~2;" + bad);
    assertThatThrownBy(
            () ->
                lake.rows(
                    "FROM read_csv([%s, %s], delim = ';', %s)".formatted(first, second, types)))
        .hasMessageContainingAll("second.csv: Column a", "«" + value + "»", "cannot hold");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "query('FROM ' || $$@$$)",
        "query('FROM READ_CSV(' || $$@)$$)",
        "query_table(@ || '')",
        "query_table([@])",
        "through(@)",
        "query('FROM query_table(' || $$@)$$)"
      })
  void computedSqlMayReadNoFile(String table) throws IOException {
    String file = file("in.csv", "a~12345678901234567890.123");
    lake.con().sql("CREATE MACRO through(name) AS TABLE FROM query_table(name)");
    assertThatThrownBy(() -> lake.overwrite("t", "FROM " + table.replace("@", file)))
        .hasMessageContainingAll("cannot be read exactly", "read_csv(path)");
  }

  @Test
  void computedSqlMayUseAReaderOutsideIt() throws IOException {
    lake.con().sql("CREATE VIEW csv AS FROM " + file("in.csv", "a~12345678901234567890.123"));
    lake.con().sql("CREATE MACRO through(name) AS TABLE FROM query_table(name)");
    for (String table :
        List.of(
            "through(csv)",
            "query_table(['csv'])",
            "query('FROM csv WHERE ' || $$'a.csv' IN ('b.csv', 'a.csv')$$)")) {
      assertThat(lake.rows("FROM " + table)).containsExactly("12345678901234567890.123");
    }
  }

  @Test
  void aFileWithOnlyAHeaderCreatesATableOnlyWithStatedTypes() throws IOException {
    String bare = reader("id,n~", null);
    assertThatThrownBy(() -> lake.overwrite("t", bare))
        .hasMessageContainingAll("column id", "types", "all_varchar");
    assertThatThrownBy(() -> lake.con().sql("CREATE TABLE t AS " + bare))
        .hasMessageContaining("all_varchar");

    lake.overwrite("a", reader("id,n~", "all_varchar = true"));
    lake.overwrite("b", reader("id,n~", "types = [INT, DATE]"));
    lake.overwrite("c", "SELECT id::INT AS id, n::TEXT AS n " + bare);

    assertThat(table("a")).isEqualTo("id VARCHAR, n VARCHAR: ");
    assertThat(table("b")).isEqualTo("id INTEGER, n DATE: ");
    assertThat(table("c")).isEqualTo("id INTEGER, n VARCHAR: ");
  }

  @Test
  void aHeaderAloneFixesNoTypesEvenIfSomeAreGiven() throws IOException {
    Path file = Files.writeString(lake.folder().resolve("header.csv"), "id,amount\n");
    assertThat(
            lake.append("t", "FROM read_csv('" + file + "', types = {amount: 'DOUBLE'})")
                .committed())
        .isFalse();
  }
}
