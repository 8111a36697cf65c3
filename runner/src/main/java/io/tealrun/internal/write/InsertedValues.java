package io.tealrun.internal.write;

import io.tealrun.internal.duckdb.DuckType;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.sql.Edits;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.sql.ValuesList;
import io.tealrun.internal.sql.ValuesList.Cell;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The VALUES list of an INSERT. DuckDB would give the values of a column one type, and round them
 * to it. So where their types differ, each goes into a struct, in a field that is for its type, and
 * {@link Conversion} converts each field on its own.
 */
record InsertedValues(Statement query, ValuesList list) {
  private static final String FIELD = "tealrun__of_type_";
  private static final String DEFAULT = FIELD + "default";
  private static final String UNTYPED = "\"NULL\"";

  /** Empty unless the write is an INSERT of a list. */
  static Optional<InsertedValues> of(WriteRequest request, String text) {
    Optional<TableStatementRules> rules = request.rules();
    if (rules.isEmpty() || !rules.get().statement().inserts()) {
      return Optional.empty();
    }
    Statement query = request.query().withText(text);
    return ValuesList.of(query).map(list -> new InsertedValues(query, list));
  }

  /** Whether a column holds values of several types, at most one field being set in each row. */
  static boolean isMixed(DuckType.Struct column) {
    return !column.members().isEmpty()
        && column.members().stream().allMatch(member -> member.name().startsWith(FIELD));
  }

  /** The fields of such a column that hold values. */
  static List<DuckType.Member> typed(DuckType.Struct mixed) {
    return mixed.members().stream().filter(member -> !member.name().equals(DEFAULT)).toList();
  }

  /** The condition that a value was written as DEFAULT; empty if none in its column was. */
  static Optional<String> isDefault(DuckType column, String value) {
    return column instanceof DuckType.Struct mixed
            && isMixed(mixed)
            && !typed(mixed).equals(mixed.members())
        ? Optional.of(value + "." + DEFAULT + " IS NOT NULL")
        : Optional.empty();
  }

  /**
   * The query, with every value still of its own type. DEFAULT is NULL, unless the table has {@code
   * computed} columns: then it gets a field of its own.
   */
  String keepingTypes(Session session, boolean computed) {
    List<List<String>> types = list.rows().size() > 1 ? types(session) : List.of();
    var edits = new Edits(query);
    for (int column = 0; column < width(); column++) {
      Map<String, String> fields = fieldsByType(types, column);
      boolean marked = computed && hasDefault(column);
      for (int row = 0; row < list.rows().size(); row++) {
        Cell cell = list.rows().get(row).get(column);
        if (cell.is("DEFAULT")) {

          edits.replace(
              cell.first().offset(),
              cell.last().end(),
              marked ? "{" + DEFAULT + ": true}" : "NULL");
        } else if (fields.size() > (marked ? 0 : 1)
            && fields.containsKey(types.get(row).get(column))) {
          wrap(edits, cell, "{" + fields.get(types.get(row).get(column)) + ": (", ")}");
        }
      }
    }
    return edits.apply().text();
  }

  private static Map<String, String> fieldsByType(List<List<String>> types, int column) {
    Map<String, String> fields = new LinkedHashMap<>();
    for (List<String> row : types) {
      if (!row.get(column).equals(UNTYPED)) {
        fields.putIfAbsent(row.get(column), FIELD + fields.size());
      }
    }
    return fields;
  }

  /** The type of each value, by row and column. */
  private List<List<String>> types(Session session) {
    var edits = new Edits(query);
    for (List<Cell> row : list.rows()) {
      for (Cell cell : row) {
        if (cell.is("DEFAULT")) {
          edits.replace(cell.first().offset(), cell.last().end(), "typeof(NULL)");
        } else {
          wrap(edits, cell, "typeof(", ")");
        }
      }
    }
    return session.list(
        edits.apply().text(),
        row -> {
          List<String> types = new ArrayList<>();
          while (types.size() < width()) {
            types.add(row.getString(types.size() + 1));
          }
          return types;
        });
  }

  private boolean hasDefault(int column) {
    return list.rows().stream().anyMatch(row -> row.get(column).is("DEFAULT"));
  }

  private static void wrap(Edits edits, Cell cell, String before, String after) {
    edits.insert(cell.first().offset(), before).insert(cell.last().end(), after);
  }

  private int width() {
    return list.rows().get(0).size();
  }
}
