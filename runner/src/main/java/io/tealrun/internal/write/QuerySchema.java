package io.tealrun.internal.write;

import static java.util.stream.Collectors.toSet;

import io.tealrun.Check;
import io.tealrun.Column;
import io.tealrun.internal.delta.DeltaType;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.duckdb.DuckType;
import io.tealrun.internal.duckdb.Session;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/**
 * A query's columns, and the table that writing them would give. Running and planning share it.
 *
 * @param query the text to run, which has those columns
 */
record QuerySchema(
    String query, DuckType.Struct source, TableDefinition definition, List<Field> sortBy) {
  static QuerySchema of(
      WriteRequest request, Session session, String written, TargetDefinition target) {
    Optional<InsertedValues> values = InsertedValues.of(request, written);
    String query = values.map(list -> list.keepingTypes(session)).orElse(written);
    List<Column> described = session.describe(query);
    return request.atQuery(
        () -> {
          List<Column> columns =
              request
                  .rules()
                  .map(rules -> rules.rename(described, target.current()))
                  .orElse(described);
          ColumnNames.checkDistinct(columns);
          ColumnNames.checkAliased(session, query, columns);
          DuckType.Struct source = DuckType.of(columns);
          TableDefinition fitted = target.fitting(source);
          TableDefinition definition =
              request.rules().map(rules -> rules.constrain(fitted)).orElse(fitted);
          values.ifPresent(list -> list.checkDefaults(definition));
          checkUniqueColumns(request, definition);
          return new QuerySchema(query, source, definition, target.sortColumns(definition));
        });
  }

  private static void checkUniqueColumns(WriteRequest request, TableDefinition definition) {
    for (Check check : request.options().checks()) {
      if (check instanceof Check.Unique unique) {
        unique.columns().stream()
            .flatMap(name -> definition.schema().field(name).stream())
            .forEach(
                column ->
                    Collations.checkComparable(
                        column, "unique", "Use a sql check that says how to compare it."));
      }
    }
  }

  /** The query, converted to the table's columns. */
  String converted(Session session) {
    return Conversion.select(
        session, query, source, (DeltaType.Struct) definition.schema().declared());
  }

  /** The table's columns that the query gives values for. */
  DeltaType.Struct given() {
    Set<String> names =
        source.members().stream()
            .map(member -> member.name().toLowerCase(Locale.ROOT))
            .collect(toSet());
    return new DeltaType.Struct(
        definition.schema().fields().stream()
            .filter(field -> names.contains(field.name().toLowerCase(Locale.ROOT)))
            .toList());
  }
}
