package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.tealrun.internal.sql.Quote;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/**
 * Reads the Delta project's golden tables and compares them with what Spark read. The property
 * {@code tealrun.corpus} names a folder with {@code cases.tsv}, {@code tables} and {@code
 * expected}.
 */
@EnabledIfSystemProperty(named = "tealrun.corpus", matches = ".+")
class CorpusTest {
  private static final Map<String, String> CAUSES =
      Map.of(
          "data file missing",
          "data file .+ is missing",
          "protocol version",
          "(?i)unsupported delta protocol",
          "no metadata",
          "(?i)no metadata",
          // One such checkpoint lacks its schema too, and Kernel meets that first.
          "no protocol",
          "(?i)no protocol|non-null value for column: schemaString",
          "gap in the log",
          "(?i)not contiguous");

  private final Path corpus = Path.of(System.getProperty("tealrun.corpus", ""));
  @TempDir Path workspace;

  @TestFactory
  Stream<DynamicTest> everyTableIsReadAsSparkReadsIt() throws IOException {
    List<String[]> cases =
        Files.readAllLines(corpus.resolve("cases.tsv")).stream()
            .skip(1)
            .map(line -> line.split("\t", -1))
            .toList();
    assertThat(cases).hasSize(82);
    // No value may depend on the zone, so the test runs far from UTC.
    Tealrun con =
        Tealrun.builder()
            .workspace(workspace)
            .lakehouse("corpus")
            .timeZone(ZoneId.of("America/St_Johns"))
            .build();
    return cases.stream()
        .map(row -> dynamicTest(row[0], () -> check(con, row[0], row[1], row[2])))
        .onClose(con::close);
  }

  private void check(Tealrun con, String name, String expect, String detail) throws IOException {
    copy(name);
    String table = Quote.identifier(name);
    if (expect.equals("refuse")) {
      for (String columns : List.of("*", "count(*)")) {
        assertThatThrownBy(() -> con.sql("SELECT " + columns + " FROM " + table).maps())
            .isInstanceOf(TealrunException.class)
            .hasMessageContaining("table dbo." + name)
            .satisfies(e -> assertThat(e.getMessage()).containsPattern(CAUSES.get(detail)));
      }
      return;
    }
    String expected =
        "read_parquet("
            + Quote.string(corpus.resolve("expected/" + name + ".parquet").toString())
            + ")";
    assertThat(columns(con, table)).isEqualTo(columns(con, expected));
    assertThat(rows(con, table))
        .hasSize(Integer.parseInt(detail))
        .containsExactlyElementsOf(rows(con, expected));
    assertThat(con.sql("SELECT count(*) FROM " + table).value(Long.class))
        .isEqualTo(Long.parseLong(detail));
  }

  private static List<String> columns(Tealrun con, String relation) {
    return con.sql("SELECT column_name || ' ' || column_type FROM (DESCRIBE FROM " + relation + ")")
        .list(String.class);
  }

  /** DuckDB's text for a row is exact for every type, and tells NULL from 'NULL'. */
  private static List<String> rows(Tealrun con, String relation) {
    return con.sql("SELECT whole_row::VARCHAR FROM " + relation + " AS whole_row ORDER BY 1")
        .list(String.class);
  }

  private void copy(String name) throws IOException {
    Path source = corpus.resolve("tables").resolve(name);
    Path target = workspace.resolve("corpus.Lakehouse/Tables/dbo").resolve(name);
    try (Stream<Path> tree = Files.walk(source)) {
      for (Path file : tree.filter(Files::isRegularFile).toList()) {
        Path copy = target.resolve(source.relativize(file));
        Files.createDirectories(copy.getParent());
        Files.copy(file, copy);
      }
    }
  }
}
