package io.tealrun;

import static io.tealrun.Workbook.inline;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tealrun.Workbook.Raw;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import mockwebserver3.Dispatcher;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import mockwebserver3.RecordedRequest;
import okio.Buffer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Which sheet and which cells of a workbook make the table, and where workbooks can be read. */
class WorkbookTablesTest {
  @RegisterExtension final TestLake lake = new TestLake();

  private String save(Workbook book) throws IOException {
    return book.save(lake.folder().resolve("book.xlsx"));
  }

  private static Workbook people() {
    return new Workbook().row("id", "name").row(1, "Ann").row(2, "Bo");
  }

  @Test
  void titlesAndEmptyRowsAndColumnsAreLeftOut() throws IOException {
    String path =
        save(
            new Workbook()
                .row("Sales report")
                .merge("A1:D1")
                .row()
                .row(null, null, "id", "name", "")
                .row(null, null, 1, "Ann")
                .row("", null, " ")
                .row(null, null, 2, "Bo", null, new Raw("n", "")));
    assertThat(lake.columns("FROM " + path)).containsExactly("id BIGINT", "name VARCHAR");
    assertThat(lake.rows("FROM " + path)).containsExactly("1|Ann", "2|Bo");
  }

  @Test
  void aRepeatedHeaderIsNoRow() throws IOException {
    String path = save(new Workbook().row("id", "n").row(1, 2).row("id", "n").row(3, 4));
    assertThatThrownBy(() -> lake.rows("FROM " + path))
        .hasMessageContaining("row 3: The row repeats the header");
    assertThat(lake.rows("SELECT sum(n) FROM read_xlsx(" + path + ", ignore_errors = true)"))
        .containsExactly("6");
  }

  @Test
  void aRangeAndHeaderSayWhereTheTableIs() throws IOException {
    String path = save(people().row("Total", new Raw("e", "<v>#REF!</v>")));
    assertThat(lake.rows("FROM read_xlsx(" + path + ", range = 'A1:B3')"))
        .containsExactly("1|Ann", "2|Bo");
    assertThat(lake.rows("FROM read_xlsx(" + path + ", range = 'a:a')"))
        .containsExactly("1", "2", "Total");
    assertThat(
            lake.rows(
                "SELECT column0 FROM read_xlsx(" + path + ", range = '$B$1:$Z$2', header = false)"))
        .containsExactly("name", "Ann");
    assertThatThrownBy(() -> lake.rows("FROM read_xlsx(" + path + ", range = 'F9:G12')"))
        .hasMessageContaining("no cell with a value in the range");
    assertThatThrownBy(() -> lake.rows("FROM read_xlsx(" + path + ", range = 'B3:A1')"))
        .hasMessageContaining("range must be like");
  }

  @Test
  void aRowThatCouldBeATitleIsAnError() throws IOException {
    String path = save(new Workbook().row("People").row("first", "last").row("Ann", "Lee"));
    assertThatThrownBy(() -> lake.rows("FROM " + path))
        .hasMessageContainingAll("sheet Data, row 1", "range = 'A2'");
    assertThat(lake.rows("FROM read_xlsx(" + path + ", range = 'A2')")).containsExactly("Ann|Lee");
  }

  @Test
  void mergedCellsHoldTheirValueOnceAndMakeNoSecondHeader() throws IOException {
    String values =
        save(new Workbook().row("region", "n").row("North", 1).row(null, 2).merge("A2:A3"));
    assertThat(lake.rows("FROM " + values)).containsExactly("North|1", "NULL|2");
    String header =
        save(
            new Workbook()
                .row("id", "Q1", null)
                .merge("B1:C1")
                .row(null, "plan", "actual")
                .row(1, 2, 3));
    assertThatThrownBy(() -> lake.rows("FROM " + header))
        .hasMessageContainingAll("cell B1", "range = 'A2'");
    String tall =
        save(new Workbook().row("id").merge("A1:A2").row(null, "plan", "actual").row(1, 2, 3));
    assertThatThrownBy(() -> lake.rows("FROM " + tall))
        .hasMessageContainingAll("cell A1", "range = 'A2'");
  }

  @Test
  void theFirstVisibleSheetIsReadWithItsHiddenRows() throws IOException {
    String path =
        save(
            new Workbook("Lookup")
                .hidden()
                .row("k")
                .row(0)
                .sheet("Orders")
                .row("n")
                .row(1)
                .row(2)
                .sheet("Returns")
                .row("n")
                .row(3)
                .edit(
                    "xl/worksheets/2.xml",
                    xml -> xml.replace("<row r='3'", "<row r='3' hidden='1'")));
    RunResult run = lake.run(lake.task("t", Mode.OVERWRITE, "FROM " + path));
    assertThat(lake.rows("FROM t")).containsExactly("1", "2");
    assertThat(run.tasks().get(0).reason().orElseThrow())
        .contains("of its 3 sheets, Orders was read", "hidden rows");
    assertThat(lake.rows("FROM read_xlsx(" + path + ", sheet = 'lookup')")).containsExactly("0");
    assertThatThrownBy(() -> lake.rows("FROM read_xlsx(" + path + ", sheet = 'Sales')"))
        .hasMessageContainingAll("no sheet called 'Sales'", "'Orders', 'Returns'");
  }

  @Test
  void cellsNeedNoAddresses() throws IOException {
    String path =
        save(people().edit("xl/worksheets/1.xml", xml -> xml.replaceAll(" r='\\w+'", "")));
    assertThat(lake.rows("FROM " + path)).containsExactly("1|Ann", "2|Bo");
  }

