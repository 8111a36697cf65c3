package io.tealrun;

import java.util.List;
import java.util.Optional;

/** A condition that a write must meet before it is committed. */
public sealed interface Check {
  /** None of these columns is NULL in the rows written. */
  static Check notNull(String... columns) {
    return new NotNull(List.of(columns));
  }

  /**
   * No two rows of the whole table agree in these columns. Rows with a NULL in one are let pass.
   */
  static Check unique(String... columns) {
    return new Unique(List.of(columns));
  }

  /** The column holds only these values, or NULL, in the rows written. */
  static Check acceptedValues(String column, Object... values) {
    return new AcceptedValues(column, List.of(values));
  }

  /** The query returned at least this many rows. */
  static Check minRows(long rows) {
    return new MinRows(rows);
  }

  /** A query over {@code $result}, the rows written, returns no row. */
  static Check sql(String badRows) {
    return new Sql(badRows);
  }

  /**
   * Each value of the column, other than NULL, is in a table's column, which is given as {@code
   * table.column} or {@code schema.table.column}.
   */
  static Check references(String column, String target) {
    int dot = target.lastIndexOf('.');
    if (dot < 0) {
      throw new InvalidPipelineException(
          "references needs a table and its column, as in customers.id, and has '" + target + "'.");
    }
    return references(
        List.of(column), target.substring(0, dot), List.of(target.substring(dot + 1)));
  }

  /**
   * The columns together match the {@code keys} of a row of a table. Rows with a NULL in one are
   * let pass.
   */
  static Check references(List<String> columns, String table, List<String> keys) {
    return new References(columns, table, keys);
  }

  /** The same check, with the name that errors, warnings and quarantined rows give it. */
  default Check named(String name) {
    return new Configured(condition(), Optional.of(name), onFailure());
  }

  default Optional<String> name() {
    return Optional.empty();
  }

  /** The same check, with what is to happen if it fails. */
  default Check onFailure(OnFailure action) {
    return action == OnFailure.FAIL && name().isEmpty()
        ? condition()
        : new Configured(condition(), name(), action);
  }

  default OnFailure onFailure() {
    return OnFailure.FAIL;
  }

  /** The check without its name and action, which is never a {@link Configured}. */
  default Check condition() {
    return this;
  }

  /**
   * The columns of the checked rows that it names. A check of the row count or in SQL names none.
   */
  default List<String> columns() {
    return List.of();
  }

  /** The same name and action for another condition. */
  default Check withCondition(Check other) {
    return name().map(other.condition()::named).orElseGet(other::condition).onFailure(onFailure());
  }

  /** What happens when a check fails. */
  enum OnFailure {
    /** Nothing is written. */
    FAIL,
    /** All rows are written, and the task's result or the listener is told. */
    WARN,
    /** The bad rows go to the table {@code <table>_quarantine}, and the rest are written. */
    QUARANTINE
  }

  /** A check that has been {@linkplain #named named} or given an {@link OnFailure}. */
  record Configured(Check condition, Optional<String> name, OnFailure onFailure) implements Check {
    public Configured {
      condition = condition.condition();
      if (name.filter(String::isBlank).isPresent()) {
        throw new InvalidPipelineException("The name of a check is empty.");
      } else if (condition instanceof MinRows && onFailure == OnFailure.QUARANTINE) {
        throw new InvalidPipelineException(
            "min_rows has no bad rows to quarantine. Use on_failure fail or warn.");
      }
    }

    @Override
    public List<String> columns() {
      return condition.columns();
    }
  }

  /** See {@link #references(List, String, List)}. */
  record References(List<String> columns, String table, List<String> keys) implements Check {
    public References {
      columns = atLeastOne("references", "column", columns);
      keys = List.copyOf(keys);
      if (keys.size() != columns.size() || keys.contains("")) {
        throw new InvalidPipelineException(
            "references needs one column of " + table + " for each of " + columns + ".");
      } else if (!table.matches("[^.]+(\\.[^.]+){0,2}")) {
        throw new InvalidPipelineException(
            "references names '"
                + table
                + "', which is not a table. Write table.column or schema.table.column.");
      }
    }
  }

  /** See {@link #notNull}. */
  record NotNull(List<String> columns) implements Check {
    public NotNull {
      columns = atLeastOne("not_null", "column", columns);
    }
  }

  /** See {@link #unique}. */
  record Unique(List<String> columns) implements Check {
    public Unique {
      columns = atLeastOne("unique", "column", columns);
    }
  }

  /** See {@link #acceptedValues}. */
  record AcceptedValues(String column, List<Object> values) implements Check {
    public AcceptedValues {
      values = atLeastOne("accepted_values", "value", values);
    }

    @Override
    public List<String> columns() {
      return List.of(column);
    }
  }

  /** See {@link #minRows}. */
  record MinRows(long rows) implements Check {}

  /** See {@link #sql}. */
  record Sql(String badRows) implements Check {}

  private static <T> List<T> atLeastOne(String check, String what, List<T> items) {
    if (items.isEmpty()) {
      throw new InvalidPipelineException(check + " needs at least one " + what + ".");
    }
    return List.copyOf(items);
  }
}
