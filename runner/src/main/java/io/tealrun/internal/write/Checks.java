package io.tealrun.internal.write;

import static io.tealrun.internal.sql.Quote.identifier;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.tealrun.Check;
import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.DeltaType;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.sql.Literals;
import io.tealrun.internal.sql.Statement;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Runs a write's checks on its staged files. */
record Checks(WriteRequest request, Rewrite rewrite, Staged staged) {
  /** {@code tableAfter} gives the files that the table would have; it is asked only if needed. */
  void run(Supplier<List<DataFile>> tableAfter) {
    if (request.options().checks().isEmpty()) {
      return;
    }
    String result = rewrite.view(staged.result());
    rewrite
        .session()
        .followUp(
            rewrite.sql("CREATE TEMP VIEW " + WriteRequest.RESULT + " AS FROM " + result),
            rewrite.session().duckdb()::keep);
    Map<Check, BadRows> failures = new LinkedHashMap<>();
    for (Check check : request.options().checks()) {
      failure(check, tableAfter).ifPresent(rows -> failures.put(check, rows));
    }
    if (!failures.isEmpty()) {
      throw new BadRowsException(
          message(failures.values().stream().map(BadRows::withExamples)),
          message(failures.values().stream().map(BadRows::withoutExamples)),
          failures.keySet());
    }
  }

  private String message(Stream<String> failures) {
    return "Nothing was committed to "
        + rewrite.table().name()
        + ". "
        + failures.collect(joining("\n")).strip();
  }

  private Optional<BadRows> failure(Check check, Supplier<List<DataFile>> tableAfter) {
    if (check instanceof Check.NotNull notNull) {
      String anyNull =
          columns("not_null", notNull.columns())
              .map(column -> column + " IS NULL")
              .collect(joining(" OR "));
      return failure(
          "Check not_null " + notNull.columns(),
          rewrite.sql("FROM " + WriteRequest.RESULT + " WHERE " + anyNull));
    } else if (check instanceof Check.Unique unique) {
      String key = columns("unique", unique.columns()).collect(joining(", "));
      String known =
          columns("unique", unique.columns())
              .map(column -> column + " IS NOT NULL")
              .collect(joining(" AND "));
      return failure(
          "Check unique " + unique.columns(),
          rewrite.sql(
              "SELECT "
                  + key
                  + ", count(*) AS times FROM "
                  + rewrite.view(tableAfter.get())
                  + " WHERE "
                  + known
                  + " GROUP BY "
                  + key
                  + " HAVING count(*) > 1"));
    } else if (check instanceof Check.AcceptedValues accepted) {
      Field column = rewrite.column("accepted_values", accepted.column());
      // In a pipeline file a code such as 1 or true is text for a text column.
      String values =
          accepted.values().stream()
              .map(value -> column.type() == DeltaType.Primitive.STRING ? value.toString() : value)
              .map(Literals::of)
              .collect(joining(", "));
      return failure(
          "Check accepted_values of " + column.name(),
          rewrite.sql(
              "FROM "
                  + WriteRequest.RESULT
                  + " WHERE "
                  + identifier(column.name())
                  + " NOT IN ("
                  + values
                  + ")"));
    } else if (check instanceof Check.MinRows minimum) {
      return staged.queryRows() >= minimum.rows()
          ? Optional.empty()
          : Optional.of(
              new BadRows(
                  "Check min_rows failed: the query returned "
                      + staged.queryRows()
                      + ", and needs at least "
                      + minimum.rows()
                      + ".",
                  ""));
    }
    Statement query = requireNonNull(request.sqlChecks().get(check));
    return failure("SQL " + query.source(), query);
  }

  private Optional<BadRows> failure(String check, Statement badRows) {
    return rewrite.badRows(badRows).map(rows -> rows.after(check + " failed on "));
  }

  private Stream<String> columns(String check, List<String> names) {
    return names.stream().map(name -> identifier(rewrite.column(check, name).name()));
  }
}
