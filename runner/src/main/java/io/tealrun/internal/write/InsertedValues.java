package io.tealrun.internal.write;

import io.tealrun.internal.delta.TableDefinition;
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
record InsertedValues(TableStatementRules rules, Statement query, ValuesList list) {
  private static final String FIELD = "tealrun_of_type_";
  private static final String UNTYPED = "\"NULL\"";

  /** Empty unless the write is an INSERT of a list. */
  static Optional<InsertedValues> of(WriteRequest request, String text) {
    Optional<TableStatementRules> rules = request.rules();
    if (rules.isEmpty() || !rules.get().statement().inserts()) {
      return Optional.empty();
    }
    Statement query = request.query().withText(text);
    return ValuesList.of(query).map(list -> new InsertedValues(rules.get(), query, list));
  }

  /** Whether a column holds values of several types, at most one field being set in each row. */
  static boolean isMixed(DuckType.Struct column) {
    return !column.members().isEmpty()
        && column.members().stream().allMatch(member -> member.name().startsWith(FIELD));
  }

  /** The query, with every value still of its own type, and NULL for DEFAULT. */
  String keepingTypes(Session session) {
    List<List<String>> types = list.rows().size() > 1 ? types(session) : List.of();
    var edits = new Edits(query);
    for (int column = 0; column < width(); column++) {
      Map<String, String> fields = fieldsByType(types, column);
      for (int row = 0; row < list.rows().size(); row++) {
        Cell cell = list.rows().get(row).get(column);
        if (cell.is("DEFAULT")) {

          edits.replace(cell.first().offset(), cell.last().end(), "NULL");
        } else if (fields.size() > 1 && fields.containsKey(types.get(row).get(column))) {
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

  /** Refuses DEFAULT for a column whose default is not NULL. */
  void checkDefaults(TableDefinition table) {
    List<String> listed = rules.columnNames(Optional.of(table));
    List<String> names = listed.isEmpty() ? list.names() : listed;
    for (List<Cell> row : list.rows()) {
      for (int column = 0; column < Math.min(width(), names.size()); column++) {
        if (row.get(column).is("DEFAULT")) {
          table.schema().field(names.get(column)).ifPresent(Conversion::checkOmittable);
        }
      }
    }
  }

  private static void wrap(Edits edits, Cell cell, String before, String after) {
    edits.insert(cell.first().offset(), before).insert(cell.last().end(), after);
  }

  private int width() {
    return list.rows().get(0).size();
  }
}
