package io.tealrun.spark;

import static java.util.function.Predicate.not;
import static java.util.stream.Collectors.joining;

import io.tealrun.Check;
import io.tealrun.Column;
import io.tealrun.Mode;
import io.tealrun.QueryException;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.delta.DeltaType;
import io.tealrun.internal.delta.DeltaType.Primitive;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.write.AcceptedValues;
import io.tealrun.internal.write.RowChecks;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * The queries by which Spark finds the rows that fail a check, among those called {@link
 * RowChecks#RESULT}.
 *
 * @param written the table's definition after the write
 * @param base the table before it
 */
record SparkChecks(
    SparkTask task, TableDefinition written, PinnedTables pinned, Optional<TableSnapshot> base) {
  private static final String TEXT = Primitive.STRING.sql();

  SparkQuery badRows(Check check) {
    Check condition = check.condition();
    if (condition instanceof Check.NotNull notNull) {
      return rowsWhere(
          notNull.columns().stream()
              .map(name -> quoted(own("not_null", name)) + " IS NULL")
              .collect(joining(" OR ")));
    } else if (condition instanceof Check.AcceptedValues accepted) {
      Column column = own("accepted_values", accepted.column());
      String values =
          AcceptedValues.of(column, accepted.values()).stream()
              .map(SparkParameters::literal)
              .collect(joining(", "));
      return rowsWhere(quoted(column) + " NOT IN (" + values + ")");
    } else if (condition instanceof Check.Unique unique) {
      return repeatedKeys(unique);
    } else if (condition instanceof Check.References references) {
      return orphans(references);
    }
    return Objects.requireNonNull(task.sqlChecks().get(check));
  }

  private SparkQuery repeatedKeys(Check.Unique check) {
    List<Column> key =
        check.columns().stream().map(name -> own("unique", name)).distinct().toList();
    String names = key.stream().map(SparkChecks::quoted).collect(joining(", "));
    String known =
        key.stream().map(column -> quoted(column) + " IS NOT NULL").collect(joining(" AND "));
    return query(
        "SELECT %s, count(*) AS times FROM %s WHERE %s GROUP BY %1$s HAVING count(*) > 1"
            .formatted(names, tableAfter(key), known));
  }

  /** Some columns of the table once the write is made. A row that lacks one may be left out. */
  private String tableAfter(List<Column> columns) {
    String select =
        columns.stream()
            .map(SparkChecks::quoted)
            .distinct()
            .collect(joining(", ", "SELECT ", " FROM "));
    boolean keepsRows =
        task.mode() == Mode.APPEND
            && base.filter(table -> columns.stream().allMatch(column -> hasValuesOf(table, column)))
                .isPresent();
    String earlier =
        keepsRows ? " UNION ALL " + select + pinned.cloneOf(task.table(), source()) : "";
    return "(" + select + RowChecks.RESULT + earlier + ")";
  }

  /**
   * Throws if the write adds fields to the column, since Spark cannot compare it with what it was.
   */
  private boolean hasValuesOf(TableSnapshot table, Column column) {
    Optional<String> type =
        table
            .definition()
            .schema()
            .field(column.name())
            .map(Field::type)
            .filter(not(Primitive.VOID::equals))
            .map(DeltaType::sql);
    if (type.filter(not(column.type()::equals)).isPresent()) {
      throw new QueryException(
          "%s cannot compare %s on Spark while the write changes its type. Alter the column first."
              .formatted(source(), column.name()));
    }
    return type.isPresent();
  }

  private SparkQuery orphans(Check.References check) {
    TableName parent =
        task.names()
            .find(List.of(check.table().split("\\.", -1)))
            .orElseThrow(
                () ->
                    new QueryException(
                        "references names " + check.table() + ", which is not a table."));
    boolean isOwn = task.lakehouse().name(task.table().parts()).equals(Optional.of(parent));
    List<Column> parentColumns =
        (isOwn ? written : pinned.snapshot(parent, source()).definition()).columns();
    List<Column> keys =
        check.keys().stream()
            .map(key -> RowChecks.column(parentColumns, "references to " + check.table(), key))
            .toList();
    List<String> known = new ArrayList<>();
    List<String> same = new ArrayList<>();
    for (int i = 0; i < keys.size(); i++) {
      Column column = own("references", check.columns().get(i));
      known.add("child." + quoted(column) + " IS NOT NULL");
      same.add(value("child", column, keys.get(i)) + " = " + value("parent", keys.get(i), column));
    }
    return query(
        "SELECT child.* FROM %s child LEFT ANTI JOIN %s parent ON %s WHERE %s"
            .formatted(
                RowChecks.RESULT,
                isOwn ? tableAfter(keys) : pinned.cloneOf(parent, source()),
                String.join(" AND ", same),
                String.join(" AND ", known)));
  }

  /** Text is compared with any other type as text, or 007 would be found under 7. */
  private static String value(String row, Column column, Column other) {
    String value = row + "." + quoted(column);
    return other.type().equals(TEXT) ? "CAST(" + value + " AS STRING)" : value;
  }

  private Column own(String check, String name) {
    return RowChecks.column(written.columns(), check, name);
  }

  private static String quoted(Column column) {
    return SparkDialect.name(column.name());
  }

  private SparkQuery rowsWhere(String condition) {
    return query("SELECT * FROM " + RowChecks.RESULT + " WHERE " + condition);
  }

  private SparkQuery query(String sql) {
    return new SparkQuery(source(), sql, Map.of());
  }

  private String source() {
    return "A check of " + task.table();
  }
}
