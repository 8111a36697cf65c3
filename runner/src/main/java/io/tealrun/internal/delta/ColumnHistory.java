package io.tealrun.internal.delta;

import io.tealrun.internal.delta.DeltaType.Decimal;
import io.tealrun.internal.delta.DeltaType.Primitive;
import io.tealrun.internal.delta.DeltaType.Struct;
import io.tealrun.internal.delta.TableDefinition.Mapping;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Follows a table's columns back through a commit that changed its definition, so that earlier
 * files can be read with the later names and types. A column goes by its physical name, and across
 * an overwrite, which may give it another, by its own.
 */
final class ColumnHistory {
  /** The most digits that each type of integer has. */
  private static final Map<DeltaType, Integer> INTEGER_DIGITS =
      Map.of(Primitive.BYTE, 3, Primitive.SHORT, 5, Primitive.INTEGER, 10, Primitive.LONG, 19);

  private static final int EXACT_DIGITS_OF_DOUBLE = 15;
  private static final int NO_ID = Integer.MAX_VALUE;

  /**
   * How the files of some versions are read.
   *
   * @param definition the final columns, under the physical names and partitioning of those files
   * @param obstacle why that cannot be done without loss, if so
   */
  record Reading(TableDefinition definition, Optional<String> obstacle) {}

  private final LoggedCommit commit;
  private final TableDefinition before;
  private final TableDefinition after;
  private Optional<String> obstacle = Optional.empty();

  private ColumnHistory(LoggedCommit commit, TableDefinition before) {
    this.commit = commit;
    this.before = before;
    this.after = commit.definition().orElseThrow();
  }

  /** The reading of the files from before a commit, given that of its own. */
  static Reading before(LoggedCommit commit, TableDefinition before, Reading later) {
    var history = new ColumnHistory(commit, before);
    var schema =
        (Struct)
            history.trace(later.definition.schema(), history.after.schema(), before.schema(), "");
    // The later commit is the one that narrowed the type. This one only carried the old type on.
    return new Reading(reading(schema, before), history.obstacle.map(later.obstacle::orElse));
  }

  /** Leaves out what has no bearing on a scan, so that more versions can share one. */
  static TableDefinition reading(Struct schema, TableDefinition stored) {
    boolean byId = stored.mapping() == Mapping.ID;
    boolean renames =
        schema.allFields().anyMatch(field -> !field.name().equals(field.physicalName()));
    List<String> partitions =
        stored.partitionFields().stream()
            .flatMap(column -> physical(schema, column.physicalName()).stream())
            .map(Field::name)
            .toList();
    return new TableDefinition(
            schema,
            partitions,
            Map.of(TableDefinition.MAPPING_MODE, byId ? "id" : renames ? "name" : "none"),
            List.of(),
            Optional.empty())
        .withoutStaleMapping();
  }

  /** The field under another name, with its values where they were. */
  static Field renamed(Field field, String name) {
    return storedAs(field, field).withName(name);
  }

  private static Field storedAs(Field field, Field stored) {
    return field.mapped(stored.id().orElse(NO_ID), stored.physicalName());
  }

  private DeltaType trace(DeltaType wanted, DeltaType next, DeltaType old, String path) {
    if (!wanted.isNested() || wanted.getClass() != old.getClass()) {
      if (!holds(wanted, old)) {
        obstacle =
            Optional.of(
                "before version %s its column %s was %s, which %s cannot hold exactly"
                    .formatted(commit.version(), path, old.sql(), wanted.sql()));
      }
      return wanted;
    }
    List<Field> parts = new ArrayList<>();
    for (Field part : wanted.parts()) {
      Optional<Field> inNext = physical(next, part.physicalName());
      Field source = source(part, inNext, next, old).orElse(null);
      if (source == null) {
        parts.add(
            isTaken(part, old) ? part.mapped(NO_ID - parts.size(), "absent " + part.name()) : part);
      } else {
        DeltaType type =
            trace(
                part.type(),
                inNext.orElse(part).type(),
                source.type(),
                path.isEmpty() ? part.name() : path + "." + part.name());
        parts.add(storedAs(part, source).withType(type));
      }
    }
    return wanted.withParts(parts);
  }

  private Optional<Field> source(
      Field part, Optional<Field> inNext, DeltaType next, DeltaType old) {
    Optional<Field> same = physical(old, part.physicalName());
    if (!commit.mayReplaceFiles() || inNext.isEmpty() || !(old instanceof Struct struct)) {
      return same;
    }
    Optional<Field> namesake = struct.field(inNext.get().name());
    if (after.mapping() == Mapping.NONE && !commit.isRestore()) {
      return namesake; // Any mapping ends here, and the physical names with it.
    }
    // A restore may undo the drop and addition of a column, whose namesake is then another one.
    boolean mayBeAnother =
        commit.isRestore()
            && old.parts().stream()
                .anyMatch(field -> physical(next, field.physicalName()).isPresent());
    return same.or(
        () ->
            namesake
                .filter(field -> physical(next, field.physicalName()).isEmpty())
                .filter(
                    field ->
                        !mayBeAnother || !field.type().sql().equals(inNext.get().type().sql())));
  }

  /** Whether earlier files hold another column where this one would be looked for. */
  private boolean isTaken(Field part, DeltaType old) {
    return physical(old, part.physicalName()).isPresent()
        || (before.mapping() == Mapping.ID
            && old.parts().stream().anyMatch(other -> other.id().equals(part.id())));
  }

  private static Optional<Field> physical(DeltaType parent, String name) {
    return parent.parts().stream()
        .filter(part -> part.physicalName().equalsIgnoreCase(name))
        .findFirst();
  }

  /** Whether every value of the old type converts to one of the new that no other value does. */
  private static boolean holds(DeltaType wanted, DeltaType old) {
    if (wanted.equals(old) || old == Primitive.VOID) {
      return true;
    }
    Decimal number = asDecimal(old).orElse(null);
    if (wanted == Primitive.STRING) {
      return number != null || old == Primitive.BOOLEAN || old == Primitive.DOUBLE;
    } else if (wanted == Primitive.DOUBLE) {
      return old == Primitive.FLOAT
          || (number != null && number.precision() <= EXACT_DIGITS_OF_DOUBLE);
    } else if (wanted == Primitive.TIMESTAMP_NTZ) {
      return old == Primitive.DATE;
    }
    Decimal room = asDecimal(wanted).orElse(null);
    return number != null
        && room != null
        && (wanted instanceof Decimal
            || !(old instanceof Decimal)
            || number.precision() < room.precision())
        && room.scale() >= number.scale()
        && room.precision() - room.scale() >= number.precision() - number.scale();
  }

  private static Optional<Decimal> asDecimal(DeltaType type) {
    return type instanceof Decimal decimal
        ? Optional.of(decimal)
        : Optional.ofNullable(INTEGER_DIGITS.get(type)).map(digits -> new Decimal(digits, 0));
  }
}
