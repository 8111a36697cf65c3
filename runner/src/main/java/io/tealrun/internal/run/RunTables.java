package io.tealrun.internal.run;

import io.tealrun.CancelledException;
import io.tealrun.ConcurrentWriteException;
import io.tealrun.TealrunException;
import io.tealrun.internal.catalog.DroppedTables;
import io.tealrun.internal.catalog.Lakehouse;
import io.tealrun.internal.catalog.LakehouseLayout;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.delta.CommitCache;
import io.tealrun.internal.delta.CommitInfo;
import io.tealrun.internal.delta.FolderMove;
import io.tealrun.internal.delta.History;
import io.tealrun.internal.delta.Operation;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.maintenance.Timeline;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the tables that a run has changed, wherever they are now. The run log says where to look,
 * and their commits say what was done.
 */
final class RunTables {
  /**
   * A table that the run has written or moved.
   *
   * @param name the name that it has, or under which it was dropped
   * @param before its version before the run; -1 if the run made it
   * @param home its name before the run; empty if it had none
   * @param spelling that of its folder before the run
   */
  record Found(
      TableSnapshot latest,
      Timeline timeline,
      TableName name,
      boolean dropped,
      long before,
      Optional<TableName> home,
      String spelling) {
    Optional<TableName> place() {
      return dropped ? Optional.empty() : Optional.of(name);
    }
  }

  private final Lakehouse lakehouse;
  private final LoggedRun run;
  private final CommitCache commits;

  /** The run's moves and then those of an undo of it that has not finished, by table id. */
  private final Map<String, List<LoggedRun.Move>> moves = new LinkedHashMap<>();

  private final Set<String> movedByRun = new HashSet<>();
  private final Set<TableName> names = new LinkedHashSet<>();
  private final Set<TableName> inMoves = new HashSet<>();

  /** The names whose tables are known to have commits of the run, be they only upkeep. */
  private final Set<TableName> accountedFor = new HashSet<>();

  private final Map<String, Found> found = new LinkedHashMap<>();

  RunTables(
      Lakehouse lakehouse, LoggedRun run, List<LoggedRun.Move> undoMoves, CommitCache commits) {
    this.lakehouse = lakehouse;
    this.run = run;
    this.commits = commits;
    run.candidates.forEach(name -> names.add(parse(name)));
    run.moves.forEach(move -> movedByRun.add(move.id()));
    Stream.concat(run.moves.stream(), undoMoves.stream())
        .forEach(
            move -> {
              moves.computeIfAbsent(move.id(), id -> new ArrayList<>()).add(move);
              Stream.concat(move.from().stream(), move.to().stream())
                  .map(this::parse)
                  .forEach(inMoves::add);
            });
    if (!run.namesAllTables) {
      names.addAll(tablesBeside(names));
    }
  }

  /** Where the run may have written a table or a view. */
  Set<TableName> names() {
    return names;
  }

  /** Throws if one is gone, or others have moved it. */
  List<Found> find() {
    Set<TableName> doubtful = new LinkedHashSet<>();
    for (TableName name : names) {
      Optional<TableSnapshot> table = lakehouse.table(name).latest();
      table.ifPresent(latest -> checkLogReaches(latest, name));
      boolean written = table.isPresent() && look(table.get(), name, /* dropped= */ false);
      if (inMoves.contains(name)
          || (!written && (table.isEmpty() || mayHaveArrivedSince(table.get())))) {
        doubtful.add(name);
      }
    }
    doubtful.forEach(this::lookAmongDropped);
    doubtful.removeIf(name -> accountedFor.contains(name) && !inMoves.contains(name));
    checkNotRenamed(doubtful);
    checkAllFound();
    return List.copyOf(found.values());
  }

  /** Tells whether the run has committed to the table. */
  private boolean look(TableSnapshot latest, TableName name, boolean dropped) {
    Timeline timeline = Timeline.of(latest, commits);
    List<LoggedRun.Move> own =
        movedByRun.contains(latest.id()) ? moves.getOrDefault(latest.id(), List.of()) : List.of();
    boolean mentioned = timeline.mentions(run.id());
    if (mentioned) {
      checkLogReaches(latest, name);
      accountedFor.add(name);
    }
    OptionalLong beforeCommits = timeline.before(run.id());
    if (beforeCommits.isPresent() || !own.isEmpty()) {
      long before =
          Math.min(
              beforeCommits.orElse(latest.version()),
              own.isEmpty() ? Long.MAX_VALUE : own.get(0).version());
      Optional<TableName> home =
          own.isEmpty() ? Optional.of(name) : own.get(0).from().map(this::parse);
      String spelling =
          own.stream()
              .limit(1)
              .flatMap(move -> move.folder().stream())
              .findFirst()
              .orElse(home.orElse(name).table());
      var table =
          new Found(
              latest,
              timeline,
              name,
              dropped,
              before,
              before < 0 ? Optional.empty() : home,
              spelling);
      checkPlace(table);
      found.putIfAbsent(latest.id(), table);
    }
    return mentioned;
  }

