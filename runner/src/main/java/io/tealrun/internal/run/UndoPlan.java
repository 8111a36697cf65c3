package io.tealrun.internal.run;

import io.tealrun.ConcurrentWriteException;
import io.tealrun.UndoResult;
import io.tealrun.internal.catalog.Lakehouse;
import io.tealrun.internal.catalog.Sessions;
import io.tealrun.internal.catalog.StoredViews;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.delta.CommitCache;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.delta.FolderMove;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.maintenance.Rollback;
import io.tealrun.internal.maintenance.TableMover;
import io.tealrun.internal.maintenance.Timeline;
import io.tealrun.internal.maintenance.ViewRollback;
import io.tealrun.internal.result.ImmutableUndoResult;
import io.tealrun.internal.util.Uninterrupted;
import io.tealrun.internal.write.Author;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/**
 * The actions that take a run back, in order. Making it checks all of them and changes nothing. It
 * rests only on the tables as they are, so it also completes an undo that was cut short.
 */
final class UndoPlan {
  /** One change, and the work that makes it. */
  record Action(UndoResult.Change change, Runnable work) {}

  private final Sessions sessions;
  private final Lakehouse lakehouse;
  private final String run;
  private final String undo;
  private final Author author;
  private final TableMover mover;
  private final boolean dryRun;
  private final CommitCache commits = new CommitCache();
  private final List<Action> actions = new ArrayList<>();

  /** The tables that have to move. */
  private final List<RunTables.Found> misplaced = new ArrayList<>();

  /** Where each table that the undo has dropped lies, by its id. */
  private final Map<String, DeltaTable> dropped = new HashMap<>();

  /** {@code earlierMoves} are those of this undo's earlier attempts. */
  UndoPlan(
      Sessions sessions,
      LoggedRun target,
      List<LoggedRun.Move> earlierMoves,
      Author author,
      boolean dryRun) {
    this.sessions = sessions;
    this.lakehouse = sessions.lakehouse();
    this.run = target.id();
    this.undo = Objects.requireNonNull(author.notes().get(Author.RUN));
    this.author = author;
    this.mover = new TableMover(lakehouse, author);
    this.dryRun = dryRun;
    var tables = new RunTables(lakehouse, target, earlierMoves, commits);
    List<ViewRollback> views =
        tables.names().stream()
            .flatMap(name -> new StoredViews(lakehouse).log(name).stream())
            .flatMap(log -> ViewRollback.of(log, run, undo).stream())
            .toList();
    // A table may need the name of a view, and a view that of a table.
    views.stream().filter(view -> view.view().isEmpty()).forEach(this::planView);
    for (RunTables.Found table : tables.find()) {
      planContent(
          table, earlierMoves.stream().anyMatch(move -> move.id().equals(table.latest().id())));
    }
    checkNamesFree(views);
    planMoves();
    views.stream().filter(view -> view.view().isPresent()).forEach(this::planView);
  }

  List<Action> actions() {
    return actions;
  }

  private void planView(ViewRollback view) {
    boolean drops = view.view().isEmpty();
    add(
        drops ? UndoResult.Action.DROP_VIEW : UndoResult.Action.RESTORE_VIEW,
        view.log().name(),
        drops ? OptionalLong.empty() : OptionalLong.of(view.before()),
        Optional.empty(),
        () -> view.commit(author));
  }

  private void planContent(RunTables.Found table, boolean movedByUndo) {
    boolean made = table.before() < 0;
    boolean inPlace = table.place().equals(table.home());
    Rollback rollback = rollback(table);
    if (made && inPlace) {
      if (movedByUndo) {
        checkDropTookNothing(table);
      }
      return;
    }
    Timeline timeline = table.timeline();
    boolean restored =
        timeline.isAsAt(table.before())
            || timeline.isTakenBack(run, undo)
            || !timeline.hasWritten(run);
    if (made ? isMovable(table) : !inPlace) {
      rollback.checkOnlyWriter(table.latest());
      misplaced.add(table);
      if (made) {
        return;
      }
    }
    if (!restored) {
      rollback.check(table.latest(), sessions, author);
      add(
          made ? UndoResult.Action.EMPTY : UndoResult.Action.RESTORE,
          table.name(),
          made ? OptionalLong.empty() : OptionalLong.of(table.before()),
          Optional.empty(),
          () -> rollback.commit(table.latest().table(), author));
    }
  }

  /** An undo may have been killed between a drop and its look at what went with the table. */
  private void checkDropTookNothing(RunTables.Found table) {
    try {
      rollback(table).checkOnlyWriter(table.latest());
    } catch (ConcurrentWriteException e) {
      throw new ConcurrentWriteException(
          "Another writer changed %s just as it was dropped. Bring it back with UNDROP TABLE."
              .formatted(table.name()));
    }
  }

