package io.tealrun.internal.lineage;

import io.tealrun.internal.catalog.Lakehouse;
import io.tealrun.internal.catalog.StoredView;
import io.tealrun.internal.catalog.StoredViews;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.duckdb.DuckParser;
import io.tealrun.internal.files.RelativePaths;
import io.tealrun.internal.sql.Effect;
import io.tealrun.internal.sql.References;
import io.tealrun.internal.sql.Statement;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Tells what lies behind the names that are stored views, or that the steps so far will have made
 * so. It lists a lakehouse's views once, so a table's name costs no request. For one thread.
 */
public final class ViewSources {
  /**
   * What one definition of a view reads directly.
   *
   * @param opaque whether it reads a table by its path
   * @param unrepeatable why the same tables and files might give other rows
   */
  public record Reads(
      List<TableName> tables, List<String> files, boolean opaque, Optional<String> unrepeatable) {}

  private final Lakehouse lakehouse;
  private final StoredViews views;
  private final DuckParser parser;
  private final Map<Optional<String>, List<String>> schemas = new HashMap<>();
  private final Map<TableName, List<String>> names = new HashMap<>();
  private final Map<TableName, Optional<Reads>> stored = new HashMap<>();
  private final Map<TableName, List<Reads>> planned = new HashMap<>();

  public ViewSources(Lakehouse lakehouse, DuckParser parser) {
    this.lakehouse = lakehouse;
    this.views = new StoredViews(lakehouse);
    this.parser = parser;
  }

  /** Notes a definition that a step will store. Its relative paths start at {@code base}. */
  public void expect(TableName view, Statement query, Optional<Path> base) {
    References references = query.references(parser);
    List<TableName> tables =
        references.relations().stream().flatMap(name -> lakehouse.qualify(name).stream()).toList();
    List<String> files =
        references.paths().stream()
            .map(path -> RelativePaths.pattern(path, base.orElse(Path.of(""))))
            .toList();
    planned
        .computeIfAbsent(view, unused -> new ArrayList<>())
        .add(reads(tables, files, references));
  }

  /** Every definition that a reader may meet, since a step that replaces one may be skipped. */
  List<Reads> definitionsOf(TableName name) {
    Optional<Reads> now =
        isListed(name)
            ? stored.computeIfAbsent(
                name, unused -> views.current(name).map(view -> of(name, view)))
            : Optional.empty();
    return Stream.concat(now.stream(), planned.getOrDefault(name, List.of()).stream()).toList();
  }

  /** The name itself, and the tables and views that a reader of it may come to. */
  public Set<TableName> reachedFrom(TableName name) {
    Set<TableName> reached = new LinkedHashSet<>(List.of(name));
    Deque<TableName> waiting = new ArrayDeque<>(reached);
    while (!waiting.isEmpty()) {
      for (Reads view : definitionsOf(waiting.remove())) {
        view.tables().stream().filter(reached::add).forEach(waiting::add);
      }
    }
    return reached;
  }

  /** What a stored definition reads. */
  public Reads of(TableName name, StoredView view) {
    References references = view.query(name).references(parser);
    return reads(
        view.sources().stream().map(source -> views.nameOf(name, source)).toList(),
        List.copyOf(references.paths()),
        references);
  }

  private boolean isListed(TableName name) {
    return schemas
            .computeIfAbsent(name.lakehouse(), unused -> views.schemasBeside(name))
            .contains(name.schema())
        && names
            .computeIfAbsent(
                new TableName(name.lakehouse(), name.schema(), "any"), views::namesBeside)
            .contains(name.table());
  }

  private static Reads reads(List<TableName> tables, List<String> files, References references) {
    return new Reads(
        tables,
        files,
        !references.tableFunctions().isEmpty(),
        references.effects().stream().map(Effect::description).findFirst());
  }
}