  private void checkPlace(Found table) {
    if (!table.place().equals(table.home())
        && (table.dropped() || movedByRun.contains(table.latest().id()))
        && moves.getOrDefault(table.latest().id(), List.of()).stream()
            .flatMap(move -> Stream.of(move.from(), move.to()))
            .noneMatch(place -> place.map(this::parse).equals(table.place()))) {
      throw new ConcurrentWriteException(
          "Table %s has been dropped, renamed or brought back since. Take that back first."
              .formatted(table.name()));
    }
  }

  private void checkLogReaches(TableSnapshot latest, TableName name) {
    CommitInfo oldest =
        History.newestFirst(latest, commits).reduce((newer, older) -> older).orElse(null);
    if (oldest == null || (oldest.version() > 0 && oldest.isAfter(run.key.started()))) {
      throw new TealrunException(
          "The log of %s no longer goes back to before the run: it has been cleaned or erased."
              .formatted(name));
    }
  }

  private boolean mayHaveArrivedSince(TableSnapshot latest) {
    long since = run.key.started() - RunHistory.CLOCK_SLACK.toMillis();
    return History.newestFirst(latest, commits)
        .anyMatch(
            commit ->
                commit.isAfter(since)
                    && (commit.version() == 0
                        || commit.is(Operation.RENAME_TABLE)
                        || commit.is(Operation.UNDROP_TABLE)));
  }

  private void lookAmongDropped(TableName name) {
    Instant since = Instant.ofEpochMilli(run.key.started()).minus(RunHistory.CLOCK_SLACK);
    for (DroppedTables.Dropped dropped : lakehouse.dropped(name).named(name)) {
      if (dropped.time().isAfter(since)) {
        dropped.table().latest().ifPresent(latest -> look(latest, name, /* dropped= */ true));
      }
    }
  }

  /** Only a look at every table tells a name that the run never wrote from one that was renamed. */
  private void checkNotRenamed(Set<TableName> doubtful) {
    for (TableName other : doubtful.isEmpty() ? Set.<TableName>of() : tablesBeside(doubtful)) {
      if (!names.contains(other) && holdsRenamedWrite(other)) {
        throw new ConcurrentWriteException(
            "A table that it wrote has since been renamed to %s. Take that back first."
                .formatted(other));
      }
    }
  }

  private boolean holdsRenamedWrite(TableName name) {
    Optional<TableSnapshot> table;
    try {
      table = lakehouse.table(name).latest();
    } catch (TealrunException e) {
      if (e instanceof CancelledException) {
        throw e;
      }
      return false; // tealrun renames no table that it cannot open.
    }
    return table
        .filter(latest -> latest.definition().properties().containsKey(FolderMove.PROPERTY))
        .filter(latest -> Timeline.of(latest, commits).before(run.id()).isPresent())
        .isPresent();
  }

  /** The tables of the connection's lakehouse, and of any attached schema that has one of these. */
  private Set<TableName> tablesBeside(Set<TableName> some) {
    Set<List<String>> schemas = new LinkedHashSet<>();
    lakehouse.schemas().forEach(schema -> schemas.add(List.of(schema)));
    some.forEach(
        name ->
            name.lakehouse().ifPresent(attached -> schemas.add(List.of(attached, name.schema()))));
    return schemas.stream()
        .flatMap(schema -> LakehouseLayout.tablesIn(lakehouse, schema).stream())
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  private void checkAllFound() {
    for (LoggedRun.Move move : run.moves) {
      if (!found.containsKey(move.id()) && !isStillDropped(move)) {
        throw gone(move.from().or(move::to).orElseThrow());
      }
    }
    for (String table : run.committed) {
      if (!accountedFor.contains(parse(table)) && !inMoves.contains(parse(table))) {
        throw gone(table);
      }
    }
  }

  /** An undrop that never took place may have left its table among those dropped long ago. */
  private boolean isStillDropped(LoggedRun.Move move) {
    return move.from().isEmpty()
        && move.to().map(this::parse).stream()
            .flatMap(name -> lakehouse.dropped(name).named(name).stream())
            .flatMap(dropped -> dropped.table().latest().stream())
            .anyMatch(latest -> latest.id().equals(move.id()));
  }

  private static TealrunException gone(String table) {
    return new TealrunException(
        "The table that it knew as %s has been moved, replaced or deleted, or its log has been cleaned."
            .formatted(table));
  }

  private TableName parse(String text) {
    TableName name = TableName.parse(text, lakehouse.schema());
    return lakehouse
        .name(name.parts())
        .orElseThrow(
            () ->
                new TealrunException(
                    "It may have written %s. Attach that lakehouse under the same name, as writable."
                        .formatted(name)));
  }
}
