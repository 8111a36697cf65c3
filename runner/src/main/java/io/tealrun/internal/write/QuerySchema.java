package io.tealrun.internal.write;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.tealrun.Check;
import io.tealrun.Column;
import io.tealrun.Mode;
import io.tealrun.internal.catalog.LakehouseSession;
import io.tealrun.internal.delta.DeltaType;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.duckdb.DuckType;
import io.tealrun.internal.duckdb.RowEstimate;
import io.tealrun.internal.duckdb.Session;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * A query's columns, and the table that writing them would give. Running and planning share it.
 *
 * @param query the text to run, which has those columns
 */
record QuerySchema(
    String query, QueryColumns columns, TableDefinition definition, List<Field> sortBy) {
  private static final long LARGE_INPUT_BYTES = 10_000_000;

  static QuerySchema of(
      WriteRequest request, Session session, String written, TargetDefinition target) {
    Optional<InsertedValues> values = InsertedValues.of(request, written);
    String query =
        values
            .map(
                list ->
                    list.keepingTypes(
                        session, target.current().filter(ComputedValues::areIn).isPresent()))
            .orElse(written);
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
          QueryColumns sorted = QueryColumns.of(request, session, columns);
          DuckType.Struct source = sorted.stored();
          KeptColumns kept = KeptColumns.of(session, target);
          if (request
              .rules()
              .filter(rules -> rules.statement().notNull().isPresent())
              .isPresent()) {
            kept.checkDeclared(source, new SchemaFit(request.options()));
          } else if (request.options().mode() != Mode.MERGE) {
            // A merge may find rows by such a column, and fails only if it has to insert one.
            target.current().ifPresent(table -> checkInsertable(source, table));
          }
          TableDefinition fitted =
              kept.fitting(
                  request.options().mode() == Mode.SCD2
                      ? Validity.addedTo(sorted, request.options(), target.current())
                      : source,
                  target);
          TableDefinition definition =
              request.rules().map(rules -> rules.constrain(session, fitted)).orElse(fitted);
          RowRules.checkEvaluable(session, definition);
          checkUniqueColumns(request, definition);
          return new QuerySchema(query, sorted, definition, target.sortColumns(definition));
        });
  }

  /** All the query's columns, stored or not. */
  DuckType.Struct source() {
    return DuckType.of(columns.all());
  }

  private static void checkInsertable(DuckType.Struct source, TableDefinition table) {
    source.members().stream()
        .filter(member -> InsertedValues.isDefault(member.type(), member.name()).isEmpty())
        .flatMap(member -> table.schema().field(member.name()).stream())
        .forEach(ComputedValues::checkInsertable);
  }

  private static void checkUniqueColumns(WriteRequest request, TableDefinition definition) {
    for (Check check : request.options().checks()) {
      if (check.condition() instanceof Check.Unique unique) {
        unique.columns().stream()
            .flatMap(name -> definition.schema().field(name).stream())
            .forEach(
                column -> Collations.checkComparable(column, "unique", Collations.USE_SQL_CHECK));
      }
    }
  }

  FileLayout layout(LakehouseSession session) {
    boolean isWorthPlanning =
        sortBy.isEmpty()
            && definition.partitionColumns().isEmpty()
            && session.bytesInView() >= LARGE_INPUT_BYTES;
    return FileLayout.sortedBy(sortBy)
        .expecting(isWorthPlanning ? RowEstimate.of(session.duckdb(), query) : 0);
  }

  /** The query, converted to the table's columns. */
  String converted(Session session) {
    String rows = columns.storedOf(query);
    DuckType.Struct source = columns.stored();
    var declared = (DeltaType.Struct) definition.schema().declared();
    if (!ComputedValues.areIn(definition)) {
      return Conversion.select(session, rows, source, declared);
    }
    Map<String, String> omitted = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    var markers = new StringBuilder();
    for (int i = 0; i < source.members().size(); i++) {
      DuckType.Member given = source.members().get(i);
      Optional<String> isDefault = InsertedValues.isDefault(given.type(), Conversion.alias(i));
      String marker = "tealrun__default_" + i;
      isDefault.ifPresent(sql -> markers.append(", " + sql + " AS " + marker));
      omitted.put(given.name(), isDefault.isPresent() ? marker : ComputedValues.NEVER);
    }
    String filled =
        new ComputedValues(session, definition)
            .fill(
                Conversion.select(
                        session, rows, source, ComputedValues.pending(definition.schema()))
                    + markers,
                ComputedValues::nameOf,
                column -> omitted.getOrDefault(column.name(), ComputedValues.ALWAYS),
                /* onlyInserts= */ true);
    DeltaType.Struct stored = VoidColumns.omit(definition.schema());
    return Conversion.select(
        session,
        "FROM ("
            + filled
            + ") SELECT "
            + stored.fields().stream().map(ComputedValues::nameOf).collect(joining(", ")),
        (DuckType.Struct) DuckType.parse(stored.sql()),
        declared);
  }

  /** The table's columns that the query gives values for. */
  DeltaType.Struct given() {
    Set<String> names =
        columns.stored().members().stream()
            .map(member -> member.name().toLowerCase(Locale.ROOT))
            .collect(toSet());
    return new DeltaType.Struct(
        definition.schema().fields().stream()
            .filter(field -> names.contains(field.name().toLowerCase(Locale.ROOT)))
            .toList());
  }
}
