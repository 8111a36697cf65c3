package io.tealrun.internal.write;

import static io.tealrun.internal.sql.Quote.identifier;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import io.tealrun.Column;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.util.Digest;
import io.tealrun.internal.util.Json;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * A task state that remembers columns of the table for its keys. They are stored by physical name
 * and read in their present types, so a column can be renamed, widened or added meanwhile.
 */
final class KeyedState {
  /**
   * The starts of the stored names of a value, and of the flag that tells its NULL from its
   * absence.
   */
  private static final String VALUE = "value_";

  private static final String HAS = "has_";
  private static final String ROWS = "tealrun_state_rows";

  private final EventSql sql;
  private final List<Field> identity;
  private final List<Field> values;
  private final TaskState state;

  /**
   * {@code identity} tells one row from another. Each set of such columns has a state of its own.
   */
  KeyedState(
      Transaction transaction,
      EventSql sql,
      String name,
      List<Field> identity,
      List<Field> values) {
    this.sql = sql;
    this.identity = identity.stream().sorted(Comparator.comparing(this::storedName)).toList();
    this.values = values;
    this.state =
        transaction.state(
            name
                + ":"
                + Digest.of(Json.print(this.identity.stream().map(this::storedName).toList())),
            eachKey(i -> "k" + i, ", "));
  }

  private String eachKey(IntFunction<String> text, String separator) {
    return IntStream.range(0, identity.size()).mapToObj(text).collect(joining(separator));
  }

  private String storedName(Field column) {
    return sql.writer()
        .definition()
        .schema()
        .field(column.name())
        .orElse(column)
        .physicalName()
        .toLowerCase(Locale.ROOT);
  }

  /** The name of the flag for one of the values. */
  static String has(Field column) {
    return identifier("tealrun_" + HAS + column.name());
  }

  /** A relation of its rows, under the table's names. A value that was not stored is NULL. */
  String rows() {
    String stored = state.query().orElse(null);
    List<Column> present = stored == null ? List.of() : sql.duckdb().describe(stored);
    List<String> columns = new ArrayList<>();
    for (int i = 0; i < identity.size(); i++) {
      columns.add(cast(stored == null ? "NULL" : "k" + i, identity.get(i)));
    }
    for (Field column : values) {
      String name = storedName(column);
      boolean isStored = present.stream().anyMatch(found -> found.name().equals(VALUE + name));
      columns.add(cast(isStored ? identifier(VALUE + name) : "NULL", column));
      columns.add(
          (isStored ? identifier(HAS + name) + " IS NOT NULL" : "false") + " AS " + has(column));
    }
    return "(SELECT "
        + String.join(", ", columns)
        + (stored == null ? " WHERE false)" : " FROM (" + stored + "))");
  }

  private static String cast(String value, Field column) {
    return "CAST(%s AS %s) AS %s".formatted(value, column.type().sql(), identifier(column.name()));
  }

  /** Stages a relation's rows, and tells whether there were any. Call it once at most. */
  boolean put(String relation) {
    String keys = eachKey(i -> identifier(identity.get(i).name()) + " AS k" + i, ", ");
    String others =
        values.stream()
            .map(
                column ->
                    ", %s AS %s, true AS %s"
                        .formatted(
                            identifier(column.name()),
                            identifier(VALUE + storedName(column)),
                            identifier(HAS + storedName(column))))
            .collect(joining());
    Optional<String> stored = state.query();
    sql.keep(
        ROWS,
        "SELECT %s%s FROM %s%s"
            .formatted(
                keys,
                others,
                relation,
                stored
                    .map(query -> " UNION ALL BY NAME (FROM (" + query + ") LIMIT 0)")
                    .orElse("")));
    if (sql.count(ROWS) == 0) {
      return false;
    }
    // A state's files are read as one, so when its columns change all its rows are written anew.
    if (stored.isPresent() && !columnsOf(stored.get()).equals(columnsOf("FROM " + ROWS))) {
      sql.duckdb()
          .execute(
              "INSERT INTO %1$s BY NAME FROM (%2$s) t ANTI JOIN %1$s s ON %3$s"
                  .formatted(
                      ROWS,
                      stored.get(),
                      eachKey(i -> "t.k" + i + " IS NOT DISTINCT FROM s.k" + i, " AND ")));
    }
    state.put(ROWS);
    return true;
  }

  private Map<String, String> columnsOf(String query) {
    return sql.duckdb().describe(query).stream().collect(toMap(Column::name, Column::type));
  }
}
