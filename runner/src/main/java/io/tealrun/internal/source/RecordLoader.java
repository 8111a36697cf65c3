package io.tealrun.internal.source;

import static io.tealrun.internal.sql.Quote.identifier;

import io.tealrun.TealrunException;
import io.tealrun.internal.catalog.LakehouseSession;
import io.tealrun.internal.duckdb.RowAppender;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Loads Java records or maps in one pass. Columns and decimal scales are known only after the last
 * row, so rows wait in DuckDB as JSON text and get their types when they are read. Records that are
 * known to be of one class take the quicker way of {@link RecordColumns}.
 */
public final class RecordLoader implements Loader {
  private final String name;
  private final Optional<Class<? extends Record>> declared;
  private final Iterable<?> rows;

  public RecordLoader(String name, Optional<Class<? extends Record>> declared, Iterable<?> rows) {
    this.name = name;
    this.declared = declared;
    this.rows = rows;
  }

  @Override
  public String load(LakehouseSession session, String table) {
    var shapes = new JavaRows();
    Optional<RecordColumns> columns;
    try {
      columns = soleClass().map(type -> new RecordColumns(shapes, type));
    } catch (BadValueException e) {
      throw new TealrunException(
          (declared.isPresent() ? "Cannot register " + name : place(1)) + e.getMessage(), e);
    }
    if (columns.isPresent()) {
      requireColumns(shapes);
    }

    session
        .duckdb()
        .execute(
            "CREATE TEMP TABLE %s (%s)"
                .formatted(
                    identifier(table),
                    columns.map(RecordColumns::definition).orElse("text VARCHAR")));
    // Otherwise the driver commits every few thousand rows, which takes most of the time.
    session.duckdb().execute("BEGIN");
    long number = 0;
    try (RowAppender appender = session.duckdb().appendTo(table)) {
      for (Object row : rows) {
        checkIsRow(row, ++number);
        if (columns.isPresent()) {
          appender.add(columns.get().row(row));
        } else {
          appender.add(shapes.add(row).toString());
        }
      }
      appender.flush();
    } catch (BadValueException e) {
      throw new TealrunException(place(number) + e.getMessage(), e);
    }
    session.duckdb().execute("COMMIT");
    requireColumns(shapes);
    return "SELECT %s FROM temp.main.%s"
        .formatted(
            columns
                .map(RecordColumns::select)
                .orElseGet(() -> "unnest(" + shapes.shape().fromText("text") + ")"),
            identifier(table));
  }

  /**
   * A list can be looked through beforehand, where another iterable may give its rows only once.
   */
  private Optional<Class<? extends Record>> soleClass() {
    if (declared.isEmpty()
        && rows instanceof List<?> list
        && !list.isEmpty()
        && list.get(0) instanceof Record first
        && list.stream().allMatch(first.getClass()::isInstance)) {
      return Optional.of(first.getClass());
    }
    return declared;
  }

  private void requireColumns(JavaRows shapes) {
    if (shapes.shape().fields().isEmpty()) {
      throw new TealrunException(
          "Cannot register "
              + name
              + ": no row says what its columns are. Pass the record class too.");
    }
  }

  private void checkIsRow(@Nullable Object row, long number) {
    if (!(row instanceof Record || row instanceof Map)) {
      throw new TealrunException(
          "%s is %s, not a record or a map."
              .formatted(
                  place(number), row == null ? "null" : "a " + row.getClass().getTypeName()));
    }
  }

  private String place(long row) {
    return "Cannot register " + name + ": row " + row;
  }
}