  private Rollback rollback(RunTables.Found table) {
    return new Rollback(table.name().toString(), table.latest().id(), run, table.before(), commits);
  }

  private FolderMove moveOf(RunTables.Found table) {
    DeltaTable destination =
        table
            .home()
            .map(lakehouse::table)
            .orElseGet(
                () ->
                    lakehouse.dropped(table.name()).placeFor(table.name(), table.latest().table()));
    return new FolderMove(table.latest(), destination, "move");
  }

  private boolean isMovable(RunTables.Found table) {
    return moveOf(table).isPossible();
  }

  private void checkNamesFree(List<ViewRollback> views) {
    Set<TableName> vacated = new HashSet<>();
    misplaced.forEach(table -> table.place().ifPresent(vacated::add));
    views.forEach(
        view -> {
          if (view.view().isEmpty()) {
            vacated.add(view.log().name());
          }
        });
    for (RunTables.Found table : misplaced) {
      moveOf(table).check();
      for (TableName home : table.home().stream().toList()) {
        if (!vacated.contains(home)
            && (lakehouse.table(home).exists()
                || new StoredViews(lakehouse).current(home).isPresent())) {
          throw taken(home);
        }
      }
    }
    for (ViewRollback view : views) {
      TableName name = view.log().name();
      if (!vacated.contains(name) && lakehouse.table(name).exists()) {
        throw taken(name);
      }
    }
  }

  private static ConcurrentWriteException taken(TableName name) {
    return new ConcurrentWriteException(
        "The name %s has been given to another table or view since. Drop or rename that one first."
            .formatted(name));
  }

  /**
   * Each table moves once its name is free. Of tables that have swapped names, one waits among the
   * dropped.
   */
  private void planMoves() {
    List<RunTables.Found> toUndrop = new ArrayList<>();
    Map<TableName, RunTables.Found> toRename = new LinkedHashMap<>();
    for (RunTables.Found table : misplaced) {
      if (table.home().isEmpty()) {
        planDrop(table);
      } else if (table.dropped()) {
        toUndrop.add(table);
      } else {
        toRename.put(table.name(), table);
      }
    }
    while (!toRename.isEmpty()) {
      Optional<RunTables.Found> free =
          toRename.values().stream()
              .filter(table -> !toRename.containsKey(table.home().orElseThrow()))
              .findFirst();
      RunTables.Found next = free.orElseGet(() -> toRename.values().iterator().next());
      toRename.remove(next.name());
      if (free.isPresent()) {
        planRename(next);
      } else {
        planDrop(next);
        toUndrop.add(next);
      }
    }
    for (RunTables.Found table : toUndrop) {
      TableName home = table.home().orElseThrow();
      add(
          UndoResult.Action.UNDROP,
          home,
          OptionalLong.empty(),
          Optional.empty(),
          () ->
              mover.undrop(
                  rollback(table)
                      .latest(dropped.getOrDefault(table.latest().id(), table.latest().table())),
                  home,
                  table.spelling()));
    }
  }

  private void planRename(RunTables.Found table) {
    Rollback rollback = rollback(table);
    add(
        UndoResult.Action.RENAME,
        table.name(),
        OptionalLong.empty(),
        table.home(),
        () -> {
          if (!mover.rename(
              table.name(),
              rollback.latest(table.latest().table()),
              table.home().orElseThrow(),
              table.spelling())) {
            throw rollback.moved();
          }
        });
  }

  private void planDrop(RunTables.Found table) {
    add(
        UndoResult.Action.DROP,
        table.name(),
        OptionalLong.empty(),
        Optional.empty(),
        () -> drop(table));
  }

  /** A move cannot depend on a version, so a table that took a write meanwhile is brought back. */
  private void drop(RunTables.Found table) {
    Rollback rollback = rollback(table);
    DeltaTable source = table.latest().table();
    DeltaTable place =
        mover.drop(table.name(), rollback.latest(source)).orElseThrow(rollback::moved);
    dropped.put(table.latest().id(), place);
    Uninterrupted.run(
        () -> {
          TableSnapshot gone = place.latest().orElseThrow(rollback::moved);
          try {
            rollback.checkOnlyWriter(gone);
          } catch (ConcurrentWriteException e) {
            mover.undrop(gone, table.name(), source.location().name());
            throw e;
          }
        });
  }

  private void add(
      UndoResult.Action action,
      TableName name,
      OptionalLong version,
      Optional<TableName> newName,
      Runnable work) {
    if (!dryRun) {
      lakehouse.tableToWrite(name);
      newName.ifPresent(lakehouse::tableToWrite);
    }
    actions.add(
        new Action(
            new ImmutableUndoResult.ImmutableChange(
                action, name.toString(), version, newName.map(TableName::toString)),
            work));
  }
}
