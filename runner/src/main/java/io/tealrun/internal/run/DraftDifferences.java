package io.tealrun.internal.run;

import io.tealrun.Check;
import io.tealrun.TableDifference;
import io.tealrun.TableDifference.Kind;
import io.tealrun.TealrunException;
import io.tealrun.WriteOptions;
import io.tealrun.internal.catalog.Draft;
import io.tealrun.internal.catalog.LakehouseSession;
import io.tealrun.internal.catalog.Sessions;
import io.tealrun.internal.catalog.StoredView;
import io.tealrun.internal.catalog.StoredViews;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.delta.Branch;
import io.tealrun.internal.delta.NetChange;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.duckdb.KeptRows;
import io.tealrun.internal.result.ImmutableTableDifference;
import io.tealrun.internal.scan.RowDifference;
import io.tealrun.internal.scan.TableScan;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.util.Secrets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Compares what a dry run has staged with the lakehouse. {@code sessions} are the run's own. */
record DraftDifferences(Draft draft, Sessions sessions, List<Step> steps) {
  /** One for each table and view that the run wrote, or ran a task for, in order of their names. */
  List<TableDifference> find() {
    List<TableDifference> found = new ArrayList<>();
    draft.branches().forEach((name, branch) -> compare(name, branch).ifPresent(found::add));
    draft.views().forEach(name -> compareView(name).ifPresent(found::add));
    found.sort(Comparator.comparing(TableDifference::name));
    return found;
  }

  private Optional<TableDifference> compare(TableName name, Branch branch) {
    Kind kind = branch.start().isEmpty() ? Kind.NEW_TABLE : Kind.TABLE;
    List<String> schemaChanges = List.of();
    try {
      TableSnapshot latest = branch.table().latest().orElse(null);
      if (latest == null) {
        return Optional.empty();
      }
      NetChange change = NetChange.between(branch.start(), latest);
      schemaChanges = SchemaChanges.of(change);
      List<String> key = keyOf(name, latest.definition());
      RowDifference.Found rows = compareRows(change, key);
      return Optional.of(
          new ImmutableTableDifference(
              name.toString(),
              kind,
              schemaChanges,
              Optional.of(rows.counts()),
              key,
              rows.counts().total() == 0
                  ? Optional.empty()
                  : Optional.of(Secrets.mask(rows.examples().draw())),
              Optional.empty()));
    } catch (TealrunException e) {
      return Optional.of(
          ImmutableTableDifference.withoutRows(
              name.toString(), kind, schemaChanges, Optional.of(Secrets.mask(e))));
    }
  }

  private RowDifference.Found compareRows(NetChange change, List<String> key) {
    try (LakehouseSession session = sessions.open(Optional.empty())) {
      var reader =
          new RowDifference.Reader() {
            @Override
            public String view(TableScan scan) {
              return session.view(scan);
            }

            @Override
            public KeptRows run(String prefix, String query) {
              return session.followUp(
                  new Statement("the dry run's comparison", 1, query),
                  sql -> session.duckdb().keep(prefix + sql));
            }
          };
      return new RowDifference(change, session.duckdb(), reader).find(key);
    }
  }

  /** The first key among the table's tasks that it still has, or else the first unique check. */
  private List<String> keyOf(TableName name, TableDefinition definition) {
    List<WriteOptions> writes =
        steps.stream()
            .filter(
                step ->
                    step.table()
                        .flatMap(table -> sessions.lakehouse().name(table.parts()))
                        .equals(Optional.of(name)))
            .flatMap(step -> step.options().stream())
            .toList();
    Stream<List<String>> unique =
        writes.stream()
            .flatMap(write -> write.checks().stream())
            .map(Check::condition)
            .filter(Check.Unique.class::isInstance)
            .map(check -> ((Check.Unique) check).columns());
    return Stream.concat(writes.stream().map(WriteOptions::key), unique)
        .filter(
            key ->
                !key.isEmpty()
                    && key.stream()
                        .allMatch(column -> definition.schema().field(column).isPresent()))
        .findFirst()
        .orElse(List.of())
        .stream()
        .map(column -> definition.schema().field(column).orElseThrow().name())
        .toList();
  }

  private Optional<TableDifference> compareView(TableName name) {
    try {
      Optional<StoredView> before = new StoredViews(sessions.lakehouse().published()).current(name);
      Optional<StoredView> after = new StoredViews(sessions.lakehouse()).current(name);
      if (before.equals(after)) {
        return Optional.empty();
      }
      Kind ofExisting = after.isEmpty() ? Kind.DROPPED_VIEW : Kind.CHANGED_VIEW;
      return Optional.of(
          ImmutableTableDifference.withoutRows(
              name.toString(),
              before.isEmpty() ? Kind.NEW_VIEW : ofExisting,
              List.of(),
              Optional.empty()));
    } catch (TealrunException e) {
      return Optional.of(
          ImmutableTableDifference.withoutRows(
              name.toString(), Kind.CHANGED_VIEW, List.of(), Optional.of(Secrets.mask(e))));
    }
  }
}
