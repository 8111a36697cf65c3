package io.tealrun;

import static io.tealrun.Workbook.inline;
import static io.tealrun.Workbook.number;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tealrun.Workbook.Raw;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What each kind of cell in a workbook is read as. */
class WorkbookValuesTest {
  @RegisterExtension final TestLake lake = new TestLake();

  private String save(Workbook book) throws IOException {
    return book.save(lake.folder().resolve("book.xlsx"));
  }

  private String column(Workbook book, Object... cells) throws IOException {
    book.row("id", "v");
    for (int i = 0; i < cells.length; i++) {
      book.row(i, cells[i]);
    }
    return save(book);
  }

  /** The column's type, and then its values. */
  private List<String> read(Workbook book, Object... cells) throws IOException {
    String path = column(book, cells);
    List<String> found = new ArrayList<>(lake.rows("SELECT DISTINCT typeof(v) FROM " + path));
    found.addAll(lake.rows("SELECT v FROM " + path));
    return found;
  }

  private List<String> read(Object... cells) throws IOException {
    return read(new Workbook(), cells);
  }

  @Test
  void aTableHasTheTypesAndValuesOfItsCsv() throws IOException {
    String book =
        save(
            new Workbook()
                .row("id", " Order Name ", "amount", "day", "at", "paid", "time", "id", null)
                .row(
                    1,
                    "Lee, \"Jr\"",
                    19.99,
                    number("45296", 14),
                    number("45296.729166666664", 22),
                    true,
                    number("0.5", 20),
                    7,
                    "x")
                .row(
                    2,
                    inline(" two\nlines "),
                    3,
                    number("45383", 14),
                    number("45383", 22),
                    false,
                    null,
                    8));
    Path csv =
        Files.writeString(
            lake.folder().resolve("same.csv"),
            """
            id, Order Name ,amount,day,at,paid,time,id,
            1,"Lee, ""Jr""\",19.99,2024-01-05,2024-01-05 17:30:00,TRUE,12:00:00,7,x
            2," two
            lines ",3,2024-04-01,2024-04-01 00:00:00,FALSE,,8,
            """);
    assertThat(lake.columns("FROM " + book))
        .isEqualTo(lake.columns("FROM '" + csv + "'"))
        .contains("amount DOUBLE", "day DATE", "at TIMESTAMP", "paid BOOLEAN", "time TIME");
    assertThat(lake.rows("FROM " + book)).hasSize(2).isEqualTo(lake.rows("FROM '" + csv + "'"));
  }

  @Test
  void datesCountFromEitherStart() throws IOException {
    assertThat(
            read(number("1", 14), number("59", 15), number("61", "d\\-mmm"), number("2958465", 31)))
        .containsExactly("DATE", "1900-01-01", "1900-02-28", "1900-03-01", "9999-12-31");
    assertThat(
            read(
                new Workbook().from1904(),
                number("0", 14),
                number("60", 14),
                number("43834", "[$-409]mmmm yyyy;@")))
        .containsExactly("DATE", "1904-01-01", "1904-03-01", "2024-01-05");
  }

  @Test
  void aDayThatNeverWasIsAnError() {
    for (String serial : List.of("60", "0", "-3", "2958466", "1E+300")) {
      assertThatThrownBy(() -> read(number("45296", 14), number(serial, 14)))
          .hasMessageContainingAll("book.xlsx, sheet Data, cell B3", "no such day");
    }
  }

  @Test
  void timesAreKeptEvenWhereTheFormatHidesThem() throws IOException {
    assertThat(
            read(
                number("45296.5", 14),
                number("45296.99999999999", 14),
                number("45296.500001423611", 20)))
        .containsExactly(
            "TIMESTAMP", "2024-01-05 12:00:00", "2024-01-06 00:00:00", "2024-01-05 12:00:00.123");
    assertThat(read(number("0", 21), number("0.72916666666666663", "h:mm AM/PM")))
        .containsExactly("TIME", "00:00:00", "17:30:00");
    assertThat(read(number("1.5", 46), number("-0.25", "[h]:mm")))
        .containsExactly("VARCHAR", "36:00:00", "-06:00:00");
  }

  @Test
  void numbersLoseTheirNoiseAndNoDigitThatAFormatHides() throws IOException {
    assertThat(
            read(
                number("0.30000000000000004", 0),
                number("19.989999999999998", 1),
                number("7.0000000000000007E-2", 9),
                number("1.239", 2),
                number("5", "0 \"days\""),
                number("-6", "[Red]#,##0.00\\ [$USD]")))
        .containsExactly("DOUBLE", "0.3", "19.99", "0.07", "1.239", "5.0", "-6.0");
    assertThat(read(9007199254740993L, number("1.2345678901234501E+18", 0), number("1E+3", 11)))
        .containsExactly("BIGINT", "9007199254740993", "1234567890123450000", "1000");
  }

