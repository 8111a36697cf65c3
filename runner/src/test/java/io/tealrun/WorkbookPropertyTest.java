package io.tealrun;

import static io.tealrun.Workbook.inline;
import static io.tealrun.Workbook.number;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tealrun.Workbook.Raw;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Loads random tables from workbooks, into a new table and into an existing one. Each load is
 * exact, or is refused for a doubt that the model has too.
 */
class WorkbookPropertyTest {
  private static final int SEEDS = Integer.getInteger("tealrun.workbook.seeds", 16);
  private static final DateTimeFormatter TIMESTAMP =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss");
  private static final List<String> WORDS =
      List.of("Ann", "Lee, Jr", "say \"hi\"", "Apt #4", "two\nlines", " é<&> ", "a;b|c");

  @RegisterExtension final TestLake lake = new TestLake();

  /** A cell, and how the table is to print it. */
  private record Value(Object cell, String printed) {}

  /** Each has the type of an existing table's column, and one odd value. */
  private enum Kind {
    AMOUNT("DECIMAL(18,3)"),
    CODE("VARCHAR"),
    DAY("TIMESTAMP"),
    TYPED_DAY("DATE"),
    FLAG("BOOLEAN"),
    NOTE("VARCHAR");

    final String type;

    Kind(String type) {
      this.type = type;
    }
  }

  /** One random table, with the workbook that holds it. */
  private static final class Case {
    final Random random;
    final Workbook book = new Workbook();
    final List<Kind> kinds = new ArrayList<>(List.of(Kind.values()));
    final List<String> rows = new ArrayList<>();
    final int margin;
    final int style;
    final boolean from1904;
    boolean orderMatters;
    boolean orderProven;
    String badCell = "";

    Case(long seed) {
      random = new Random(new Random(seed).nextLong());
      margin = random.nextInt(3);
      style = random.nextInt(12);
      from1904 = random.nextBoolean();
      if (from1904) {
        book.from1904();
      }
      Collections.shuffle(kinds, random);
      kinds.subList(2 + random.nextInt(5), kinds.size()).clear();
      int line = writeTop();
      int count = 1 + random.nextInt(random.nextBoolean() ? 4 : 300);
      int odd = random.nextInt(count);
      for (int id = 0; id < count; id++) {
        if (id > 0 && random.nextInt(30) == 0) {
          book.row();
          line++;
        }
        writeRow(id, id == odd, ++line);
      }
    }

    /** Gives the header's row. */
    private int writeTop() {
      int titles = random.nextInt(3);
      for (int title = 0; title < titles; title++) {
        book.row(title == 0 ? "Sales report" : "Exported by Ann");
      }
      int blanks = random.nextInt(3);
      for (int blank = 0; blank < blanks; blank++) {
        book.row();
      }
      List<Object> header = startRow(random.nextBoolean() ? "ID" : "Id");
      kinds.forEach(
          kind ->
              header.add(
                  random.nextBoolean() ? kind.name() : kind.name().toLowerCase(Locale.ROOT)));
      book.row(header.toArray());
      return titles + blanks + 1;
    }

    private List<Object> startRow(Object first) {
      List<Object> cells = new ArrayList<>(Collections.nCopies(margin, null));
      cells.add(first);
      return cells;
    }

    private void writeRow(int id, boolean odd, int line) {
      List<Object> cells = startRow(id);
      var printed = new StringBuilder().append(id);
      for (Kind kind : kinds) {
        Value value = !odd && random.nextInt(10) == 0 ? new Value(null, "NULL") : value(kind, odd);
        cells.add(value.cell());
        printed.append('|').append(value.printed());
      }
      if (odd && random.nextInt(10) == 0) {
        cells.set(
            margin + 1,
            random.nextBoolean() ? new Raw("e", "<v>#N/A</v>") : new Raw("n", "<f>1+1</f>"));
        badCell = "cell " + (char) ('B' + margin) + line + ":";
      }
      book.row(cells.toArray());
      rows.add(printed.toString());
    }

    private Value value(Kind kind, boolean odd) {
      return switch (kind) {
        case AMOUNT -> amount(odd);
        case CODE -> code(odd);
        case DAY -> day(odd);
        case TYPED_DAY -> typedDay();
        case FLAG -> {
          boolean flag = random.nextBoolean();
          String word = String.valueOf(flag);
          yield new Value(style < 8 ? (Object) flag : word.toUpperCase(Locale.ROOT), word);
        }
        case NOTE -> {
          String word = WORDS.get(random.nextInt(WORDS.size()));
          yield odd ? new Value(42, "42") : new Value(style % 2 == 0 ? word : inline(word), word);
        }
      };
    }

