package io.tealrun.internal.write;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.tealrun.Check;
import io.tealrun.CheckFailedException;
import io.tealrun.Column;
import io.tealrun.QueryException;
import io.tealrun.TealrunException;
import io.tealrun.internal.catalog.Lakehouse;
import io.tealrun.internal.catalog.LakehouseSession;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.delta.DeltaType.Struct;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.sql.ParsedStatement;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.sql.Suggestions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A task's checks, which run on the relation called {@link #RESULT}.
 *
 * @param sqlChecks the query for each {@link Check.Sql}, and the one by which each {@link
 *     Check.References} reads its table
 */
public record RowChecks(List<Check> checks, Map<Check, Statement> sqlChecks) {
  /** What {@code $result} stands for. Stored digests of SQL depend on this name. */
  public static final String RESULT = "tealrun_result";

  /** The schema for rows that go to a file or a view. */
  static final Struct NO_TABLE = new Struct(List.of());

  /**
   * The rows that are checked.
   *
   * @param whole names the relation within which keys must be unique; asked only if needed
   * @param target the table or view that they are for, if any
   * @param schema that of the table that they are for; without columns if there is none
   * @param unique may know a part of the whole that has all its repeated keys
   */
  public record Subject(
      LakehouseSession session,
      List<Column> columns,
      long rows,
      Supplier<String> whole,
      Optional<TableName> target,
      Struct schema,
      UniqueKeys unique) {
    Subject(
        LakehouseSession session,
        List<Column> columns,
        long rows,
        Supplier<String> whole,
        Optional<TableName> target,
        Struct schema) {
      this(session, columns, rows, whole, target, schema, check -> whole.get());
    }

    public Subject(
        LakehouseSession session, List<Column> columns, long rows, Supplier<String> whole) {
      this(session, columns, rows, whole, Optional.empty(), NO_TABLE);
    }
  }

  /** Tells where to look for repeated keys. */
  interface UniqueKeys {
    /** A relation that has every row whose key is repeated. */
    String mayRepeatIn(Check.Unique check);

    /** Hears that no key is. */
    default void passed(Check.Unique check) {}
  }

  /** Substitutes parameters in the checks of {@code task}. */
  public static RowChecks of(
      List<Check> checks,
      List<ParsedStatement> script,
      Map<String, @Nullable Object> params,
      String task) {
    return of(checks, task, new OptionText(script, params)::query);
  }

  /** Checks that a cluster runs. The SQL of one is in its dialect, so only its place is kept. */
  static RowChecks ofCluster(List<Check> checks, String task) {
    return of(checks, task, (source, sql) -> new Statement(source, 1, "FROM " + RESULT));
  }

  /** What errors call the check at an index of a task's. */
  public static String source(int index, String task) {
    return "check " + (index + 1) + " of " + task;
  }

  private static RowChecks of(
      List<Check> checks, String task, BiFunction<String, String, Statement> queryAt) {
    Map<Check, Statement> sqlChecks = new HashMap<>();
    for (int i = 0; i < checks.size(); i++) {
      Check check = checks.get(i);
      String source = source(i, task);
      if (check.condition() instanceof Check.Sql sql) {
        sqlChecks.put(check, queryAt.apply(source, sql.badRows()));
      } else if (check.condition() instanceof Check.References references) {
        sqlChecks.put(check, new Statement(source, 1, new ForeignKey(references).tableQuery()));
      }
    }
    return new RowChecks(checks, sqlChecks);
  }

  /** The users' SQL in them, in order. */
  public List<Statement> statements() {
    return checks.stream().map(sqlChecks::get).filter(Objects::nonNull).toList();
  }

  /** Those of {@link #statements} by which a write to a table refers to that table itself. */
  public List<Statement> selfReferences(TableName table, Lakehouse lakehouse) {
    return checks.stream()
        .filter(
            check ->
                ForeignKey.of(check)
                    .flatMap(key -> lakehouse.name(key.tableName()))
                    .equals(Optional.of(table)))
        .map(this::statement)
        .toList();
  }

  /** Whether any of them sends rows to a quarantine table. */
  public boolean quarantine() {
    return !quarantining().checks().isEmpty();
  }

  /** Whether any needs {@link #RESULT}, and not just its subject's count or keys. */
  boolean needResult() {
    return checks.stream()
        .map(Check::condition)
        .anyMatch(check -> !(check instanceof Check.MinRows || check instanceof Check.Unique));
  }

