package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tealrun.onelake.Traffic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A remote wildcard fetches only the folders and columns that its statement needs. Each folder
 * {@code y=1..3/m=09..10} has one row, whose {@code n} is 100y + m.
 */
class RemotePruningTest {
  private static final String FILES =
      "abfss://Analytics@onelake.dfs.fabric.microsoft.com/Sales.Lakehouse/Files/";
  private static final List<String> FORMATS = List.of("csv", "json", "parquet");
  private static final String ALL = "109 110 209 210 309 310";

  @TempDir static Path scratch;
  private static TestOneLake lake;
  private static long wideBytes;
  private Tealrun con;

  @BeforeAll
  static void start() throws IOException {
    lake = new TestOneLake();
    try (Tealrun local = Tealrun.builder().workspace(scratch).lakehouse("Local").build()) {
      for (String format : FORMATS) {
        for (String folder : ALL.split(" ", -1)) {
          put(
              local,
              "%s/y=%s/m=%s/part.%1$s".formatted(format, folder.charAt(0), folder.substring(1)),
              "SELECT " + folder + " AS n" + (folder.equals("109") ? ", 'old' AS note" : ""));
        }
      }
      put(local, "named/y=1/part.parquet", "SELECT 1 AS n, 'old' AS note, 'Bo' AS user");
      put(local, "named/y=2/part.parquet", "SELECT 2 AS n");
      put(local, "names.csv", "SELECT 210 AS id, 'Ann' AS name");
      for (int y = 1; y <= 2; y++) {
        wideBytes =
            put(
                local,
                "wide/y=" + y + "/part.parquet",
                "SELECT i::%s AS id, md5(i::VARCHAR) AS a, {b: md5('b' || i)} AS s, sha256('c' || i) AS \"c \"\"d\" FROM range(10000) r(i)"
                    .formatted(y == 1 ? "BIGINT" : "DOUBLE"));
      }
    }
    try (Tealrun remote = lake.builder().cacheFolder(scratch.resolve("cache")).build()) {
      remote.sql("CREATE TABLE wanted AS SELECT 210 AS id");
    }
  }

  private static long put(Tealrun local, String name, String query) throws IOException {
    Path file = scratch.resolve(Path.of(name).getFileName());
    local.sql("COPY (" + query + ") TO '" + file + "'");
    lake.lakehouse.put("Files/" + name, Files.readAllBytes(file));
    return Files.size(file);
  }

  @AfterAll
  static void stop() throws IOException {
    lake.close();
  }

  @BeforeEach
  void connect(@TempDir Path cache) {
    con = lake.builder().cacheFolder(cache).build();
    lake.server.takeTraffic();
  }

  @AfterEach
  void disconnect() {
    con.close();
  }

  private static Traffic downloads() {
    return lake.server
        .takeTraffic()
        .where(request -> request.isRead() && request.path().contains("/y="));
  }

  private static String foldersOf(Traffic traffic) {
    return String.join(
        " ",
        traffic.paths().stream()
            .map(path -> path.replaceFirst(".*y=(\\d)/m=(\\d+).*", "$1$2"))
            .sorted()
            .toList());
  }

  private String value(String query) {
    return String.valueOf(con.sql(query).maps().get(0).values().iterator().next());
  }

  private static String files(String format) {
    return "read_%s('%s%1$s/*/*/*')".formatted(format, FILES);
  }