    private Value amount(boolean odd) {
      BigDecimal amount = BigDecimal.valueOf(random.nextInt(200_000) - 50_000, odd ? 3 : 0);
      // Excel stores 17 digits of the nearest double.
      String stored =
          String.format(
              Locale.ROOT,
              style % 2 == 0 ? "%.17g" : "%.16E",
              new BigDecimal(amount.doubleValue()));
      Object format = List.<Object>of(0, 3, 4, "#,##0.00\\ \"kr\"").get(style % 4);
      return new Value(number(stored, format), amount.setScale(3).toPlainString());
    }

    private Value code(boolean odd) {
      int code = odd ? random.nextInt(1000) : 10_000 + random.nextInt(90_000);
      String text = String.format(Locale.ROOT, "%05d", code);
      if (style % 3 == 0) {
        return new Value(number(String.valueOf(code), "00000"), text);
      }
      text = odd ? List.of(text, "1.10", "12E3", "12345").get(random.nextInt(4)) : text;
      return new Value(text, text);
    }

    private Value day(boolean odd) {
      LocalDateTime time =
          LocalDate.of(1990, 1, 1)
              .plusDays(random.nextInt(20_000))
              .atStartOfDay()
              .plusSeconds(odd ? random.nextInt(86_400) : 0);
      LocalDate start = from1904 ? LocalDate.of(1904, 1, 1) : LocalDate.of(1899, 12, 30);
      double serial = ChronoUnit.SECONDS.between(start.atStartOfDay(), time) / 86_400.0;
      Object format =
          List.<Object>of(14, 22, "dd\\.mm\\.yyyy", "[$-F800]dddd\\,\\ mmmm\\ dd", "YYYY-MM-DD", 17)
              .get(style % 6);
      return new Value(number(String.valueOf(serial), format), TIMESTAMP.format(time));
    }

    private Value typedDay() {
      LocalDate day = LocalDate.of(2024, 1, 1).plusDays(random.nextInt(366));
      String pattern = List.of("uuuu-MM-dd", "dd/MM/uuuu", "M/d/uuuu", "dd.MM.uuuu").get(style % 4);
      orderMatters |= style % 4 > 0 && day.getDayOfMonth() != day.getMonthValue();
      orderProven |= day.getDayOfMonth() > 12;
      return new Value(DateTimeFormatter.ofPattern(pattern).format(day), day.toString());
    }

    /** What the error has to say; empty if the load has to succeed. */
    String refusal() {
      return !badCell.isEmpty() ? badCell : orderMatters && !orderProven ? "dateformat" : "";
    }

    /** The columns, from a cast of this to each one's type in an existing table. */
    String columns(String source) {
      var list = new StringBuilder();
      for (Kind kind : kinds) {
        list.append(", ").append(source.formatted(kind)).append("::" + kind.type + " AS " + kind);
      }
      return list.toString().toLowerCase(Locale.ROOT);
    }
  }

  @Test
  void eachLoadIsExactOrRefusedForADoubt() throws IOException {
    Map<String, Integer> counts = new TreeMap<>();
    for (int seed = 0; seed < SEEDS; seed++) {
      var table = new Case(seed);
      String query = "FROM " + table.book.save(lake.folder().resolve(seed + ".xlsx"));
      lake.overwrite("old" + seed, "SELECT 0::BIGINT AS id" + table.columns("NULL") + " LIMIT 0");
      for (String name : List.of("new" + seed, "old" + seed)) {
        if (table.refusal().isEmpty()) {
          lake.append(name, query);
          assertThat(
                  lake.rows("SELECT id" + table.columns("%s") + " FROM " + name + " ORDER BY id"))
              .as(name)
              .isEqualTo(table.rows);
        } else {
          assertThatThrownBy(() -> lake.append(name, query), name)
              .hasMessageContaining(table.refusal());
        }
        counts.merge(
            table.refusal().isEmpty()
                ? "exact"
                : table.badCell.isEmpty() ? "date order" : "bad cell",
            1,
            Integer::sum);
      }
    }
    System.out.println("Loads of workbooks: " + counts);
    assertThat(counts.get("exact")).isGreaterThan(SEEDS);
  }
}
