package io.tealrun.internal.source;

import static io.tealrun.internal.sql.Quote.identifier;

import io.tealrun.TealrunException;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A column of a database's result, and how its values reach DuckDB unchanged. */
record JdbcColumn(int index, String name, String databaseType, JdbcType type, Dialect dialect) {
  static List<JdbcColumn> all(ResultSetMetaData result, Dialect dialect) throws SQLException {
    List<JdbcColumn> columns = new ArrayList<>();
    Set<String> names = new HashSet<>();
    for (int i = 1; i <= result.getColumnCount(); i++) {
      String name = result.getColumnLabel(i);
      if (name.isEmpty() || !names.add(name.toLowerCase(Locale.ROOT))) {
        throw new TealrunException(
            "Column "
                + i
                + " of the database query, "
                + identifier(name)
                + ", needs a name of its own. Give it one with AS.");
      }
      String databaseType = result.getColumnTypeName(i);
      JdbcType type = dialect.type(result, i);
      if (type == null) {
        throw new TealrunException(
            "Column %s has the database type %s, which cannot be loaded. %s"
                .formatted(name, databaseType, remedy(name, dialect)));
      }
      columns.add(new JdbcColumn(i, name, databaseType, type, dialect));
    }
    return columns;
  }

  @Nullable Object read(ResultSet row, long number) {
    try {
      return type.read(row, index);
    } catch (UnloadableValueException e) {
      throw new TealrunException(
          unloadable(number) + ": " + e.getMessage() + ". " + remedy(e.conversion(name, dialect)));
    } catch (SQLException | ArithmeticException | DateTimeException e) {
      // Reports leave out what follows "Error: ", since a driver may quote the value.
      throw new TealrunException(
          unloadable(number) + ". " + remedy(name, dialect) + " Driver Error: " + e.getMessage());
    }
  }

  private String unloadable(long row) {
    return "Column %s (%s) holds a value that cannot be loaded exactly, in row %s of the result"
        .formatted(name, databaseType, row);
  }

  String definition() {
    return identifier(name) + " " + type.staged();
  }

  /** The column in the query that reads the loaded rows. */
  String selection() {
    return type.convert(identifier(name)) + " AS " + identifier(name);
  }

  Optional<String> notice() {
    return Optional.ofNullable(type.notice()).map(words -> "Column " + name + " " + words + ".");
  }

  private static String remedy(String name, Dialect dialect) {
    return remedy(dialect.asText(name));
  }

  private static String remedy(String conversion) {
    return "Convert it in the query, as in " + conversion + ".";
  }
}
