package io.tealrun;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Random tables, saved in random dialects, are loaded exactly or refused for a true ambiguity. */
class CsvPropertyTest {
  private static final int TABLES = Integer.getInteger("tealrun.csv.tables", 120);
  private static final List<String> WORDS =
      List.of(
          "Ann",
          "Lee, Jr",
          "a;b",
          "x|y",
          "say \"hi\"",
          "two\nlines",
          "Apt #4",
          "Søren",
          "it's",
          "tab\there",
          "\\n");

  @RegisterExtension final TestLake lake = new TestLake();

  private enum Kind {
    COUNT("BIGINT"),
    AMOUNT("DECIMAL(25,3)"),
    DAY("DATE"),
    MOMENT("TIMESTAMP"),
    CODE("VARCHAR"),
    WORD("VARCHAR");

    final String type;

    Kind(String type) {
      this.type = type;
    }
  }

  private record Dialect(
      String delimiter,
      boolean decimalComma,
      boolean grouped,
      String datePattern,
      boolean quoteAll,
      List<String> lineEnds) {
    static Dialect random(Random random) {
      String delimiter = pick(random, List.of(",", ";", "\t", "|"));
      return new Dialect(
          delimiter,
          !delimiter.equals(",") && random.nextBoolean(),
          random.nextInt(4) == 0,
          pick(
              random,
              List.of(
                  "uuuu-MM-dd",
                  "uuuu-MM-dd",
                  "dd/MM/uuuu",
                  "M/d/uuuu",
                  "dd.MM.uuuu",
                  "uuuu/MM/dd")),
          random.nextInt(4) == 0,
          pick(
              random,
              List.of(List.of("\n"), List.of("\r\n"), List.of("\r"), List.of("\n", "\r\n"))));
    }

    String spell(Object value) {
      if (value instanceof BigDecimal amount) {
        String text =
            String.format(
                Locale.ROOT,
                "%" + (grouped && amount.scale() > 0 ? "," : "") + "." + amount.scale() + "f",
                amount);
        return decimalComma ? text.replace(',', '_').replace('.', ',').replace('_', '.') : text;
      } else if (value instanceof LocalDateTime time) {
        return spell(time.toLocalDate())
            + (time.toLocalTime().equals(LocalTime.MIDNIGHT) ? "" : " " + time.toLocalTime());
      }
      return value instanceof LocalDate day
          ? DateTimeFormatter.ofPattern(datePattern, Locale.ROOT).format(day)
          : Objects.toString(value, "");
    }

    String line(List<String> cells, Random random) {
      return cells.stream()
              .map(
                  cell ->
                      quoteAll
                              || cell.contains(delimiter)
                              || cell.contains("\"")
                              || cell.contains("\n")
                          ? '"' + cell.replace("\"", "\"\"") + '"'
                          : cell)
              .collect(joining(delimiter))
          + pick(random, lineEnds);
    }
  }

  @Test
  void everyLoadIsExactOrRefusedForATrueAmbiguity() throws IOException {
    int refused = 0;
    for (int seed = 0; seed < TABLES; seed++) {
      refused += loads(seed) ? 0 : 1;
    }
    System.out.println(
        "CSV: " + (TABLES - refused) + " loads were exact, and " + refused + " refused");
    assertThat(refused).isLessThan(TABLES / 4);
  }

  private boolean loads(int seed) throws IOException {
    var random = new Random(seed);
    List<Kind> kinds = new ArrayList<>(List.of(Kind.COUNT));
    random
        .ints(1 + random.nextInt(4), 0, Kind.values().length)
        .forEach(kind -> kinds.add(Kind.values()[kind]));
    List<List<Object>> rows = rows(kinds, random);
    Dialect dialect = Dialect.random(random);
    Path folder = Files.createDirectory(lake.folder().resolve("in" + seed));
    int cut = random.nextBoolean() ? rows.size() : 1 + random.nextInt(rows.size());
    List<List<List<Object>>> files =
        cut == rows.size()
            ? List.of(rows)
            : List.of(rows.subList(0, cut), rows.subList(cut, rows.size()));
    for (int file = 0; file < files.size(); file++) {
      Files.writeString(
          folder.resolve(file + ".csv"),
          text(files.get(file), kinds.size(), dialect, file > 0, random));
    }
    String table = "t" + seed;
    if (random.nextBoolean()) {
      lake.con()
          .sql(
              IntStream.range(0, kinds.size())
                  .mapToObj(i -> "c" + i + " " + kinds.get(i).type)
                  .collect(joining(", ", "CREATE TABLE " + table + " (", ")")));
    }
    try {
      lake.append(table, "FROM '" + folder + "/*.csv'");
    } catch (QueryException refusal) {
      assertThat(isAmbiguous(rows, dialect, refusal.getMessage()))
          .as("seed %s: %s", seed, refusal.getMessage())
          .isTrue();
      return false;
    }
    String columns =
        IntStream.range(0, kinds.size())
            .mapToObj(i -> "c" + i + "::VARCHAR")
            .collect(joining(", "));
    try (Rows stored =
        lake.con().sql("SELECT " + columns + " FROM " + table + " ORDER BY c0").rows()) {
      for (List<Object> row : rows) {
        assertThat(stored.next()).as("seed %s", seed).isTrue();
        for (int column = 0; column < row.size(); column++) {
          assertThat(isSame(row.get(column), (String) stored.get(column)))
              .as("seed %s: %s is stored as %s", seed, row.get(column), stored.get(column))
              .isTrue();
        }
      }
      assertThat(stored.next()).as("seed %s", seed).isFalse();
    }
    return true;
  }

