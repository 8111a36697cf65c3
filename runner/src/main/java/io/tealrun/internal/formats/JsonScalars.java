package io.tealrun.internal.formats;

import io.tealrun.internal.formats.JsonShape.Kind;
import io.tealrun.internal.formats.JsonStrings.Form;
import io.tealrun.internal.formats.JsonType.Dates;
import io.tealrun.internal.formats.JsonType.JsonText;
import io.tealrun.internal.formats.JsonType.Plain;
import io.tealrun.internal.formats.JsonType.Quoted;
import io.tealrun.internal.sql.Names;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Chooses or checks the type of JSON values that are not taken apart any further. */
final class JsonScalars {
  private static final String JSON = "JSON";

  private final FileRead read;
  private final JsonOptions options;

  /** Those of the whole records, which may show the order of each other's day and month. */
  private final List<ColumnProfile> dates;

  JsonScalars(FileRead read, JsonOptions options, JsonShape records) {
    this.read = read;
    this.options = options;
    this.dates =
        records.profilesWithin(Kind.STRING).stream()
            .filter(strings -> strings.hasOnly(Spelling.DATES))
            .toList();
  }

  /**
   * The type for values that are neither all null, all objects nor all arrays.
   *
   * @param wanted the type that their table's column has and keeps, or the empty string
   */
  JsonType infer(String path, JsonShape shape, String wanted) {
    var target = new TargetTypes(Map.of(Names.fold(path), wanted), false);
    if (shape.has(Kind.OBJECT) || shape.has(Kind.ARRAY)) {
      // As JSON, its strings would keep their quotes.
      return shape.has(Kind.STRING) && !wanted.equals(JSON) ? text(shape) : json(shape, wanted);
    } else if (shape.firsts.size() > 1) {
      return text(shape);
    } else if (shape.has(Kind.BOOLEAN)) {
      return new Plain("BOOLEAN");
    } else if (shape.has(Kind.STRING)) {
      return strings(path, shape.strings(), target);
    } else if (shape.numbers().hasOnly(Spelling.NOT_FINITE.bit)) {
      return new Plain("DOUBLE");
    }
    String type = ColumnTypes.infer(path, shape.numbers(), target);
    return type.equals(ColumnTypes.TEXT) ? text(shape) : numbers(shape.numbers(), type);
  }

  /** The type for values that are kept as JSON. */
  static JsonType json(JsonShape shape, String wanted) {
    boolean changed =
        losingDigits(shape).isPresent()
            || shape.profilesWithin(Kind.NUMBER).stream()
                .anyMatch(ColumnProfile::hasUnusualSpelling)
            || (wanted.equals(ColumnTypes.TEXT) && hasReals(shape));
    return changed ? new JsonText() : new Plain(JSON);
  }

  private static Optional<Sample> losingDigits(JsonShape shape) {
    return shape.profilesWithin(Kind.NUMBER).stream()
        .filter(numbers -> !numbers.hasOnly(Spelling.INTEGER.bit))
        .flatMap(
            numbers ->
                numbers.tooFineForDouble().or(() -> numbers.first(Spelling.TEXT.bit)).stream())
        .findFirst();
  }

  /** Whether DuckDB might print any number in it otherwise than it was typed. */
  private static boolean hasReals(JsonShape shape) {
    return shape.profilesWithin(Kind.NUMBER).stream()
        .anyMatch(numbers -> numbers.hasFractions() || numbers.unusuallySpelled().isPresent());
  }

  private static JsonType text(JsonShape shape) {
    return hasReals(shape) ? new Quoted(ColumnTypes.TEXT) : new Plain(ColumnTypes.TEXT);
  }

  private static JsonType numbers(ColumnProfile numbers, String type) {
    if (!type.startsWith("DECIMAL") || !numbers.hasFractions()) {
      return new Plain(type);
    }
    return numbers.digits() + scale(type) <= NumberText.SAFE_DIGITS
        ? new Plain(type)
        : new Quoted(type);
  }

  private JsonType strings(String path, JsonStrings strings, TargetTypes target) {
    ColumnProfile values = strings.values;
    if (strings.allSeem(Form.UUID)) {
      return new Plain("UUID");
    } else if (ColumnTypes.staysText(path, values, target)) {
      return new Plain(ColumnTypes.TEXT);
    }
    Optional<String> formatted =
        options.formats.matchedBy(values).or(() -> options.formats.typeOf(path, values, null));
    if (formatted.isPresent()) {
      // DuckDB applies no format to a JSON column with a time zone, and gives this one in UTC.
      return new Plain(formatted.get().equals("DATE") ? "DATE" : "TIMESTAMP");
    } else if (options.convertsStringsToIntegers && values.hasOnly(Spelling.INTEGER.bit)) {
      return new Plain(ColumnTypes.among(List.of("BIGINT"), values));
    }
    boolean dated =
        ColumnTypes.isDated(target.binding(path))
            || Stream.of(Form.DATE, Form.TIMESTAMP, Form.TIME).anyMatch(strings::allSeem);
    if (!dated || !values.hasOnly(Spelling.DATES | Spelling.TIME.bit)) {
      return new Plain(ColumnTypes.TEXT);
    }
    Optional<DateOrder> order = dateOrder(path, values);
    String type = options.formats.besides(ColumnTypes.infer(path, values, target));
    if (type.equals(ColumnTypes.TEXT) || (order.isEmpty() && values.hasAny(Spelling.OTHER_DATES))) {
      return new Plain(ColumnTypes.TEXT);
    }
    return order.isPresent() ? new Dates(type, order.get()) : new Plain(type);
  }

