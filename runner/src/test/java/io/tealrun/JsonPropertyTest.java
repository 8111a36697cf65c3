package io.tealrun;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.internal.util.Json;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Random nested tables with one odd value, saved as JSON in random ways, are loaded exactly or
 * refused for a true ambiguity.
 */
class JsonPropertyTest {
  private static final int TABLES = Integer.getInteger("tealrun.json.tables", 20);

  @RegisterExtension final TestLake lake = new TestLake();
  private final Map<String, Integer> outcomes = new TreeMap<>();

  private sealed interface Type {}

  private enum Leaf implements Type {
    ID("DECIMAL(38,0)"),
    AMOUNT("DECIMAL(25,3)"),
    DAY("DATE"),
    CODE("VARCHAR");

    final String sql;

    Leaf(String sql) {
      this.sql = sql;
    }
  }

  private record ListOf(Type element) implements Type {}

  private record Struct(Map<String, Type> fields) implements Type {}

  /** A code that the file has without quotes. */
  private record Bare(String text) {}

  /** One random table and its files. */
  private static final class Example {
    final Random random;
    final Struct type;
    final String datePattern;
    final List<Map<String, Object>> rows = new ArrayList<>();
    final List<LocalDate> days = new ArrayList<>();

    Example(long seed) {
      random = new Random(seed * 7919);
      type = struct(0);
      datePattern = pick("uuuu-MM-dd", "uuuu-MM-dd", "dd-MM-uuuu", "MM-dd-uuuu", "d/M/uuuu");
      int count = seed % 20 == 19 ? 21_000 : 1 + random.nextInt(random.nextBoolean() ? 3 : 30);
      int odd = count > 1_000 ? count - 1 : random.nextInt(count);
      for (int row = 0; row < count; row++) {
        Map<String, Object> values = new LinkedHashMap<>(Map.of("n", BigDecimal.valueOf(row)));
        values.putAll(object(type, row == odd));
        rows.add(values);
      }
    }

    @SafeVarargs
    final <T> T pick(T... choices) {
      return choices[random.nextInt(choices.length)];
    }

    Struct struct(int depth) {
      Map<String, Type> fields = new LinkedHashMap<>();
      IntStream.rangeClosed(0, random.nextInt(3))
          .forEach(i -> fields.put("key" + i, type(depth + 1)));
      return new Struct(fields);
    }

    Type type(int depth) {
      return switch (depth > 2 ? 2 : random.nextInt(4)) {
        case 0 -> struct(depth);
        case 1 -> new ListOf(type(depth + 1));
        default -> pick(Leaf.values());
      };
    }

    Map<String, Object> object(Struct struct, boolean odd) {
      Map<String, Object> values = new LinkedHashMap<>();
      struct
          .fields()
          .forEach(
              (key, field) -> {
                if (odd || values.isEmpty() || random.nextInt(8) > 0) {
                  values.put(key, value(field, odd));
                }
              });
      return values;
    }

    Object value(Type of, boolean odd) {
      if (of instanceof Struct struct) {
        return object(struct, odd);
      } else if (of instanceof ListOf list) {
        return Stream.generate(() -> value(list.element(), odd))
            .limit(odd ? 1 : random.nextInt(3))
            .toList();
      }
      BigDecimal usual = BigDecimal.valueOf(random.nextInt(500) * 10L);
      return switch ((Leaf) of) {
        case ID -> odd ? new BigDecimal(new BigInteger(pick(54, 64, 70, 120), random)) : usual;
        case AMOUNT ->
            odd ? new BigDecimal(pick("19.99", "12345678901234.567", "-0.001", "1.2E+3")) : usual;
        case CODE ->
            odd
                ? pick("00501", "n/a", "F", "Søren \"é\"", new Bare("1.10"), new Bare("12E3"))
                : new Bare(usual.toString());
        case DAY -> {
          days.add(LocalDate.of(2024, 1 + random.nextInt(12), 1 + random.nextInt(odd ? 28 : 12)));
          yield days.get(days.size() - 1);
        }
      };
    }

    String spell(LocalDate day) {
      return DateTimeFormatter.ofPattern(datePattern, Locale.ROOT).format(day);
    }

    String json(Object value, boolean upperCase, String gap) {
      if (value instanceof Map<?, ?> object) {
        return object.entrySet().stream()
            .map(
                field ->
                    Json.print(
                            upperCase
                                ? field.getKey().toString().toUpperCase(Locale.ROOT)
                                : field.getKey())
                        + ":"
                        + json(field.getValue(), upperCase, gap))
            .collect(joining("," + gap, "{", "}"));
      } else if (value instanceof List<?> list) {
        return list.stream()
            .map(item -> json(item, upperCase, gap))
            .collect(joining(",", "[", "]"));
      } else if (value instanceof LocalDate day) {
        return Json.print(spell(day));
      }
      return value instanceof Bare bare
          ? bare.text()
          : value instanceof String ? Json.print(value) : value.toString();
    }

