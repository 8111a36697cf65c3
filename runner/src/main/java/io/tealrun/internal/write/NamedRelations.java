package io.tealrun.internal.write;

import io.tealrun.internal.catalog.CatalogEntry;
import io.tealrun.internal.catalog.LakehouseSession;
import io.tealrun.internal.catalog.StoredView;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.duckdb.DuckParser;
import io.tealrun.internal.sql.Names;
import io.tealrun.internal.sql.References;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.sql.ViewStatement;
import io.tealrun.internal.write.ColumnScope.Relation;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Looks up the columns of the lakehouse tables that SQL names, and those that views and table
 * macros pass on from them.
 */
final class NamedRelations {
  private final LakehouseSession session;
  private final DuckParser parser;

  /** The views that are being traced. DuckDB refuses one that reads itself, but only later. */
  private final Set<Statement> open = new HashSet<>();

  NamedRelations(LakehouseSession session) {
    this.session = session;
    this.parser = new DuckParser(session.duckdb());
  }

  /** Those that a statement reads, by {@link Names#key}. */
  Map<String, Relation> readBy(Statement statement) {
    References references = statement.references(parser);
    Map<String, Relation> found = new HashMap<>();
    Stream.concat(references.relations().stream(), references.feeds().stream())
        .filter(name -> !name.equals(List.of(RowChecks.RESULT)))
        .forEach(name -> called(name).ifPresent(relation -> found.put(Names.key(name), relation)));
    for (String function : references.tableFunctions()) {
      session
          .names()
          .find(CatalogEntry.TableMacro.class, function)
          .flatMap(macro -> macro.definition().query())
          .flatMap(query -> traced(query, List.of(), () -> readBy(query)))
          .ifPresent(relation -> found.put(ColumnScope.keyOfMacro(function), relation));
    }
    return found;
  }

  /** Empty for a temporary table, and for a view that reads no CHAR(n) or collated column. */
  Optional<Relation> called(List<String> name) {
    for (CatalogEntry entry : session.names().candidates(name)) {
      if (entry instanceof CatalogEntry.View view) {
        return view.definition()
            .query()
            .flatMap(
                query ->
                    traced(
                        query,
                        ViewStatement.columnsOf(view.definition().statement()),
                        () -> readBy(query)));
      } else if (entry instanceof CatalogEntry.LakehouseTable table) {
        Optional<Relation> stored = stored(table.name());
        if (stored.isPresent()) {
          return stored;
        }
      }
    }
    return Optional.empty();
  }

  private Optional<Relation> stored(TableName name) {
    return session
        .snapshots()
        .definition(name)
        .map(table -> Relation.of(table.schema()))
        .or(
            () ->
                session
                    .snapshots()
                    .view(name)
                    .flatMap(
                        view ->
                            traced(view.query(name), view.columns(), () -> sources(name, view))));
  }

  private Map<String, Relation> sources(TableName name, StoredView view) {
    Map<String, Relation> found = new HashMap<>();
    for (StoredView.Source source : view.sources()) {
      stored(session.snapshots().sourceOf(name, source))
          .ifPresent(relation -> found.put(Names.key(source.spelling()), relation));
    }
    return found;
  }

  private Optional<Relation> traced(
      Statement query, List<String> columnNames, Supplier<Map<String, Relation>> sources) {
    if (!open.add(query)) {
      return Optional.empty();
    }
    Map<String, Relation> tables = sources.get();
    open.remove(query);
    return SparkStrings.areOrdinary(tables)
        ? Optional.empty()
        : query
            .syntaxTree(parser)
            .map(tree -> ColumnScope.of(tables).result(tree.root()).as("", columnNames));
  }
}