  /** Plain values, with one in each column that a guess from the others would change. */
  private static List<List<Object>> rows(List<Kind> kinds, Random random) {
    int count = random.nextInt(30) == 0 ? 25_000 : 1 + random.nextInt(12);
    int[] oddRows = random.ints(kinds.size(), count * 9 / 10 * (count / 25_000), count).toArray();
    List<List<Object>> rows = new ArrayList<>();
    for (int row = 0; row < count; row++) {
      List<Object> values = new ArrayList<>(List.of((long) row));
      for (int column = 1; column < kinds.size(); column++) {
        boolean odd = oddRows[column] == row;
        values.add(!odd && random.nextInt(8) == 0 ? null : value(kinds.get(column), odd, random));
      }
      rows.add(values);
    }
    return rows;
  }

  private static Object value(Kind kind, boolean odd, Random random) {
    LocalDate day = LocalDate.of(2024, 1, 1).plusDays(random.nextInt(366));
    return switch (kind) {
      case COUNT -> odd ? Long.MAX_VALUE : random.nextLong(-5000, 5000);
      case AMOUNT ->
          odd
              ? new BigDecimal(
                  pick(random, List.of("19.99", "12345678901234.567", "-0.5", "1234.50")))
              : BigDecimal.valueOf(random.nextInt(5000));
      case DAY -> day;
      case MOMENT -> odd ? day.atTime(17, 30, random.nextInt(2) * 15) : day.atStartOfDay();
      case CODE ->
          odd
              ? pick(random, List.of("00501", "12E3", "+47", "T", "n/a", "0x1F", "1_000", "NO"))
              : String.valueOf(random.nextInt(100_000));
      case WORD -> pick(random, WORDS);
    };
  }

  private static String text(
      List<List<Object>> rows, int width, Dialect dialect, boolean shuffled, Random random) {
    List<Integer> order = new ArrayList<>(IntStream.range(0, width).boxed().toList());
    if (shuffled) {
      Collections.shuffle(order, random);
    }
    List<String> empty = Collections.nCopies(width, "");
    String blank = random.nextBoolean() ? dialect.line(empty, random) : dialect.lineEnds().get(0);
    var text = new StringBuilder(random.nextInt(4) == 0 ? "\uFEFF" : "");
    if (random.nextInt(3) == 0) {
      List<String> title = new ArrayList<>(random.nextBoolean() ? empty : List.of(""));
      title.set(0, "Monthly report");
      text.append(dialect.line(title, random)).append(random.nextBoolean() ? blank : "");
    }
    String prefix = random.nextBoolean() ? "c" : "C";
    text.append(dialect.line(order.stream().map(column -> prefix + column).toList(), random));
    boolean gaps = random.nextInt(3) == 0;
    for (List<Object> row : rows) {
      text.append(
          dialect.line(
              order.stream().map(column -> dialect.spell(row.get(column))).toList(), random));
      text.append(gaps && random.nextInt(5) == 0 ? blank : "");
    }
    return text.toString();
  }

  /** Only dates whose every day could be a month leave doubt in these files. */
  private static boolean isAmbiguous(List<List<Object>> rows, Dialect dialect, String message) {
    return message.contains("dateformat")
        && dialect.datePattern().endsWith("uuuu")
        && rows.stream()
            .flatMap(List::stream)
            .noneMatch(
                value -> value instanceof Temporal day && LocalDate.from(day).getDayOfMonth() > 12);
  }

  private static boolean isSame(Object typed, String stored) {
    if (typed == null || stored == null) {
      return typed == null && stored == null;
    } else if (typed instanceof BigDecimal amount) {
      return amount.compareTo(new BigDecimal(stored)) == 0;
    } else if (typed instanceof LocalDateTime time) {
      return time.equals(LocalDateTime.parse(stored.replace(' ', 'T').replace("+00", "")));
    }
    return typed.toString().equals(stored);
  }

  private static <T> T pick(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