  static Stream<Arguments> queries() {
    String inEveryFormat =
        """
        SELECT sum(n) FROM @ WHERE y = 2                                  | 419  | 209 210
        SELECT max(typeof(m)) FROM @ WHERE y = 1 AND m = '10'             | VARCHAR | 110
        SELECT max(note) IS NULL FROM @ WHERE y = 2                       | true | all
        """;
    String inOne =
        """
        SELECT count(*) FROM @ WHERE y > 1 AND y < 3 AND m = '09'         | 1    | 209 309
        SELECT sum(n) FROM @ WHERE y = 1 AND m = '09' OR y = 3 AND m = '10' | 419 | 109 310
        SELECT sum(n) FROM @ WHERE y = 2 OR n = 310                       | 729  | all
        SELECT count(*) FROM @ WHERE y = 7                                | 0    | 310
        SELECT sum(a.n + b.n) FROM @ a JOIN @ b USING (m) WHERE a.y = 2 AND b.y = 3 | 1038 | 209 210 309 310
        SELECT (SELECT count(*) FROM @) + sum(n) FROM @ WHERE y = 2       | 425  | all
        SELECT (SELECT max(k) FROM @ t(k)) + sum(n) FROM @ WHERE y = 2    | 729  | all
        WITH c AS (FROM @) SELECT (SELECT min(n) FROM c) + sum(n) FROM c WHERE y = 2 | 528 | all
        SELECT sum(n) FROM @ JOIN wanted ON id = n WHERE y = 2            | 210  | 209 210
        SELECT sum(n) + (SELECT max(n) FROM @, wanted) FROM @ WHERE y = 2 | 729  | all
        SELECT name FROM @ JOIN '~names.csv' ON id = n WHERE y = 2        | Ann  | 209 210
        SELECT sum(n) FROM @ WHERE filename LIKE '%y=1%'                  | 219  | all
        SELECT count(*) FROM (DESCRIBE FROM @)                            | 4    | all
        """;
    return Stream.concat(
        FORMATS.stream().flatMap(format -> cases(format, inEveryFormat)),
        Stream.of("csv", "parquet").flatMap(format -> cases(format, inOne)));
  }

  private static Stream<Arguments> cases(String format, String table) {
    return table
        .lines()
        .map(line -> line.split(" *\\| *", -1))
        .map(row -> Arguments.of(format, row[0], row[1], row[2].replace("all", ALL)));
  }

  @ParameterizedTest
  @MethodSource("queries")
  void onlyTheFoldersThatFiltersLeaveAreFetched(
      String format, String query, String result, String folders) {
    assertThat(value(query.replace("@", files(format)).replace("~", FILES))).isEqualTo(result);
    Traffic downloads = downloads();
    assertThat(foldersOf(downloads)).isEqualTo(folders);
    assertThat(downloads.requests()).isEqualTo(folders.split(" ", -1).length);
  }

  @Test
  void aFilterOnAViewPrunesAnewEachTime() {
    con.sql("CREATE VIEW v AS SELECT n, y AS year FROM " + files("csv"));
    downloads();
    assertThat(value("SELECT sum(n) FROM v WHERE year = 2")).isEqualTo("419");
    assertThat(foldersOf(downloads())).isEqualTo("209 210");
    assertThat(value("SELECT sum(n) FROM v")).isEqualTo("1257");
    con.sql("CREATE VIEW notes AS SELECT note FROM " + files("parquet"));
    assertThat(value("SELECT max(note) FROM notes")).isEqualTo("old");
  }

  @Test
  void aStarGivesTheColumnsOfTheFilesThatAreLeft() {
    con.sql("CREATE TABLE second AS FROM " + files("parquet") + " WHERE y = 2");
    assertThat(foldersOf(downloads())).isEqualTo("209 210");
    assertThat(value("SELECT list(second ORDER BY n)::VARCHAR FROM second"))
        .isEqualTo("[{'n': 209, 'm': 09, 'y': 2}, {'n': 210, 'm': 10, 'y': 2}]");
  }

  @Test
  void aStatementWithNoPlanReadsEverything() {
    assertThat(value("PIVOT (SELECT y, n FROM " + files("csv") + ") ON y USING sum(n)"))
        .isEqualTo("219");
  }

