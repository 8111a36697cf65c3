package io.tealrun.internal.write;

import static io.tealrun.internal.sql.Quote.identifier;
import static io.tealrun.internal.sql.Quote.string;
import static java.util.stream.Collectors.joining;

import io.tealrun.QueryException;
import io.tealrun.WriteOptions;
import io.tealrun.internal.delta.DeltaType;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.duckdb.DuckType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The two columns in which mode scd2 keeps the span of each version. */
public final class Validity {
  static final String FROM = "valid_from";
  static final String TO = "valid_to";

  private Validity() {}

  public static boolean isColumn(String name) {
    return name.equalsIgnoreCase(FROM) || name.equalsIgnoreCase(TO);
  }

  /** The columns that the query stores, followed by these two. */
  static DuckType.Struct addedTo(
      QueryColumns columns, WriteOptions options, Optional<TableDefinition> table) {
    List<DuckType.Member> members = new ArrayList<>(columns.stored().members());
    for (DuckType.Member member : members) {
      if (isColumn(member.name())) {
        throw new QueryException(
            "The query has a column %s, which mode scd2 adds itself. Rename it, or name it under except."
                .formatted(member.name()));
      }
    }
    DuckType type = typeFor(columns, options.sequenceBy());
    table.ifPresent(existing -> check(existing.schema(), options.sequenceBy()));
    members.add(new DuckType.Member(FROM, type));
    members.add(new DuckType.Member(TO, type));
    return new DuckType.Struct(members);
  }

  /**
   * The type that the query gives them: the sequence's, which is a struct if it has several
   * columns.
   */
  static DuckType typeFor(QueryColumns columns, List<String> sequence) {
    DuckType.Struct parts =
        DuckType.of(
            sequence.stream()
                .map(name -> RowChecks.column(columns.all(), "sequence_by", name))
                .toList());
    return switch (sequence.size()) {
      case 0 -> DuckType.parse(DeltaType.Primitive.TIMESTAMP.sql());
      case 1 -> parts.members().get(0).type();
      default -> parts;
    };
  }

  /** The SQL of an event's {@link #FROM}. */
  static String of(List<String> sequence) {
    return sequence.size() == 1
        ? identifier(sequence.get(0))
        : sequence.stream()
            .map(name -> string(name) + ": " + identifier(name))
            .collect(joining(", ", "{", "}"));
  }

  /** The SQL that gets one column of the sequence back from {@link #FROM}. */
  static String part(List<String> sequence, String name) {
    return sequence.size() == 1 ? FROM : FROM + "." + identifier(name);
  }

  private static void check(DeltaType.Struct table, List<String> sequence) {
    DeltaType type = table.field(FROM).map(Field::type).orElse(null);
    if (type == null
        || table.field(TO).filter(to -> to.type().sql().equals(type.sql())).isEmpty()) {
      throw new QueryException(
          "Mode scd2 needs the columns valid_from and valid_to, of one type, and the table lacks them. Add and fill them, or write to a new table.");
    }
    String fields = type.parts().stream().map(Field::name).collect(joining(","));
    boolean suits =
        switch (sequence.size()) {
          case 0 -> type == DeltaType.Primitive.TIMESTAMP;
          case 1 -> !type.isNested();
          default -> fields.equalsIgnoreCase(String.join(",", sequence));
        };
    if (!suits) {
      throw new QueryException(
          "The table's valid_from is %s, which cannot hold %s. Keep the sequence_by that it was made with, or write to a new table."
              .formatted(
                  type.sql(),
                  sequence.isEmpty() ? "the time of the write" : "sequence_by " + sequence));
    }
  }
}
