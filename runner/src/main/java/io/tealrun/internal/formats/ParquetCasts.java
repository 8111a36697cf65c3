package io.tealrun.internal.formats;

import io.tealrun.internal.duckdb.DuckType;
import io.tealrun.internal.duckdb.DuckType.Scalar;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Which values of a Parquet column change when it is read as another type. */
final class ParquetCasts {
  /** A column of only NULLs fits any type, and writers choose its own at will. */
  static final UnaryOperator<String> ANY_VALUE = value -> value + " IS NOT NULL";

  private static final Scalar DOUBLE = new Scalar("DOUBLE", "DOUBLE");
  private static final Pattern DECIMAL = Pattern.compile("DECIMAL\\((\\d+), ?(\\d+)\\)");
  private static final Map<String, Integer> INTEGER_DIGITS =
      Map.of(
          "TINYINT",
          3,
          "UTINYINT",
          3,
          "SMALLINT",
          5,
          "USMALLINT",
          5,
          "INTEGER",
          10,
          "UINTEGER",
          10,
          "BIGINT",
          19,
          "UBIGINT",
          20,
          "HUGEINT",
          38);
  private static final int FLOAT_DIGITS = 7;
  private static final int DOUBLE_DIGITS = 15;

  /** Beyond this, a DOUBLE skips integers. */
  private static final long DOUBLE_LIMIT = 1L << 53;

  private static final List<Set<String>> CLOCKS =
      List.of(
          Set.of("DATE", "TIMESTAMP_S", "TIMESTAMP_MS", "TIMESTAMP", "TIMESTAMP_NS"),
          Set.of("TIMESTAMPTZ", "TIMESTAMPTZ_NS"),
          Set.of("TIME", "TIME_NS"));

  /** The digits that an integer or decimal type has before and after the point. */
  private record Digits(int whole, int scale) {}

  private ParquetCasts() {}

  /** DuckDB unites FLOAT and any integer as FLOAT, which holds only small ones. */
  static Scalar widened(Scalar united, List<DuckType> stored) {
    boolean tooNarrow =
        united.name().equals("FLOAT")
            && stored.stream()
                .anyMatch(
                    type ->
                        type instanceof Scalar scalar
                            && INTEGER_DIGITS.getOrDefault(scalar.name(), 0) > FLOAT_DIGITS);
    return tooNarrow ? DOUBLE : united;
  }

  /** Spells the test of whether a value changes; empty if none can. */
  static Optional<UnaryOperator<String>> changedValues(
      DuckType stored, Scalar to, boolean decimalsMayFloat) {
    if (stored.equals(to) || to.name().equals("VARIANT")) {
      return Optional.empty();
    }
    if (!(stored instanceof Scalar from)) {
      return Optional.of(ANY_VALUE);
    } else if (alwaysHolds(from, to)) {
      return Optional.empty();
    } else if (INTEGER_DIGITS.containsKey(from.name()) && to.equals(DOUBLE)) {
      return Optional.of(value -> "(%1$s > %2$s OR %1$s < -%2$s)".formatted(value, DOUBLE_LIMIT));
    } else if (decimalsMayFloat && digits(from).isPresent() && to.equals(DOUBLE)) {
      return Optional.of(
          value ->
              "try_cast(%1$s::DOUBLE::VARCHAR AS %2$s) IS DISTINCT FROM %1$s"
                  .formatted(value, from.sql()));
    } else if ((digits(from).isPresent() && digits(to).isPresent()) || isOneClock(from, to)) {
      return Optional.of(
          value ->
              "try_cast(try_cast(%1$s AS %2$s) AS %3$s) IS DISTINCT FROM %1$s"
                  .formatted(value, to.sql(), from.sql()));
    }
    return Optional.of(ANY_VALUE);
  }

  private static boolean alwaysHolds(Scalar from, Scalar to) {
    int integerDigits = INTEGER_DIGITS.getOrDefault(from.name(), Integer.MAX_VALUE);
    return switch (to.name()) {
      case "VARCHAR" -> !from.name().equals("BLOB");
      case "FLOAT" -> integerDigits <= FLOAT_DIGITS;
      case "DOUBLE" -> integerDigits <= DOUBLE_DIGITS || from.name().equals("FLOAT");
      case "DECIMAL" -> {
        Digits room = digits(to).orElseThrow();
        yield digits(from)
            .filter(used -> used.whole() <= room.whole() && used.scale() <= room.scale())
            .isPresent();
      }
      // DuckDB unites integers in one that has room for them all.
      default -> INTEGER_DIGITS.containsKey(from.name()) && INTEGER_DIGITS.containsKey(to.name());
    };
  }

  private static Optional<Digits> digits(Scalar type) {
    Matcher decimal = DECIMAL.matcher(type.sql());
    if (decimal.matches()) {
      int scale = Integer.parseInt(decimal.group(2));
      return Optional.of(new Digits(Integer.parseInt(decimal.group(1)) - scale, scale));
    }
    return Optional.ofNullable(INTEGER_DIGITS.get(type.name())).map(whole -> new Digits(whole, 0));
  }

  private static boolean isOneClock(Scalar one, Scalar other) {
    return CLOCKS.stream()
        .anyMatch(types -> types.contains(one.name()) && types.contains(other.name()));
  }
}