  @Test
  void onlyTheNeededColumnsOfParquetFilesAreFetched() {
    String wide = "'" + FILES + "wide/*/*.parquet'";
    assertThat(value("SELECT count(*) FROM " + wide)).isEqualTo("20000");
    assertThat(downloads().bytesSent()).isLessThan(wideBytes / 20);
    assertThat(value("SELECT sum(id) FROM " + wide)).isEqualTo("9.999E7");
    assertThat(downloads().bytesSent()).isLessThan(wideBytes / 5);
    assertThat(value("SELECT id FROM " + wide + " WHERE y = 1 AND s.b = md5('b7')")).isEqualTo("7");
    assertThat(downloads().bytesSent()).isBetween(1L, wideBytes / 3);
    assertThat(value("SELECT count(DISTINCT \"c \"\"d\") FROM " + wide)).isEqualTo("10000");
    assertThat(value("SELECT count(DISTINCT t) FROM " + wide + " t")).isEqualTo("20000");
  }

  @Test
  void aFileThatIsNotParquetIsNamedByItsUrl() {
    lake.lakehouse.put("Files/bad.parquet", new byte[100_000]);
    assertThatThrownBy(() -> value("FROM '" + FILES + "bad.parquet'"))
        .hasMessageContainingAll(FILES + "bad.parquet", "does not end as a Parquet file does");
  }

  /** Only the first folder has {@code note} and {@code user}, which are NULL in the other. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '`',
      textBlock =
          """
      ¦ SELECT note FROM (SELECT *, 'new' AS note FROM @ WHERE y = 2)
      ¦ SELECT max(seen) FROM (SELECT 'new' note, lower(note) seen FROM @ WHERE y = 2)
      ¦ SELECT max(user) FROM @ WHERE y = 2
      ¦ SELECT note FROM @ note WHERE y = 2
      ¦ SELECT (SELECT max(note) FROM @ WHERE y = 2) FROM (SELECT 'new' AS note), range(1)
      ¦ SELECT seen FROM (SELECT 'new' AS note), (SELECT note AS seen FROM @ WHERE y = 2)
      ¦ SELECT note FROM (FROM @, notes WHERE y = 2)
      ¦ SELECT max(n) FROM @ NATURAL JOIN notes WHERE y = 2
      ¦ SELECT max(b) FROM (FROM @ WHERE y = 2) t(a, b)
      ¦ FROM query('SELECT max(user) FROM named WHERE y = 2')
      VIEW v AS SELECT 'new' AS note, lower(note) AS seen, y FROM @ ¦ SELECT seen FROM v WHERE y = 2
      VIEW v AS FROM @ NATURAL JOIN notes                           ¦ SELECT max(n) FROM v WHERE y = 2
      MACRO m() AS TABLE SELECT note AS seen FROM @ WHERE y = 2     ¦ SELECT seen FROM notes, m()
      MACRO m() AS (SELECT max(note) FROM @ WHERE y = 2)            ¦ SELECT m() FROM notes
      MACRO m(c) AS TABLE SELECT 'new' AS note, c AS seen FROM @ WHERE y = 2 ¦ SELECT seen FROM m(note)
      """)
  void aNameMeansWhatItWouldWithEveryFolder(@Nullable String definition, String query) {
    String reader = "read_parquet('" + FILES + "named/*/*')";
    con.sql("CREATE TEMP TABLE notes AS SELECT 'new' AS note");
    con.sql("CREATE VIEW named AS FROM " + reader);
    if (definition != null) {
      con.sql("CREATE " + definition.replace("@", reader));
    }
    assertThat(value(query.replace("@", reader))).isEqualTo("null");
  }

  @Test
  void copyTakesColumnsFromFolders() {
    con.sql("CREATE TEMP TABLE copied (y INT, n INT, m TEXT)");
    con.sql("COPY copied FROM '" + FILES + "parquet/y=2/*/*.parquet'");
    assertThat(value("SELECT max(concat_ws(' ', y, n, m)) FROM copied")).isEqualTo("2 210 10");
  }
}
