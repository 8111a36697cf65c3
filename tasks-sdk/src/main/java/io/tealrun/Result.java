package io.tealrun;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The answer to a query. It holds no resources: each method runs the query on the tables as they
 * are at that moment. Threads may share it.
 */
public interface Result {
  /** The names and types of its columns, learnt without running the query. */
  List<Column> columns();

  /** Prints the first 40 rows as a table, and the row count. */
  void show();

  /** The first {@code maxRows} rows drawn as a table, and the row count. */
  default String toTable(int maxRows) {
    return toTable(maxRows, Integer.MAX_VALUE);
  }

  /** As {@link #toTable(int)}, with cells cut and columns left out to fit a width in characters. */
  String toTable(int maxRows, int maxWidth);

  /** Every row: as a record whose components match columns by name, or as its only value. */
  <T> List<T> list(Class<T> type);

  /** Every row as a map from column name to value, in column order. */
  List<Map<String, @Nullable Object>> maps();

  /** The only row, converted as by {@link #list}. Fails on NULL and on any other row count. */
  <T> T value(Class<T> type);

  /** As {@link #value}, but empty when there is no row or the value is NULL. */
  <T> Optional<T> optionalValue(Class<T> type);

  /** The rows, converted as by {@link #list}, in constant memory. The caller closes the stream. */
  <T> Stream<T> stream(Class<T> type);

  /** A cursor over the rows, in constant memory. The caller closes it. */
  Rows rows();

  /**
   * Writes every row as text, in constant memory, and leaves the stream open. A query that fails
   * part-way leaves part of the text.
   */
  void writeTo(OutputStream out, TextFormat format) throws IOException;

  /** Starts writing the rows to a table. */
  ResultWriter write();
}
