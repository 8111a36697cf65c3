package io.tealrun.internal.jdbc;

import static io.tealrun.internal.sql.Quote.identifier;
import static java.util.stream.Collectors.toSet;

import io.tealrun.Column;
import io.tealrun.QueryException;
import io.tealrun.Rows;
import io.tealrun.TableSummary;
import io.tealrun.TealrunException;
import io.tealrun.internal.catalog.TableListing;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.duckdb.DuckRows;
import io.tealrun.internal.duckdb.KeptRows;
import java.sql.DatabaseMetaData;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Lists a lakehouse in the rows and columns that JDBC prescribes. It opens only the tables asked
 * about.
 */
record CatalogRows(JdbcTarget target) {
  static final List<String> TYPES = List.of("TABLE", "VIEW");

  private static final Set<String> INTEGERS =
      Set.of(
          "DATA_TYPE",
          "COLUMN_SIZE",
          "BUFFER_LENGTH",
          "DECIMAL_DIGITS",
          "NUM_PREC_RADIX",
          "NULLABLE",
          "SQL_DATA_TYPE",
          "SQL_DATETIME_SUB",
          "CHAR_OCTET_LENGTH",
          "ORDINAL_POSITION",
          "SOURCE_DATA_TYPE");

  /** A column that a row leaves out is NULL. */
  private static KeptRows rows(String names, Stream<Map<String, Object>> rows) {
    List<Column> columns =
        Stream.of(names.split("\\s+"))
            .map(name -> new Column(name, INTEGERS.contains(name) ? "INTEGER" : "VARCHAR"))
            .toList();
    return new KeptRows(
        columns,
        rows.map(
                row ->
                    columns.stream()
                        .<@Nullable Object>map(column -> row.get(column.name()))
                        .toList())
            .toList());
  }

  KeptRows catalogs() {
    return rows("TABLE_CAT", Stream.of(Map.of("TABLE_CAT", target.catalog())));
  }

  KeptRows tableTypes() {
    return rows("TABLE_TYPE", TYPES.stream().map(type -> Map.of("TABLE_TYPE", type)));
  }

  KeptRows schemas(NameFilter filter) {
    return rows(
        "TABLE_SCHEM TABLE_CATALOG",
        listing().schemas().stream()
            .filter(filter.schemas(target.catalog()))
            .sorted()
            .map(schema -> Map.of("TABLE_SCHEM", schema, "TABLE_CATALOG", target.catalog())));
  }

  KeptRows tables(NameFilter filter, List<String> types) {
    return rows(
        "TABLE_CAT TABLE_SCHEM TABLE_NAME TABLE_TYPE REMARKS TYPE_CAT TYPE_SCHEM TYPE_NAME SELF_REFERENCING_COL_NAME REF_GENERATION",
        matching(filter)
            .filter(table -> types.contains(typeOf(table)))
            .sorted(Comparator.comparing(CatalogRows::typeOf))
            .map(
                table -> {
                  Map<String, Object> row = rowFor(table);
                  row.put("TABLE_TYPE", typeOf(table));
                  table.error().or(table::description).ifPresent(text -> row.put("REMARKS", text));
                  return row;
                }));
  }

  KeptRows columns(NameFilter filter, Predicate<String> columns) {
    return rows(
        """
        TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME DATA_TYPE TYPE_NAME COLUMN_SIZE BUFFER_LENGTH DECIMAL_DIGITS
        NUM_PREC_RADIX NULLABLE REMARKS COLUMN_DEF SQL_DATA_TYPE SQL_DATETIME_SUB CHAR_OCTET_LENGTH ORDINAL_POSITION
        IS_NULLABLE SCOPE_CATALOG SCOPE_SCHEMA SCOPE_TABLE SOURCE_DATA_TYPE IS_AUTOINCREMENT IS_GENERATEDCOLUMN""",
        matching(filter)
            .filter(table -> table.error().isEmpty())
            .flatMap(table -> columnsOf(table).stream())
            .filter(row -> columns.test(String.valueOf(row.get("COLUMN_NAME")))));
  }

  /** A view that no longer works has none, and says why when it is queried. */
  private List<Map<String, Object>> columnsOf(TableSummary table) {
    try (Rows none =
        target.open(
            "FROM %s.%s LIMIT 0".formatted(identifier(table.schema()), identifier(table.name())))) {
      ResultSetMetaData columns = ((DuckRows) none).resultSet().orElseThrow().getMetaData();
      Set<String> required = requiredIn(table);
      List<Map<String, Object>> rows = new ArrayList<>();
      for (int i = 1; i <= columns.getColumnCount(); i++) {
        String name = columns.getColumnLabel(i);
        Map<String, Object> row = rowFor(table);
        row.putAll(
            Map.of(
                "COLUMN_NAME",
                name,
                "DATA_TYPE",
                columns.getColumnType(i),
                "TYPE_NAME",
                columns.getColumnTypeName(i),
                "COLUMN_SIZE",
                columns.getPrecision(i),
                "DECIMAL_DIGITS",
                columns.getScale(i),
                "NULLABLE",
                required.contains(name)
                    ? DatabaseMetaData.columnNoNulls
                    : DatabaseMetaData.columnNullable,
                "IS_NULLABLE",
                required.contains(name) ? "NO" : "YES",
                "ORDINAL_POSITION",
                i,
                "IS_AUTOINCREMENT",
                "",
                "IS_GENERATEDCOLUMN",
                ""));
        Optional.ofNullable(table.columnComments().get(name))
            .ifPresent(text -> row.put("REMARKS", text));
        rows.add(row);
      }
      return rows;
    } catch (QueryException e) {
      if (!table.isView()) {
        throw e;
      }
      return List.of();
    } catch (SQLException e) {
      throw new TealrunException("Cannot describe " + table.name() + ": " + e.getMessage(), e);
    }
  }

  private Set<String> requiredIn(TableSummary table) {
    return target.lakehouse().table(new TableName(table.schema(), table.name())).recent().stream()
        .flatMap(snapshot -> snapshot.definition().schema().fields().stream())
        .filter(field -> !field.nullable())
        .map(Field::name)
        .collect(toSet());
  }

  private TableListing listing() {
    return new TableListing(target.lakehouse());
  }

  private Stream<TableSummary> matching(NameFilter filter) {
    return listing().tables(filter.schemas(target.catalog()), filter.tables()).stream()
        .sorted(Comparator.comparing(TableSummary::schema).thenComparing(TableSummary::name));
  }

  private Map<String, Object> rowFor(TableSummary table) {
    return new HashMap<>(
        Map.of(
            "TABLE_CAT",
            target.catalog(),
            "TABLE_SCHEM",
            table.schema(),
            "TABLE_NAME",
            table.name()));
  }

  private static String typeOf(TableSummary table) {
    return table.isView() ? "VIEW" : "TABLE";
  }
}
