package io.tealrun.internal.write;

import static java.util.stream.Collectors.toSet;

import io.tealrun.Column;
import io.tealrun.internal.delta.DeltaType;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.duckdb.DuckType;
import io.tealrun.internal.duckdb.Session;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** A query's columns, and the table that writing them would give. Running and planning share it. */
record QueryFit(DuckType.Struct source, TableDefinition definition, List<Field> sortBy) {
  static QueryFit of(WriteRequest request, Session session, String query, TargetDefinition target) {
    List<Column> described = session.describe(query);
    return request.atQuery(
        () -> {
          List<Column> columns =
              request
                  .terms()
                  .map(terms -> terms.rename(described, target.current()))
                  .orElse(described);
          ColumnNames.checkDistinct(columns);
          ColumnNames.checkAliased(session, query, columns);
          DuckType.Struct source = DuckType.of(columns);
          TableDefinition fitted = target.fitting(source);
          TableDefinition definition =
              request.terms().map(terms -> terms.constrain(fitted)).orElse(fitted);
          return new QueryFit(source, definition, target.sortColumns(definition));
        });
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