  private Optional<DateOrder> dateOrder(String path, ColumnProfile values) {
    Optional<DateOrder> order = DateOrder.of(path, values, dates);
    if (order.isPresent()
        && values.hasAny(
            Spelling.mask(Spelling.DAY_FIRST, Spelling.MONTH_FIRST, Spelling.EITHER_FIRST))) {
      // Reports show notes, and a nested key may be data.
      read.notes().accept(order.get().note(path.replaceFirst("(?s)\\..+", ".…")));
    }
    return order;
  }

  /** Fails if DuckDB would change or misread a value to make it the type that an option states. */
  JsonType stated(String path, JsonShape shape, String type) {
    ColumnProfile strings = shape.strings().values;
    ColumnProfile numbers = shape.numbers();
    if (!options.ignoresErrors) {
      refuse(unconvertible(shape, type), path, type);
    }
    if (type.equals(ColumnTypes.TEXT)) {
      return text(shape);
    } else if (type.equals(JSON)) {
      refuse(losingDigits(shape), path, type);
    } else if (type.equals("BOOLEAN")) {
      refuse(Optional.ofNullable(shape.notABit), path, type);
    } else if (ColumnTypes.isNumeric(type)) {
      refuse(Optional.ofNullable(shape.firsts.get(Kind.BOOLEAN)), path, type);
      refuse(strings.first(unreadable(Spelling.PLAIN_NUMBERS | Spelling.CODE.bit)), path, type);
      refuse(ColumnTypes.changedBy(strings, type), path, type);
      refuse(ColumnTypes.changedBy(numbers, type), path, type);
      refuse(ColumnTypes.roundedBy(strings, type), path, type);
      refuse(ColumnTypes.roundedBy(numbers, type), path, type);
      if (!type.matches("DECIMAL.*|FLOAT|DOUBLE")) {
        refuse(losingDigits(shape), path, type);
      }
      return numbers(numbers, type);
    } else if (!isFormatted(type)) {
      return statedTimes(path, strings, type);
    }
    return new Plain(type);
  }

  /** A value that DuckDB is sure to fail on, in words that name no option. */
  private static Optional<Sample> unconvertible(JsonShape shape, String type) {
    if (ColumnTypes.isDated(type)) {
      return shape.firstBesides(Kind.STRING);
    } else if (!ColumnTypes.isNumeric(type)) {
      return Optional.empty();
    }
    int digits =
        switch (type) {
          case "TINYINT", "UTINYINT" -> 3;
          case "SMALLINT", "USMALLINT" -> 5;
          case "INTEGER", "UINTEGER" -> 10;
          case "BIGINT" -> 19;
          default ->
              type.startsWith("DECIMAL")
                  ? Integer.parseInt(type.replaceAll(".*\\(|,.*", "")) - scale(type)
                  : Integer.MAX_VALUE;
        };
    return Stream.of(Kind.OBJECT, Kind.ARRAY)
        .filter(shape::has)
        .findFirst()
        .map(shape.firsts::get)
        .or(() -> shape.numbers().withMoreDigitsThan(Math.max(1, digits)));
  }

  private static int scale(String decimal) {
    return Integer.parseInt(decimal.replaceAll(".*, ?|\\)", ""));
  }

  private boolean isFormatted(String type) {
    return (type.equals("DATE") && options.formats.date().isPresent())
        || (type.equals("TIMESTAMP") && options.formats.timestamp().isPresent());
  }

  private JsonType statedTimes(String path, ColumnProfile strings, String type) {
    refuse(ColumnTypes.changedBy(strings, type), path, type);
    if (!ColumnTypes.isDated(type)) {
      return new Plain(type);
    }
    refuse(strings.first(unreadable(Spelling.DATES)), path, type);
    Optional<DateOrder> order = dateOrder(path, strings);
    if (order.isEmpty()) {
      refuse(strings.first(Spelling.OTHER_DATES), path, type);
    }
    return order.isPresent() ? new Dates(type, order.get()) : new Plain(type);
  }

  /** The spellings besides these, unless an option has DuckDB make such values NULL. */
  private int unreadable(int readable) {
    return options.ignoresErrors ? 0 : ~readable;
  }

  static void refuse(Optional<Sample> value, String path, String type) {
    if (value.isPresent()) {
      throw value
          .get()
          .error(
              path,
              ", which %s cannot hold as it is. Give it another type in the reader's option types or columns, or read it as VARCHAR and convert it in the query."
                  .formatted(type));
    }
  }
}
