package io.tealrun.internal.write;

import static io.tealrun.internal.sql.Quote.identifier;
import static io.tealrun.internal.sql.Quote.string;
import static java.util.stream.Collectors.joining;

import io.tealrun.Column;
import io.tealrun.TealrunException;
import io.tealrun.internal.delta.DeltaType;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.duckdb.DuckType;
import io.tealrun.internal.duckdb.Session;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * The columns of a quarantine table. Whatever a query gives has to fit, since its rows are
 * delivered after their table's commit, when it is too late to refuse them.
 */
record QuarantineColumns(Session duckdb) {
  /** What {@link #stored} expects beside the query's columns. */
  static final String GIVEN_REASONS = "tealrun__reasons";

  private static final Set<String> OWN_NAMES =
      Set.of("_reasons", "_task", "_run_id", "_quarantined_at", "_batch_id", "_row_hash");

  /** A table with a change data feed can have none of these. */
  private static final Set<String> FEED_NAMES =
      Set.of("_change_type", "_commit_version", "_commit_timestamp");

  /** The SQL of a digest that only rows with the same values share. */
  static String digest(List<Column> columns) {
    return columns.stream()
        .map(
            column ->
                string(column.name())
                    + ", "
                    + (column.type().equals("TIMESTAMP WITH TIME ZONE")
                            ? "timezone('UTC', %s)"
                            : "%s")
                        .formatted(identifier(column.name()))
                    + "::VARCHAR")
        .map(pair -> "to_json([" + pair + "])")
        .collect(joining(", ", "sha256(concat('', ", "))"));
  }

  /** A query without rows, of the columns that the quarantine of a table starts with. */
  String emptyQuery(List<Column> columns, DeltaType.Struct table, Author author) {
    String rows =
        columns.stream()
            .map(column -> "NULL::" + column.type() + " AS " + identifier(column.name()) + ", ")
            .collect(joining("", "SELECT ", "'' AS " + GIVEN_REASONS + " LIMIT 0"));
    return stored(rows, columns, table, author, "");
  }

  /**
   * A query of bad rows as they are stored: in their table's types where all fit, or else as text.
   */
  String stored(
      String rows, List<Column> columns, DeltaType.Struct table, Author author, String batch) {
    var names = new Names();
    String values =
        columns.stream()
            .map(
                column ->
                    value(rows, column, table) + " AS " + names.next(storedName(column.name())))
            .collect(joining(", "));
    // A full refresh gives the same rows under another version.
    String digest =
        digest(
            columns.stream()
                .filter(column -> !column.name().matches("_commit_(version|timestamp)"))
                .toList());
    return "SELECT %s, %s AS _reasons, nullif(%s, '') AS _task, nullif(%s, '') AS _run_id, %s::TIMESTAMPTZ AS _quarantined_at, %s AS _batch_id, %s AS _row_hash FROM (%s)"
        .formatted(
            values,
            GIVEN_REASONS,
            string(author.task()),
            string(author.notes().getOrDefault(Author.RUN, "")),
            string(Instant.now().truncatedTo(ChronoUnit.MICROS).toString()),
            string(batch),
            digest,
            rows);
  }

  private String value(String rows, Column column, DeltaType.Struct table) {
    String value = identifier(column.name());
    if (!(DuckType.parse(column.type()) instanceof DuckType.Scalar type)) {
      return "to_json(" + value + ")::VARCHAR";
    }
    Optional<DeltaType> inTable =
        table.field(column.name()).map(Field::type).flatMap(QuarantineColumns::plain);
    return inTable
        .flatMap(wanted -> converted(rows, value, type, () -> wanted))
        .or(() -> converted(rows, value, type, () -> SchemaFit.natural(type, column.name())))
        .orElse(value + "::VARCHAR");
  }

  /** Empty unless the type holds every one of the values. */
  private Optional<String> converted(
      String rows, String value, DuckType from, Supplier<DeltaType> wanted) {
    try {
      DeltaType to = plain(wanted.get()).orElse(DeltaType.Primitive.STRING);
      String sql =
          "CAST(%s AS %s)"
              .formatted(
                  Conversion.values(
                          duckdb,
                          new DuckType.Struct(List.of(new DuckType.Member("v", from))),
                          new DeltaType.Struct(List.of(Field.of("v", to))),
                          position -> value)
                      .get("v"),
                  to.sql());
      boolean isTime = to == DeltaType.Primitive.DATE || to == DeltaType.Primitive.TIMESTAMP;
      String probe =
          "SELECT coalesce(bool_and(%s), true)::VARCHAR, max(hash(v)) FROM (SELECT %s AS v FROM (%s))"
              .formatted(isTime ? "isfinite(v)" : "true", sql, rows);
      return Boolean.parseBoolean(duckdb.strings(probe).get(0))
          ? Optional.of(sql)
          : Optional.empty();
    } catch (TealrunException misfit) {
      if (duckdb.isCancelled()) {
        throw misfit;
      }
      return Optional.empty();
    }
  }

  /**
   * The type itself if a quarantine table keeps it, which takes that no reader needs a feature for
   * it.
   */
  private static Optional<DeltaType> plain(DeltaType type) {
    return type.isNested()
            || type == DeltaType.Primitive.VARIANT
            || type == DeltaType.Primitive.VOID
            || type == DeltaType.Primitive.TIMESTAMP_NTZ
        ? Optional.empty()
        : Optional.of(type);
  }

  private static String storedName(String name) {
    String plain = name.replaceAll("[ ,;{}()\\n\\t=]", "_");
    String folded = plain.toLowerCase(Locale.ROOT);
    return OWN_NAMES.contains(folded) || FEED_NAMES.contains(folded) ? "source" + plain : plain;
  }

  /**
   * The select list that takes stored rows into a table. A column whose type has changed goes
   * beside the earlier one.
   */
  static String fitting(List<Column> stored, DeltaType.Struct table) {
    Set<String> taken =
        stored.stream()
            .map(column -> column.name().toLowerCase(Locale.ROOT))
            .collect(Collectors.toCollection(HashSet::new));
    List<String> values = new ArrayList<>();
    for (Column column : stored) {
      var type = (DuckType.Scalar) DuckType.parse(column.type());
      DeltaType wanted = SchemaFit.natural(type, column.name());
      String name = column.name();
      boolean free = true;
      while (!free || table.field(name).filter(field -> !field.type().equals(wanted)).isPresent()) {
        name += "_" + type.name().toLowerCase(Locale.ROOT);
        free = taken.add(name.toLowerCase(Locale.ROOT));
      }
      values.add(identifier(column.name()) + " AS " + identifier(name));
    }
    return String.join(", ", values);
  }

  /** Keeps the names of columns apart. */
  private static final class Names {
    private final Set<String> taken = new HashSet<>(OWN_NAMES);

    Names() {
      taken.add(QuarantineOutbox.MAY_REPEAT);
    }

    String next(String wanted) {
      String name = wanted;
      while (!taken.add(name.toLowerCase(Locale.ROOT))) {
        name += "_";
      }
      return identifier(name);
    }
  }
}
