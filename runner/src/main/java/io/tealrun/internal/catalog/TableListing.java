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
import java.util.stream.Stream;

/** Describes a lakehouse's tables from their logs alone, and names its stored views. */
public record TableListing(Lakehouse lakehouse) {
  public List<TableSummary> tables() {
    List<TableSummary> tables = new ArrayList<>();
    var views = new StoredViews(lakehouse);
    List<String> withViews = views.schemas();
    for (String schema : views.allSchemas()) {
      List<String> names = lakehouse.tables(schema);
      for (String name : names) {
        DeltaTable table = lakehouse.table(new TableName(schema, name));
        try {
          table.latest().map(snapshot -> summary(schema, snapshot)).ifPresent(tables::add);
        } catch (TealrunException e) {
          if (Thread.currentThread().isInterrupted()) {
            throw e;
          }
          tables.add(unopened(schema, table, e));
        }
      }
      if (withViews.contains(schema.toLowerCase(Locale.ROOT))) {
        StoredViews.without(views.in(List.of(schema)), names)
            .forEach(name -> tables.add(new ViewSummary(schema, name)));
      }
    }
    return List.copyOf(tables);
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
    return new TableNotFoundException(
        problem
            + Suggestions.didYouMean(name.table(), new StoredViews(lakehouse).withTables(schema)));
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
    return Suggestions.didYouMean(
        name.get(last), new StoredViews(lakehouse).withTables(name.subList(0, last)));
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

  private static TableSummary unopened(String schema, DeltaTable table, TealrunException error) {
    OptionalLong unknown = OptionalLong.empty();
    return new ImmutableTableSummary(
        schema,
        table.location().name(),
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
