package io.tealrun;

import java.util.List;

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
