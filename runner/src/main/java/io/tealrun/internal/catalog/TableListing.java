package io.tealrun.internal.catalog;

import io.tealrun.HistoryEntry;
import io.tealrun.StorageException;
import io.tealrun.TableNotFoundException;
import io.tealrun.TableSummary;
import io.tealrun.TealrunException;
import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.delta.History;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.result.ImmutableTableSummary;
import io.tealrun.internal.result.ViewSummary;
import io.tealrun.internal.sql.Names;
import io.tealrun.internal.sql.Suggestions;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** Describes a lakehouse's tables from their logs alone, and names its stored views. */
public record TableListing(Lakehouse lakehouse) {
  public List<TableSummary> tables() {
    return tables(schema -> true, table -> true);
  }

  /** The schemas that have tables or views. */
  public List<String> schemas() {
    return new StoredViews(lakehouse).allSchemas();
  }

  /** A schema that cannot be listed has one entry, named {@code *}, with the error. */
  public List<TableSummary> tables(Predicate<String> schemas, Predicate<String> names) {
    List<TableSummary> tables = new ArrayList<>();
    List<String> withViews = new StoredViews(lakehouse).schemas();
    for (String schema : schemas().stream().filter(schemas).toList()) {
      try {
        tables.addAll(tablesIn(schema, names, withViews.contains(schema.toLowerCase(Locale.ROOT))));
      } catch (StorageException e) {
        tables.add(unopened(schema, "*", e));
      }
    }
    return List.copyOf(tables);
  }

  private List<TableSummary> tablesIn(String schema, Predicate<String> wanted, boolean hasViews) {
    List<TableSummary> tables = new ArrayList<>();
    List<String> names = lakehouse.tables(schema);
    for (String name : names.stream().filter(wanted).toList()) {
      DeltaTable table = lakehouse.table(new TableName(schema, name));
      try {
        table.latest().map(snapshot -> summary(schema, snapshot)).ifPresent(tables::add);
      } catch (TealrunException e) {
        tables.add(unopened(schema, table.location().name(), e));
      }
    }
    if (hasViews) {
      StoredViews.without(new StoredViews(lakehouse).in(List.of(schema)), names).stream()
          .filter(wanted)
          .forEach(name -> tables.add(new ViewSummary(schema, name)));
    }
    return tables;
  }

  /** Throws unless the connection's lakehouse is there, and has a schema of this name. */
  public void requireSchema(String schema) {
    requireSchemaOf(new TableName(schema, "any"));
  }

  /** A schema that has only views has no folder among the tables. */
  private void requireSchemaOf(TableName name) {
    try {
      lakehouse.requireSchemaOf(name);
    } catch (TealrunException absent) {
      if (absent instanceof StorageException
          || new StoredViews(lakehouse).namesBeside(name).isEmpty()) {
        throw absent;
      }
    }
  }

  public List<HistoryEntry> history(String tableName, int limit) {
    if (limit < 1) {
      throw new TealrunException("The limit is " + limit + ", and must be at least 1.");
    }
    TableName name = TableName.parse(tableName, lakehouse.schema());
    DeltaTable table = lakehouse.table(name);
    if (!table.exists()) {
      throw new StoredViews(lakehouse).current(name).isPresent()
          ? StoredViews.notATable(name)
          : noSuchTable(name);
    }
    return History.of(table, limit);
  }

  public TableNotFoundException noSuchTable(TableName name) {
    List<String> schema =
        Stream.concat(name.lakehouse().stream(), Stream.of(name.schema())).toList();
    String problem = "Table " + name + " does not exist.";
    try {
      requireSchemaOf(name);
    } catch (TealrunException absent) {
      return new TableNotFoundException(problem + " " + absent.getMessage());
    }
    return new TableNotFoundException(problem + suggestion(name.table(), schema));
  }

  /** Suggests from the schema that a statement's {@code relations} give the missing name. */
  String didYouMean(String missing, Set<List<String>> relations) {
    List<String> name =
        relations.stream()
            .filter(
                parts ->
                    parts.size() > 1
                        && ("." + Names.key(parts)).endsWith("." + Names.fold(missing)))
            .findFirst()
            .orElse(List.of(lakehouse.schema(), missing));
    int last = name.size() - 1;
    return suggestion(name.get(last), name.subList(0, last));
  }

  /** Other schemas are listed only if the one that was meant has no such name. */
  private String suggestion(String table, List<String> schema) {
    var views = new StoredViews(lakehouse);
    String near = Suggestions.didYouMean(table, views.withTables(schema));
    if (!near.isEmpty() || schema.size() > 1) {
      return near;
    }
    Map<String, String> elsewhere = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    try {
      for (String other : schemas()) {
        if (!other.equalsIgnoreCase(schema.get(0))) {
          views.withTables(List.of(other)).forEach(name -> elsewhere.putIfAbsent(name, other));
        }
      }
    } catch (StorageException e) {
      LoggerFactory.getLogger(TableListing.class).debug("Not every schema can be listed", e);
    }
    return (elsewhere.containsKey(table)
            ? Optional.of(table)
            : Suggestions.closest(table, elsewhere.keySet()))
        .map(name -> Suggestions.sentence(elsewhere.get(name) + "." + name))
        .orElse("");
  }

  private static TableSummary summary(String schema, TableSnapshot snapshot) {
    List<DataFile> files = snapshot.files();
    return new ImmutableTableSummary(
        schema,
        snapshot.table().location().name(),
        OptionalLong.of(snapshot.version()),
        rows(files),
        OptionalLong.of(files.size()),
        OptionalLong.of(files.stream().mapToLong(DataFile::size).sum()),
        snapshot.definition().partitionColumns(),
        snapshot.definition().description(),
        snapshot.definition().comments(),
        Optional.empty());
  }

  private static TableSummary unopened(String schema, String name, TealrunException error) {
    if (Thread.currentThread().isInterrupted()) {
      throw error;
    }
    OptionalLong unknown = OptionalLong.empty();
    return new ImmutableTableSummary(
        schema,
        name,
        unknown,
        unknown,
        unknown,
        unknown,
        List.of(),
        Optional.empty(),
        Map.of(),
        Optional.of(String.valueOf(error.getMessage())));
  }

  private static OptionalLong rows(List<DataFile> files) {
    List<OptionalLong> counts = files.stream().map(DataFile::liveRows).toList();
    return counts.contains(OptionalLong.empty())
        ? OptionalLong.empty()
        : OptionalLong.of(counts.stream().mapToLong(OptionalLong::getAsLong).sum());
  }
}