  /** Those that take rows out of the query. */
  RowChecks quarantining() {
    return only(check -> check.onFailure() == Check.OnFailure.QUARANTINE);
  }

  private RowChecks only(Predicate<Check> wanted) {
    return new RowChecks(checks.stream().filter(wanted).toList(), sqlChecks);
  }

  /** Those that judge the rows that are written. */
  RowChecks judging() {
    return only(check -> check.onFailure() != Check.OnFailure.QUARANTINE);
  }

  Statement statement(Check check) {
    return requireNonNull(sqlChecks.get(check));
  }

  /** As {@link #judge}, with the warnings going to the task's result. */
  public void run(Subject subject, String consequence) {
    judge(subject, consequence).forEach(subject.session().snapshots()::noteForResult);
  }

  /**
   * Runs all checks. If any fails that must not, the message starts with {@code consequence}.
   *
   * @return the warnings, which hold no values of rows
   */
  List<String> judge(Subject subject, String consequence) {
    return judge(subject, new CheckSql(this, subject)::badRows, consequence);
  }

  /** The same, with {@code search} finding the rows that fail a check. */
  List<String> judge(
      Subject subject, Function<Check, Optional<BadRows>> search, String consequence) {
    Map<Check, BadRows> failures = new LinkedHashMap<>();
    List<String> warnings = new ArrayList<>();
    for (Check check : checks) {
      Optional<BadRows> found = failure(check, subject, search);
      if (found.isEmpty() && check.condition() instanceof Check.Unique unique) {
        subject.unique().passed(unique);
      }
      if (check.onFailure() == Check.OnFailure.WARN) {
        found.ifPresent(rows -> warnings.add("Warning: " + rows.withoutExamples()));
      } else {
        found.ifPresent(rows -> failures.put(check, rows));
      }
    }
    if (!failures.isEmpty()) {
      throw new CheckFailedException(
          message(consequence, failures.values().stream().map(BadRows::withExamples)),
          message(consequence, failures.values().stream().map(BadRows::withoutExamples)),
          failures.keySet());
    }
    return warnings;
  }

  /** Throws if a check names what is not there. Reads no rows. */
  public void bind(LakehouseSession session, List<Column> columns) {
    bind(session, columns, Optional.empty(), NO_TABLE);
  }

  void bind(
      LakehouseSession session, List<Column> columns, Optional<TableName> target, Struct schema) {
    var sql = new CheckSql(this, new Subject(session, columns, 0, () -> RESULT, target, schema));
    for (Check check : checks) {
      if (check.condition() instanceof Check.Unique unique) {
        unique.columns().forEach(name -> column(columns, "unique", name));
      } else if (check.condition() instanceof Check.Sql) {
        session.query(sql.written(check), session.duckdb()::describe);
      } else if (!(check.condition() instanceof Check.MinRows)) {
        sql.badIf(check);
      }
    }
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

  /** What a check asks for, without any values. */
  String describe(Check check) {
    Check condition = check.condition();
    if (condition instanceof Check.NotNull notNull) {
      return "not_null " + notNull.columns();
    } else if (condition instanceof Check.Unique unique) {
      return "unique " + unique.columns();
    } else if (condition instanceof Check.AcceptedValues accepted) {
      return "accepted_values of " + accepted.column();
    } else if (condition instanceof Check.References references) {
      return "references "
          + references.columns()
          + " to "
          + references.table()
          + " "
          + references.keys();
    }
    return condition instanceof Check.MinRows ? "min_rows" : "SQL " + statement(check).source();
  }

  String title(Check check) {
    return check
        .name()
        .map(name -> "Check '" + name + "' (" + describe(check) + ")")
        .orElse((check.condition() instanceof Check.Sql ? "" : "Check ") + describe(check));
  }

  private Optional<BadRows> failure(
      Check check, Subject subject, Function<Check, Optional<BadRows>> search) {
    if (check.condition() instanceof Check.MinRows minimum) {
      return subject.rows() >= minimum.rows()
          ? Optional.empty()
          : Optional.of(
              new BadRows(
                  "%s failed: the query returned %s, and needs at least %s."
                      .formatted(title(check), subject.rows(), minimum.rows()),
                  ""));
    }
    return search.apply(check).map(found -> found.after(title(check) + " failed on "));
  }
}
