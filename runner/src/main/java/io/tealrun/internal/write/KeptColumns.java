package io.tealrun.internal.write;

import io.tealrun.QueryException;
import io.tealrun.internal.delta.ComputedColumn;
import io.tealrun.internal.delta.Constraint;
import io.tealrun.internal.delta.DeltaType.Struct;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.duckdb.DuckType;
import io.tealrun.internal.duckdb.Session;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The columns that an overwrite cannot change without breaking one of the table's rules. They keep
 * their types, and those that are computed stay even if the query lacks them.
 *
 * @param reasons each such column, with what holds it
 */
record KeptColumns(Struct schema, Map<Field, String> reasons) {
  private static final KeptColumns NONE = new KeptColumns(new Struct(List.of()), Map.of());

  static KeptColumns of(Session session, TargetDefinition target) {
    if (!target.overwrites() || target.current().isEmpty()) {
      return NONE;
    }
    TableDefinition table = target.current().get();
    Map<Field, String> reasons = new LinkedHashMap<>(RowRules.columnsRead(session, table));
    for (Field column : table.schema().fields()) {
      if (ComputedColumn.of(column).isPresent()) {
        reasons.put(column, "its generated, identity or default values");
      } else if (Constraint.hasInvariant(column)) {
        reasons.putIfAbsent(column, "an invariant");
      }
    }
    return new KeptColumns(table.schema(), reasons);
  }

  /** What the table becomes when a query with these columns is written. */
  TableDefinition fitting(DuckType.Struct source, TargetDefinition target) {
    if (reasons.isEmpty()) {
      return target.fitting(source);
    }
    List<DuckType.Member> members = new ArrayList<>(source.members());
    for (Field column : schema.fields().stream().filter(reasons::containsKey).toList()) {
      int position = positionOf(column, members);
      DuckType type = DuckType.parse(column.type().sql());
      if (position >= 0) {
        members.set(position, new DuckType.Member(members.get(position).name(), type));
      } else if (ComputedColumn.of(column).isPresent()) {
        members.add(
            Math.min(schema.fields().indexOf(column), members.size()),
            new DuckType.Member(column.name(), type));
      } else {
        throw refusal(column);
      }
    }
    TableDefinition fitted = target.fitting(new DuckType.Struct(members));
    // DuckDB's types do not say which elements may be NULL.
    return fitted.withSchema(
        new Struct(
            fitted.schema().fields().stream()
                .map(
                    field ->
                        schema
                            .field(field.name())
                            .filter(
                                old -> reasons.containsKey(old) && !old.type().equals(field.type()))
                            .map(old -> old.withName(field.name()))
                            .orElse(field))
                .toList()));
  }

  /** Column definitions are meant as they are written, so they must agree with what is kept. */
  void checkDeclared(DuckType.Struct declared, SchemaFit fit) {
    for (Field column : reasons.keySet()) {
      if (fit.replacing(declared, schema)
          .field(column.name())
          .filter(field -> field.type().sql().equals(column.type().sql()))
          .isEmpty()) {
        throw refusal(column);
      }
    }
  }

  private static int positionOf(Field column, List<DuckType.Member> members) {
    return IntStream.range(0, members.size())
        .filter(i -> members.get(i).name().equalsIgnoreCase(column.name()))
        .findFirst()
        .orElse(-1);
  }

  private QueryException refusal(Field column) {
    return new QueryException(
        "The table needs column %s, of type %s, for %s. Keep that column, or first remove the rule or drop the table."
            .formatted(column.name(), column.type().sql(), reasons.get(column)));
  }
}
