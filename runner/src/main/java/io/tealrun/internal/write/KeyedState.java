package io.tealrun.internal.write;

import static io.tealrun.internal.sql.Quote.identifier;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import io.tealrun.Column;
import io.tealrun.internal.delta.Batches;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.delta.StateFile;
import io.tealrun.internal.util.Digest;
import io.tealrun.internal.util.Json;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A task state that remembers columns of the table for its keys. They are stored by physical name
 * and read in their present types, so a column can be renamed, widened or added meanwhile.
 *
 * <p>Once the table's history is erased, a row has a digest in place of its key. It still counts
 * when that key comes again.
 */
final class KeyedState {
  /** What a state has a row for. */
  enum Kind {
    /** Each deleted key of a merge, with the sequence of the delete. */
    TOMBSTONES("tombstones:"),
    /** Each key and sequence of scd2, with the event's untracked values. */
    EVENTS("events:");

    private final String prefix;

    Kind(String prefix) {
      this.prefix = prefix;
    }

    String prefix() {
      return prefix;
    }
  }

  /**
   * The starts of the stored names of a value, and of the flag that tells its NULL from its
   * absence.
   */
  private static final String VALUE = "value_";

  private static final String HAS = "has_";

  /** The stored names of an event's sequence, and of what stands for an erased key. */
  private static final String SEQUENCE = "seq";

  private static final String DIGEST = "digest";

  /** How {@link Events#DELETED} is stored. It swaps names with a user's column of this name. */
  private static final String STORED_DELETED = "tealrun_deleted";

  private static final String ROWS = "tealrun__state_rows";

  private final EventSql sql;
  private final List<Field> keys;
  private final List<Field> values;
  private final TaskState state;

  /** The columns that tell one row from another, by their stored names. */
  private final Map<String, Field> identity = new LinkedHashMap<>();

  /** Each choice of key has a state of its own. */
  KeyedState(Transaction transaction, EventSql sql, Kind kind, List<Field> values) {
    this.sql = sql;
    this.keys = sql.keys().stream().sorted(Comparator.comparing(this::storedName)).toList();
    this.values = values;
    keys.forEach(key -> identity.put("k" + identity.size(), key));
    if (kind == Kind.EVENTS) {
      identity.put(SEQUENCE, sql.sequence().get(0));
    }
    this.state =
        transaction.state(
            kind.prefix()
                + Digest.of(
                    Json.print(identity.values().stream().map(this::storedName).sorted().toList())),
            String.join(", ", identity.keySet()) + ", " + DIGEST);
  }

  private String storedName(Field column) {
    String name =
        sql.writer()
            .definition()
            .schema()
            .field(column.name())
            .orElse(column)
            .physicalName()
            .toLowerCase(Locale.ROOT);
    return switch (name) {
      case Events.DELETED -> STORED_DELETED;
      case STORED_DELETED -> Events.DELETED;
      default -> name;
    };
  }

  /** The name of the flag for one of the values. */
  static String has(Field column) {
    return identifier("tealrun__" + HAS + column.name());
  }

  /**
   * A relation of its rows, under the table's names. A value that was not stored is NULL, and so is
   * an erased key that none of the relations {@code known} has.
   */
  String rows(String... known) {
    String stored = state.query().orElse(null);
    List<Column> present = stored == null ? List.of() : sql.duckdb().describe(stored);
    List<String> columns = new ArrayList<>();
    identity.forEach((name, column) -> columns.add(cast(stored == null ? "NULL" : name, column)));
    for (Field column : values) {
      String name = storedName(column);
      boolean isStored = present.stream().anyMatch(found -> found.name().equals(VALUE + name));
      columns.add(cast(isStored ? identifier(VALUE + name) : "NULL", column));
      columns.add(
          (isStored ? identifier(HAS + name) + " IS NOT NULL" : "false") + " AS " + has(column));
    }
    return "(SELECT "
        + String.join(", ", columns)
        + (stored == null ? " WHERE false)" : " FROM (" + withErasedKeys(stored, known) + "))");
  }

