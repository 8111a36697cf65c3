package io.tealrun.internal.write;

import io.tealrun.WriteOptions;
import io.tealrun.internal.delta.DeltaType.Struct;
import io.tealrun.internal.delta.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The rows of an scd2 table, and the part that each of the query's columns plays in them.
 *
 * @param tracked the columns whose change starts a version
 * @param untracked those that have the value of a version's latest event
 * @param dating the stored columns of the sequence, which have the value of its first
 */
record Versions(
    Events events, Field from, List<Field> tracked, List<Field> untracked, List<Field> dating) {
  /** The table of the versions that the write may change or remove. */
  static final String OLD = "tealrun__old_versions";

  static Versions of(KeyedWrite write, List<Field> keys) {
    WriteOptions options = write.request().options();
    Field from =
        ((Struct) write.query().definition().schema().mapFields(Field::unmapped))
            .field(Validity.FROM)
            .orElseThrow();
    (options.sequenceBy().size() > 1 ? from.type().parts() : List.of(from))
        .forEach(KeyedWrite::sequence);
    var events =
        new Events(write, keys, options.sequenceBy().isEmpty() ? List.of() : List.of(from));
    options
        .track()
        .orElse(List.of())
        .forEach(name -> TargetDefinition.column(write.query().given(), "track", name));
    List<Field> tracked = new ArrayList<>();
    List<Field> untracked = new ArrayList<>();
    List<Field> dating = new ArrayList<>();
    for (Field column : events.given()) {
      if (isIn(options.key(), column)) {
        continue;
      }
      boolean dates = isIn(options.sequenceBy(), column);
      if (options.track().map(names -> isIn(names, column)).orElse(!dates)) {
        tracked.add(column);
      } else {
        (dates ? dating : untracked).add(column);
      }
    }
    return new Versions(events, from, tracked, untracked, dating);
  }

  private static boolean isIn(List<String> names, Field column) {
    return names.stream().anyMatch(column.name()::equalsIgnoreCase);
  }

  WriteOptions options() {
    return events.write().request().options();
  }

  /** The columns that the write gives values for. */
  List<Field> columns() {
    Field to = events.write().query().definition().schema().field(Validity.TO).orElseThrow();
    return Stream.concat(events.given().stream(), Stream.of(from, to)).toList();
  }

  /** Fills {@link #OLD}, and refuses versions that are not one key's history. */
  void keepOld(String rows, String condition) {
    EventSql sql = events.sql();
    sql.keep(
        OLD, "SELECT %s FROM %s WHERE %s".formatted(EventSql.typed(columns()), rows, condition));
    sql.refuse(
        """
        SELECT %1$s, valid_from, valid_to
        FROM (SELECT %1$s, valid_from, valid_to,
                lead(valid_from) OVER (PARTITION BY %1$s ORDER BY valid_from ASC NULLS FIRST) AS tealrun__next
              FROM %2$s)
        WHERE valid_from IS NULL OR valid_to <= valid_from OR tealrun__next < valid_to
          OR (tealrun__next IS NOT NULL AND valid_to IS NULL)"""
            .formatted(sql.key(), OLD),
        "Each version needs a valid_from, and has to end after it and no later than the next version of its key begins. Correct the table, or the key. That fails for ");
  }
}