  @Test
  void textAndCodesStayText() throws IOException {
    assertThat(read("12345", inline("1.10"), 7)).containsExactly("VARCHAR", "12345", "1.10", "7");
    assertThat(read(number("12345", "00000"))).containsExactly("VARCHAR", "12345");
    assertThat(
            read(
                number("501", "00000"),
                number("12345678", "000\\-00\\-0000"),
                number("7", "\"INV-\"000")))
        .containsExactly("VARCHAR", "00501", "012-34-5678", "INV-007");
  }

  @Test
  void stringsHaveOnlyTheirText() throws IOException {
    assertThat(
            read(
                "a_x000D_\nb_x005F_x0041_",
                new Raw(
                    "inlineStr", "<is>\n <r><t>東</t></r><r><t>京</t></r><rPh><t>トウ</t></rPh></is>"),
                "#N/A",
                ""))
        .containsExactly("VARCHAR", "a\r\nb_x0041_", "東京", "#N/A", "NULL");
  }

  @Test
  void formulasGiveTheirSavedResults() throws IOException {
    assertThat(read(new Raw("n", "<f>1+1</f><v>2</v>"), new Raw("str", "<f>\"\"</f><v></v>")))
        .containsExactly("BIGINT", "2", "NULL");
    assertThat(read(new Raw("str", "<f>A1</f><v>12</v>"))).containsExactly("VARCHAR", "12");
  }

  @Test
  void aCellWithoutAValueToGiveIsAnError() throws IOException {
    for (Raw cell :
        List.of(
            new Raw("n", "<f>1+1</f>"),
            new Raw("n", "<f>1+1</f><v/>"),
            new Raw("e", "<f>1/0</f><v>#DIV/0!</v>"),
            new Raw("e", "<v>#N/A</v>"))) {
      String path = column(new Workbook(), 1, cell);
      assertThatThrownBy(() -> lake.rows("FROM " + path))
          .hasMessageContainingAll("book.xlsx, sheet Data, cell B3", "ignore_errors");
      assertThat(lake.rows("FROM read_xlsx(" + path + ", ignore_errors = true)"))
          .containsExactly("0|1", "1|NULL");
    }
    Workbook uncalculated =
        new Workbook()
            .edit("xl/workbook.xml", xml -> xml.replace("<calcPr", "<calcPr fullCalcOnLoad='1'"));
    assertThatThrownBy(() -> read(uncalculated, 0, new Raw("n", "<f>1+1</f><v>0</v>")))
        .hasMessageContainingAll("cell B3", "result was not saved");
  }

  @Test
  void statedTypesWinAndNeverRound() throws IOException {
    String path = column(new Workbook(), "12", number("1.1", 2));
    assertThat(lake.rows("FROM read_xlsx(" + path + ", types = {v: 'DECIMAL(5,2)'})"))
        .containsExactly("0|12.00", "1|1.10");
    assertThat(lake.rows("SELECT typeof(id), v FROM read_xlsx(" + path + ", all_varchar = true)"))
        .containsExactly("VARCHAR|12", "VARCHAR|1.10");
    assertThatThrownBy(() -> lake.rows("FROM read_xlsx(" + path + ", types = {v: 'BIGINT'})"))
        .hasMessageContaining("book.xlsx, sheet Data, cell B3: Column v");
  }

  @Test
  void marksAndOrdersInTextAreNotGuessed() throws IOException {
    String marks = column(new Workbook(), 19.9, "1,200");
    assertThatThrownBy(() -> lake.rows("FROM read_xlsx(" + marks + ", types = {v: 'DOUBLE'})"))
        .hasMessageContainingAll("cell B3", "decimal_separator");
    String dates = column(new Workbook(), "04/01/2024");
    assertThatThrownBy(() -> lake.rows("FROM " + dates))
        .hasMessageContainingAll("cell B2", "dateformat");
    assertThat(lake.rows("FROM read_xlsx(" + dates + ", dateformat = '%m/%d/%Y')"))
        .containsExactly("0|2024-04-01");
  }

  @Test
  void aValueThatItsTableCannotHoldIsFoundByItsCell() throws IOException {
    lake.overwrite("t", "SELECT 9 AS id, 9 AS v");
    String path = column(new Workbook(), 1, "n/a", "3");
    assertThatThrownBy(() -> lake.append("t", "FROM " + path))
        .hasMessageContainingAll("book.xlsx, sheet Data, cell B3", "nullstr");
    lake.append("t", "FROM read_xlsx(" + path + ", nullstr = 'n/a')");
    assertThat(lake.rows("FROM t ORDER BY id")).containsExactly("0|1", "1|NULL", "2|3", "9|9");
  }
}