  /** A row that has been put since its key was erased takes the place of the erased one. */
  private String withErasedKeys(String stored, String... known) {
    if (sql.count("(FROM (%s) WHERE %s IS NOT NULL LIMIT 1)".formatted(stored, DIGEST)) == 0) {
      return stored;
    }
    return """
        FROM (SELECT t.* REPLACE (%s) FROM (%s) t
              LEFT JOIN (SELECT DISTINCT %s, %s AS tealrun__digest FROM (%s)) s ON t.%6$s = s.tealrun__digest)
        QUALIFY row_number() OVER (PARTITION BY %7$s ORDER BY %6$s ASC NULLS FIRST) = 1"""
        .formatted(
            IntStream.range(0, keys.size())
                .mapToObj(
                    i ->
                        "coalesce(t.k%1$s, s.%2$s) AS k%1$s"
                            .formatted(i, identifier(keys.get(i).name())))
                .collect(joining(", ")),
            stored,
            sql.key(),
            digest(keys.stream().map(key -> asText(identifier(key.name()), key.type().sql()))),
            Stream.of(known)
                .map(relation -> "SELECT " + sql.key() + " FROM " + relation)
                .collect(joining(" UNION ALL ")),
            DIGEST,
            String.join(", ", identity.keySet()));
  }

  private static String cast(String value, Field column) {
    return "CAST(%s AS %s) AS %s".formatted(value, column.type().sql(), identifier(column.name()));
  }

  /** Stages a relation's rows, and tells whether there were any. Call it once at most. */
  boolean put(String relation) {
    String names =
        identity.entrySet().stream()
            .map(column -> identifier(column.getValue().name()) + " AS " + column.getKey())
            .collect(joining(", "));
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
        "SELECT %s, NULL::VARCHAR AS %s%s FROM %s%s"
            .formatted(
                names,
                DIGEST,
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
                      identity.keySet().stream()
                          .map("t.%1$s IS NOT DISTINCT FROM s.%1$s"::formatted)
                          .collect(joining(" AND "))));
    }
    state.put(ROWS);
    return true;
  }

  private Map<String, String> columnsOf(String query) {
    return sql.duckdb().describe(query).stream().collect(toMap(Column::name, Column::type));
  }

  /** Stages a state anew, with digests for its keys and with only the values that order events. */
  static void erase(Transaction transaction, Kind kind, String name) {
    StateFile newest = Batches.of(transaction.base().orElseThrow()).state(name).orElseThrow();
    List<Column> columns =
        transaction
            .session()
            .duckdb()
            .describe("FROM " + transaction.stateReader().scan(List.of(newest)));
    List<Column> keys =
        columns.stream()
            .filter(column -> column.name().matches("k\\d+"))
            .sorted(Comparator.comparing(column -> Integer.valueOf(column.name().substring(1))))
            .toList();
    String sequence = kind == Kind.EVENTS ? ", " + SEQUENCE : "";
    TaskState state =
        transaction.state(
            name,
            keys.stream().map(Column::name).collect(joining(", ")) + sequence + ", " + DIGEST);
    state.replace(
        """
        SELECT %s, tealrun__digest AS %s%s, COLUMNS('^(%s|%s)%s')
        FROM (SELECT *, coalesce(%2$s, %7$s) AS tealrun__digest FROM (%8$s)) t
        QUALIFY row_number() OVER (PARTITION BY tealrun__digest%3$s ORDER BY t.%2$s ASC NULLS FIRST) = 1"""
            .formatted(
                keys.stream()
                    .map(key -> "NULL::" + key.type() + " AS " + key.name())
                    .collect(joining(", ")),
                DIGEST,
                sequence,
                VALUE,
                HAS,
                kind == Kind.EVENTS ? STORED_DELETED + "$" : "",
                digest(keys.stream().map(key -> asText(key.name(), key.type()))),
                state.query().orElseThrow()));
  }

  private static String digest(Stream<String> texts) {
    return texts.map(text -> "sha256(" + text + ")").collect(joining(" || ", "sha256(", ")"));
  }

  /** The same text in any time zone, and for every type that the column can be widened to. */
  private static String asText(String value, String type) {
    if (type.matches("DATE|TIMESTAMP[A-Z ]*")) {
      return "coalesce(epoch_us(%1$s)::VARCHAR, %1$s::VARCHAR)".formatted(value);
    }
    String number = type.matches("FLOAT|DOUBLE") ? "(" + value + "::DOUBLE + 0)" : value;
    return type.matches("FLOAT|DOUBLE|DECIMAL\\([\\d, ]+\\)")
        ? "regexp_replace(%s::VARCHAR, '\\.0*$|(\\.\\d*[1-9])0+$', '\\1')".formatted(number)
        : value + "::VARCHAR";
  }
}