  @Test
  void aWildcardMatchesColumnsByName() throws IOException {
    people().save(lake.folder().resolve("in/day=1/a.xlsx"));
    new Workbook()
        .row("city", "ID")
        .row("Oslo", 2.5)
        .save(lake.folder().resolve("in/day=2/b.xlsx"));
    Files.writeString(lake.folder().resolve("in/day=2/~$b.xlsx"), "lock");
    assertThat(
            lake.rows(
                "SELECT id, name, city, day, parse_filename(filename) FROM '"
                    + lake.folder()
                    + "/in/day=*/*.xlsx'"))
        .containsExactly("1.0|Ann|NULL|1|a.xlsx", "2.0|Bo|NULL|1|a.xlsx", "2.5|NULL|Oslo|2|b.xlsx");
  }

  @Test
  void itWorksInTasksPlansAndViewsAndWhenReadOnly() throws IOException {
    String path = save(people());
    Task task =
        lake.task("people", Mode.OVERWRITE, "SELECT read_xlsx.* FROM read_xlsx(" + path + ")");
    assertThat(lake.con().plan(Pipeline.of(List.of(task))).toString()).contains("people");
    assertThat(lake.tableFolder("people")).doesNotExist();
    lake.run(task);
    assertThat(lake.rows("FROM people")).containsExactly("1|Ann", "2|Bo");
    lake.con().sql("CREATE VIEW v AS FROM " + path);
    save(people().row(3, "Cy"));
    assertThat(lake.rows("SELECT count(*) FROM v")).containsExactly("3");
    assertThat(
            lake.connect(TealrunBuilder::readOnly)
                .sql("SELECT name FROM read_xlsx(" + path + ", sheet = 'Data')")
                .list(String.class))
        .containsExactly("Ann", "Bo", "Cy");
  }

  @Test
  void workbooksAndZipFilesAreFetchedFromTheWeb() throws IOException {
    byte[] book = people().bytes();
    byte[] zip = Workbook.zip(Map.of("a.csv", "n\n1\n".getBytes(UTF_8)));
    try (var web = new MockWebServer()) {
      web.setDispatcher(
          new Dispatcher() {
            @Override
            public MockResponse dispatch(RecordedRequest request) {
              byte[] body = request.getTarget().contains("xlsx") ? book : zip;
              var response = new MockResponse.Builder();
              return request.getMethod().equals("HEAD")
                  ? response.setHeader("Content-Length", body.length).build()
                  : response.body(new Buffer().write(body)).build();
            }
          });
      web.start(InetAddress.getLoopbackAddress(), 0);
      String site = "http://127.0.0.1:" + web.getPort();
      Tealrun con = lake.connect(builder -> builder.cacheFolder(lake.folder().resolve("cache")));
      assertThat(con.sql("SELECT name || filename FROM '" + site + "/b.xlsx'").list(String.class))
          .containsExactly("Ann" + site + "/b.xlsx", "Bo" + site + "/b.xlsx");
      assertThat(con.sql("SELECT n FROM '" + site + "/a.zip?v=1'").list(Long.class))
          .containsExactly(1L);
    }
  }

  @Test
  void aWrongOptionIsAnError() throws IOException {
    String path = save(people());
    assertThatThrownBy(() -> lake.rows("FROM read_xlsx(" + path + ", shet = 'Data')"))
        .hasMessageContainingAll("no option shet", "sheet, range");
    assertThatThrownBy(() -> lake.rows("FROM read_xlsx(" + path + ", 'Data')"))
        .hasMessageContaining("needs a name");
  }

  @Test
  void whatIsNoWorkbookIsToldApart() throws IOException {
    Path old =
        Files.write(
            lake.folder().resolve("old.xls"), HexFormat.of().parseHex("d0cf11e0a1b11ae100"));
    assertThatThrownBy(() -> lake.rows("FROM '" + old + "'"))
        .hasMessageContainingAll("old .xls", "encrypted");
    Path file = Files.writeString(lake.folder().resolve("bad.xlsx"), "a,b\n");
    assertThatThrownBy(() -> lake.rows("FROM '" + file + "'"))
        .hasMessageContaining("not an .xlsx workbook");
    Files.write(file, Arrays.copyOf(people().bytes(), 900));
    assertThatThrownBy(() -> lake.rows("FROM '" + file + "'"))
        .hasMessageContainingAll("bad.xlsx", "cut short");
    String lost = save(people().row(3, new Raw("s", "<v>2000000000</v>")));
    assertThatThrownBy(() -> lake.rows("FROM " + lost)).hasMessageContaining("cell B4 is missing");
  }

  @Test
  void entitiesAreNeverResolved() throws IOException {
    Path other = Files.writeString(lake.folder().resolve("other.txt"), "elsewhere");
    String declaration = "<!DOCTYPE sst [<!ENTITY e SYSTEM '" + other.toUri() + "'>]>";
    String path =
        save(people().edit("xl/strings.xml", xml -> declaration + xml.replace("Ann", "&e;")));
    assertThatThrownBy(() -> lake.rows("FROM " + path))
        .hasMessageContaining("declares XML entities");
  }

  @Test
  void aCellPastTheLimitIsRefused() throws IOException {
    String path = save(people().row(3, inline("x".repeat(17 << 20))));
    assertThatThrownBy(() -> lake.rows("FROM " + path)).hasMessageContaining("16 MiB, the limit");
  }

  @Test
  void aHeaderWithAGapIsNoTitle() throws IOException {
    String path =
        save(new Workbook().row("", "name", "score").row("a", "Ann", "NA").row("b", "Bo", 3));
    assertThat(lake.rows("SELECT name FROM " + path)).containsExactly("Ann", "Bo");
  }
}