    void save(Path folder) throws IOException {
      int files = Math.min(rows.size(), 1 + random.nextInt(3));
      for (int file = 0; file < files; file++) {
        boolean upperCase = random.nextInt(4) == 0;
        boolean array = random.nextBoolean();
        String lineEnd = pick("\n", "\r\n", "\n\n");
        String gap = pick("", "", " ", lineEnd);
        String text =
            rows.subList(rows.size() * file / files, rows.size() * (file + 1) / files).stream()
                .map(row -> json(row, upperCase, gap))
                .collect(
                    joining(array ? "," + lineEnd : lineEnd, array ? "[" : "", array ? "]" : ""));
        Files.writeString(folder.resolve(file + ".json"), pick("", "", "\uFEFF") + text);
      }
    }

    boolean isAmbiguous() {
      return !datePattern.startsWith("uuuu")
          && days.stream().allMatch(day -> day.getDayOfMonth() <= 12)
          && days.stream().anyMatch(day -> day.getDayOfMonth() != day.getMonthValue());
    }

    /** In a new table, a code without quotes is a number, and a date may stay text. */
    void check(@Nullable Object expected, JsonNode stored, boolean existing, String place) {
      if (expected instanceof Map<?, ?> object) {
        Map<String, JsonNode> fields = new HashMap<>();
        stored.forEachEntry((key, value) -> fields.put(key.toLowerCase(Locale.ROOT), value));
        assertThat(fields.keySet().containsAll(object.keySet())).as(place).isTrue();
        fields.forEach((key, value) -> check(object.get(key), value, existing, place));
      } else if (expected instanceof List<?> list) {
        assertThat(stored.isArray() ? stored.size() : -1).as(place).isEqualTo(list.size());
        IntStream.range(0, list.size())
            .forEach(i -> check(list.get(i), stored.get(i), existing, place));
      } else if (expected instanceof LocalDate day) {
        assertThat(stored.asText())
            .as(place)
            .isEqualTo(datePattern.contains("/") && !existing ? spell(day) : day.toString());
      } else if (expected instanceof Bare bare) {
        check(
            existing || !stored.isNumber() ? bare.text() : new BigDecimal(bare.text()),
            stored,
            existing,
            place);
      } else if (expected instanceof BigDecimal number) {
        assertThat(new BigDecimal(stored.asText())).as(place).isEqualByComparingTo(number);
      } else {
        assertThat(stored.isNull() ? null : stored.asText()).as(place).isEqualTo(expected);
      }
    }
  }

  private static String sql(Type type) {
    if (type instanceof Struct struct) {
      return "STRUCT(" + columns(struct) + ")";
    }
    return type instanceof ListOf list ? sql(list.element()) + "[]" : ((Leaf) type).sql;
  }

  private static String columns(Struct struct) {
    return struct.fields().entrySet().stream()
        .map(field -> field.getKey() + " " + sql(field.getValue()))
        .collect(joining(", "));
  }

  @Test
  void eachLoadIsExactOrRefusedForATrueAmbiguity() throws IOException {
    for (int seed = 0; seed < TABLES; seed++) {
      var example = new Example(seed);
      Path folder = Files.createDirectory(lake.folder().resolve("in" + seed));
      example.save(folder);
      lake.con()
          .sql("CREATE TABLE dbo.old%s (n BIGINT, %s)".formatted(seed, columns(example.type)));
      load(example, folder, "new" + seed, false);
      load(example, folder, "old" + seed, true);
    }
    System.out.println("JSON loads: " + outcomes);
    assertThat(outcomes.get("exact")).isGreaterThan(TABLES * 3 / 2);
  }

  private void load(Example example, Path folder, String table, boolean existing) {
    try {
      lake.append(table, "FROM '" + folder + "/*.json'");
    } catch (QueryException refusal) {
      assertThat(example.isAmbiguous()).as("%s: %s", table, refusal).isTrue();
      assertThat(refusal).hasMessageContainingAll(".json:", "dateformat");
      outcomes.merge("refused", 1, Integer::sum);
      return;
    }
    List<String> stored =
        lake.con()
            .sql("SELECT to_json(t)::VARCHAR FROM " + table + " t ORDER BY n")
            .list(String.class);
    assertThat(stored).as(table).hasSameSizeAs(example.rows);
    for (int row = 0; row < stored.size(); row++) {
      example.check(
          example.rows.get(row),
          Json.parse(stored.get(row)),
          existing,
          table + ": " + stored.get(row));
    }
    outcomes.merge("exact", 1, Integer::sum);
  }
}
