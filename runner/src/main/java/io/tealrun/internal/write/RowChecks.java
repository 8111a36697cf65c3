package io.tealrun.internal.write;

import static io.tealrun.internal.sql.Quote.identifier;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.tealrun.Check;
import io.tealrun.CheckFailedException;
import io.tealrun.Column;
import io.tealrun.QueryException;
import io.tealrun.TealrunException;
import io.tealrun.internal.catalog.LakehouseSession;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.sql.Literals;
import io.tealrun.internal.sql.ParsedStatement;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.sql.Suggestions;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A task's checks, which run on the relation called {@link #RESULT}.
 *
 * @param sqlChecks the query for each {@link Check.Sql}
 */
public record RowChecks(List<Check> checks, Map<Check, Statement> sqlChecks) {
  /** What {@code $result} stands for. */
  public static final String RESULT = "tealrun_result";

  /**
   * The rows that are checked.
   *
   * @param whole names the relation within which keys must be unique; asked only if needed
   */
  public record Subject(
      LakehouseSession session, List<Column> columns, long rows, Supplier<String> whole) {
    private Optional<BadRows> failure(String check, Statement badRows) {
      return BadRows.find(session, badRows).map(found -> found.after(check + " failed on "));
    }

    private Stream<String> identifiers(String check, List<String> names) {
      return names.stream().map(name -> identifier(column(columns, check, name).name()));
    }

    /** The SQL of a column's value, free of any collation that an exported query gave it. */
    private String comparable(String check, String name) {
      Column column = column(columns, check, name);
      String value = identifier(column.name());
      return column.type().equals("VARCHAR") ? Collations.bytewise(value) : value;
    }
  }

  /** Substitutes parameters in the checks of {@code task}. */
  public static RowChecks of(
      List<Check> checks,
      List<ParsedStatement> script,
      Map<String, @Nullable Object> params,
      String task) {
    var text = new OptionText(script, params);
    Map<Check, Statement> sqlChecks = new HashMap<>();
    for (int i = 0; i < checks.size(); i++) {
      if (checks.get(i) instanceof Check.Sql check) {
        sqlChecks.put(check, text.query("check " + (i + 1) + " of " + task, check.badRows()));
      }
    }
    return new RowChecks(checks, sqlChecks);
  }

  /** The users' SQL in them, in order. */
  public List<Statement> statements() {
    return checks.stream().map(sqlChecks::get).filter(Objects::nonNull).toList();
  }

  /** Runs all checks. If any fails, the message starts with {@code consequence}. */
  public void run(Subject subject, String consequence) {
    Map<Check, BadRows> failures = new LinkedHashMap<>();
    for (Check check : checks) {
      failure(check, subject).ifPresent(rows -> failures.put(check, rows));
    }
    if (!failures.isEmpty()) {
      throw new CheckFailedException(
          message(consequence, failures.values().stream().map(BadRows::withExamples)),
          message(consequence, failures.values().stream().map(BadRows::withoutExamples)),
          failures.keySet());
    }
  }

  /** Throws if a check names what is not there. Reads no rows. */
  public void bind(LakehouseSession session, List<Column> columns) {
    for (Check check : checks) {
      if (check instanceof Check.NotNull notNull) {
        notNull.columns().forEach(name -> column(columns, "not_null", name));
      } else if (check instanceof Check.Unique unique) {
        unique.columns().forEach(name -> column(columns, "unique", name));
      } else if (check instanceof Check.AcceptedValues accepted) {
        column(columns, "accepted_values", accepted.column());
      }
    }
    statements().forEach(query -> session.query(query, session.duckdb()::describe));
  }

  /** A query's columns, provided that each has a name of its own. */
  public static List<Column> namedColumns(Session session, String query) {
    List<Column> columns = session.describe(query);
    ColumnNames.checkDistinct(columns);
    ColumnNames.checkAliased(session, query, columns);
    return columns;
  }

  /** The column that an option names. */
  public static Column column(List<Column> columns, String option, String name) {
    return columns.stream()
        .filter(column -> column.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(() -> noSuchColumn(option, name, columns.stream().map(Column::name).toList()));
  }

  static TealrunException noSuchColumn(String option, String name, List<String> known) {
    return new QueryException(
        option
            + " names "
            + name
            + ", which is not a column."
            + Suggestions.didYouMean(name, known));
  }

  private static String message(String consequence, Stream<String> failures) {
    return consequence + " " + failures.collect(joining("\n")).strip();
  }

  private Optional<BadRows> failure(Check check, Subject subject) {
    if (check instanceof Check.NotNull notNull) {
      String anyNull =
          subject
              .identifiers("not_null", notNull.columns())
              .map(column -> column + " IS NULL")
              .collect(joining(" OR "));
      return subject.failure(
          "Check not_null " + notNull.columns(), sql("FROM " + RESULT + " WHERE " + anyNull));
    } else if (check instanceof Check.Unique unique) {
      String key =
          unique.columns().stream()
              .map(name -> subject.comparable("unique", name) + " AS " + identifier(name))
              .collect(joining(", "));
      String known =
          subject
              .identifiers("unique", unique.columns())
              .map(column -> column + " IS NOT NULL")
              .collect(joining(" AND "));
      return subject.failure(
          "Check unique " + unique.columns(),
          sql(
              "SELECT "
                  + key
                  + ", count(*) AS times FROM "
                  + subject.whole().get()
                  + " WHERE "
                  + known
                  + " GROUP BY ALL HAVING count(*) > 1"));
    } else if (check instanceof Check.AcceptedValues accepted) {
      Column column = column(subject.columns(), "accepted_values", accepted.column());
      // In a pipeline file a code such as 1 or true is text for a text column.
      String values =
          accepted.values().stream()
              .map(value -> column.type().equals("VARCHAR") ? value.toString() : value)
              .map(Literals::of)
              .collect(joining(", "));
      return subject.failure(
          "Check accepted_values of " + column.name(),
          sql(
              "FROM "
                  + RESULT
                  + " WHERE "
                  + subject.comparable("accepted_values", column.name())
                  + " NOT IN ("
                  + values
                  + ")"));
    } else if (check instanceof Check.MinRows minimum) {
      return subject.rows() >= minimum.rows()
          ? Optional.empty()
          : Optional.of(
              new BadRows(
                  "Check min_rows failed: the query returned "
                      + subject.rows()
                      + ", and needs at least "
                      + minimum.rows()
                      + ".",
                  ""));
    }
    Statement query = requireNonNull(sqlChecks.get(check));
    return subject.failure("SQL " + query.source(), query);
  }

  private static Statement sql(String text) {
    return new Statement("A check", 1, text);
  }
}
