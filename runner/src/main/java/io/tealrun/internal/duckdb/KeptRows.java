package io.tealrun.internal.duckdb;

import io.tealrun.Column;
import io.tealrun.Rows;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A small result held in memory, for a statement whose side effects forbid running it again. */
public record KeptRows(List<Column> columns, List<List<@Nullable Object>> rows) {
  /** No columns and no rows. */
  public static final KeptRows NONE = new KeptRows(List.of(), List.of());

  /** A count of changed rows; negative if the statement has none. */
  public static KeptRows changed(long count) {
    return count < 0
        ? NONE
        : new KeptRows(List.of(new Column("Count", "BIGINT")), List.of(List.of(count)));
  }

  static KeptRows of(Rows cursor) {
    try (cursor) {
      List<List<@Nullable Object>> rows = new ArrayList<>();
      while (cursor.next()) {
        rows.add(IntStream.range(0, cursor.columns().size()).mapToObj(cursor::get).toList());
      }
      return new KeptRows(cursor.columns(), rows);
    }
  }

  public KeptRows plus(List<@Nullable Object> row) {
    return new KeptRows(columns, Stream.concat(rows.stream(), Stream.of(row)).toList());
  }

  /** All the rows as a table, without the count that would follow it. */
  public String draw() {
    String table = draw(rows.size(), rows.size()).toText(Integer.MAX_VALUE).stripTrailing();
    return table.substring(0, table.lastIndexOf('\n'));
  }

  /** The first {@code maxRows} rows as a table, followed by {@code count}. */
  public TextTable draw(int maxRows, long count) {
    return TextTable.of(open(), maxRows, read -> count);
  }

  public Rows open() {
    return new Rows() {
      private int row = -1;

      @Override
      public List<Column> columns() {
        return columns;
      }

      @Override
      public boolean next() {
        return ++row < rows.size();
      }

      @Override
      public @Nullable Object get(int column) {
        return rows.get(row).get(column);
      }

      @Override
      public void close() {}
    };
  }
}
