package io.tealrun.internal.duckdb;

import io.tealrun.Column;
import io.tealrun.Result;
import io.tealrun.ResultWriter;
import io.tealrun.Rows;
import io.tealrun.TealrunException;
import io.tealrun.TextFormat;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** The lazy result of a query: each method that needs rows runs the query again. */
public final class QueryResult implements Result {
  private static final int SHOWN_ROWS = 40;

  private final Function<Expected, Rows> open;
  private final Supplier<List<Column>> columns;
  private final IntFunction<TextTable> table;
  private final Supplier<ResultWriter> writer;

  /** A result whose rows are few enough to count by reading them. */
  public QueryResult(Supplier<Rows> open, Supplier<ResultWriter> writer) {
    this(
        expected -> open.get(),
        () -> columnsOf(open.get()),
        maxRows -> draw(open.get(), maxRows),
        writer);
  }

  /** {@code table} draws up to a given number of rows, with the count of all. */
  public QueryResult(
      Function<Expected, Rows> open,
      Supplier<List<Column>> columns,
      IntFunction<TextTable> table,
      Supplier<ResultWriter> writer) {
    this.columns = columns;
    this.open = open;
    this.table = table;
    this.writer = writer;
  }

  /** Closes the rows. */
  public static List<Column> columnsOf(Rows rows) {
    try (rows) {
      return rows.columns();
    }
  }

  @Override
  public List<Column> columns() {
    return columns.get();
  }

  @Override
  public void show() {
    System.out.print(toTable(SHOWN_ROWS));
  }

  @Override
  public String toTable(int maxRows, int maxWidth) {
    if (maxRows < 0) {
      throw new TealrunException("maxRows is " + maxRows + ", and cannot be negative.");
    }
    return table.apply(maxRows).toText(maxWidth);
  }

  /** Reads and closes the rows, and draws the first of them with their count. */
  public static TextTable draw(Rows rows, int maxRows) {
    try (rows) {
      return TextTable.of(rows, maxRows, read -> read);
    }
  }

  @Override
  public <T> List<T> list(Class<T> type) {
    try (Stream<T> stream = stream(type)) {
      return stream.toList();
    }
  }

  @Override
  public List<Map<String, @Nullable Object>> maps() {
    try (Stream<Map<String, @Nullable Object>> stream =
        mapped(RowMapper::toMaps, Expected.FEW_ROWS)) {
      return stream.toList();
    }
  }

  @Override
  public <T> T value(Class<T> type) {
    List<T> found = atMostOne(type);
    if (found.isEmpty()) {
      throw new TealrunException("The query gave no row. Use optionalValue if that can happen.");
    }
    T value = found.get(0);
    if (value == null) {
      throw new TealrunException("The query gave NULL. Use optionalValue if that can happen.");
    }
    return value;
  }

  @Override
  public <T> Optional<T> optionalValue(Class<T> type) {
    return atMostOne(type).stream().filter(Objects::nonNull).findFirst();
  }

  private <T> List<T> atMostOne(Class<T> type) {
    try (Stream<T> stream =
        mapped(columns -> RowMapper.to(Conversions.boxed(type), columns), Expected.FEW_ROWS)) {
      List<T> found = stream.limit(2).toList();
      if (found.size() > 1) {
        throw new TealrunException("The query gave more than one row. Use list, or add LIMIT 1.");
      }
      return found;
    }
  }

  @Override
  public <T> Stream<T> stream(Class<T> type) {
    return mapped(columns -> RowMapper.to(type, columns), Expected.MANY_ROWS);
  }

  private <T> Stream<T> mapped(Function<List<Column>, RowMapper<T>> mapperFor, Expected expected) {
    Rows rows = open.apply(expected);
    try {
      RowMapper<T> mapper = mapperFor.apply(rows.columns());
      var mapped =
          new Spliterators.AbstractSpliterator<T>(Long.MAX_VALUE, Spliterator.ORDERED) {
            @Override
            public boolean tryAdvance(Consumer<? super T> action) {
              if (!rows.next()) {
                return false;
              }
              action.accept(mapper.map(rows));
              return true;
            }
          };
      return StreamSupport.stream(mapped, false).onClose(rows::close);
    } catch (RuntimeException e) {
      rows.close();
      throw e;
    }
  }

  @Override
  public Rows rows() {
    return open.apply(Expected.MANY_ROWS);
  }

  /**
   * As {@link #rows}, over a result set of the driver's wherever DuckDB makes the rows as they are
   * read.
   */
  public Rows resultSetRows() {
    return open.apply(Expected.FEW_ROWS);
  }

  @Override
  public void writeTo(OutputStream out, TextFormat format) throws IOException {
    try (Rows rows = rows()) {
      if (format == TextFormat.JSON) {
        JsonOutput.write(rows, out);
      } else {
        CsvOutput.write(rows, out, format == TextFormat.VERBATIM_CSV);
      }
    }
  }

  @Override
  public ResultWriter write() {
    return writer.get();
  }
}
