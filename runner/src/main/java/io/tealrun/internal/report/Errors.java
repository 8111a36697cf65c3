package io.tealrun.internal.report;

import io.tealrun.TealrunException;
import io.tealrun.internal.write.BadRowsException;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Errors in a form that quotes no data. */
final class Errors {
  /** A value that does not fit its column or Java type. DuckDB relays the first kind as text. */
  private static final Pattern MISFIT =
      Pattern.compile(
          "(?s), which cannot hold .* exactly\\.| holds (?!NULL).*, which does not convert exactly");

  /** The kinds of DuckDB error that come from evaluating rows, and quote them in many ways. */
  private static final Pattern ABOUT_VALUES =
      Pattern.compile(
          "(Conversion|Invalid Input|Out of Range|Constraint|Decimal|Invalid) Error: | refused a row: ");

  /** What tealrun itself raises through DuckDB, once it is free of values. */
  private static final Pattern OWN =
      Pattern.compile(
          "Column .+ is (NOT NULL, and the query gives it NULL|.+, which cannot hold a value exactly\\. Cast or round it in the query)\\.");

  private Errors() {}

  static String withoutData(TealrunException error) {
    String message = String.valueOf(error.getMessage());
    String withoutRows =
        badRows(error)
            .map(rows -> message.replace(String.valueOf(rows.getMessage()), rows.withoutRows()))
            .orElse(message);
    String text =
        MISFIT
            .matcher(withoutRows)
            .replaceFirst(
                misfit ->
                    misfit.group().startsWith(",")
                        ? ", which cannot hold a value exactly."
                        : " holds a value, which does not convert exactly");
    Matcher kind = ABOUT_VALUES.matcher(text);
    return kind.find() && !OWN.matcher(text.substring(kind.end())).matches()
        ? text.substring(0, kind.end()) + "…"
        : text;
  }

  static Optional<BadRowsException> badRows(Throwable error) {
    return Stream.iterate(error, Objects::nonNull, Throwable::getCause)
        .filter(BadRowsException.class::isInstance)
        .map(BadRowsException.class::cast)
        .findFirst();
  }
}
