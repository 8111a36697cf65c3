package io.tealrun.internal.source;

import static io.tealrun.internal.sql.Quote.identifier;

import com.fasterxml.jackson.databind.node.TextNode;
import io.tealrun.TealrunException;
import io.tealrun.internal.catalog.LakehouseSession;
import io.tealrun.internal.duckdb.RowAppender;
import io.tealrun.internal.sql.Quote;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Loads Java records or maps in one pass. Columns and decimal scales are known only after the last
 * row, so rows wait in DuckDB as JSON text and get their types when they are read.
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
    var columns = new JavaRows();
    try {
      declared.ifPresent(columns::declare);
    } catch (BadValueException e) {
      throw new TealrunException("Cannot register " + name + e.getMessage(), e);
    }
    session.duckdb().execute("CREATE TEMP TABLE " + identifier(table) + " (text VARCHAR)");
    try (RowAppender texts = session.duckdb().appendTo(table)) {
      long number = 0;
      for (Object row : rows) {
        texts.add(json(columns, row, ++number));
      }
      texts.flush();
    }
    if (columns.shape().fields().isEmpty()) {
      throw new TealrunException(
          "Cannot register "
              + name
              + ": no row says what its columns are. Pass the record class too.");
    }
    // from_json would turn a value that does not fit into NULL, so CAST gives the types.
    String asText = TextNode.valueOf(columns.shape().textType()).toString();
    return "SELECT unnest(CAST(from_json(text, %s) AS %s)) FROM temp.main.%s"
        .formatted(Quote.string(asText), columns.shape().type(null), Quote.identifier(table));
  }

  private String json(JavaRows columns, @Nullable Object row, long number) {
    if (!(row instanceof Record || row instanceof Map)) {
      throw new TealrunException(
          "%s is %s, not a record or a map."
              .formatted(
                  place(number), row == null ? "null" : "a " + row.getClass().getTypeName()));
    }
    try {
      return columns.add(row).toString();
    } catch (BadValueException e) {
      throw new TealrunException(place(number) + e.getMessage(), e);
    }
  }

  private String place(long row) {
    return "Cannot register " + name + ": row " + row;
  }
}
