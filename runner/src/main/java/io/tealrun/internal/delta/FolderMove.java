package io.tealrun.internal.delta;

import io.tealrun.CancelledException;
import io.tealrun.CommitOutcomeUnknownException;
import io.tealrun.ConcurrentWriteException;
import io.tealrun.TealrunException;
import io.tealrun.internal.storage.InDoubtException;
import io.tealrun.internal.storage.Location;
import io.tealrun.internal.storage.TemporaryFiles;
import io.tealrun.internal.util.Retry;
import io.tealrun.internal.util.Uninterrupted;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Moves a table's folder in one step, while others may be writing to it.
 *
 * <p>A commit is a temporary file in the log, which gets its name only if {@link FolderIdentity}
 * finds the right table there. That file moves with the folder, so a commit lands in its own table
 * or nowhere. What remains is a writer whose table left and came back, and whose data files went
 * elsewhere in between. So a table gets a name only after a fence: a commit that changes a
 * property, which no engine's earlier transaction may follow.
 */
public final class FolderMove {
  /** The property that each fence gives a new value. */
  public static final String PROPERTY = "tealrun.moveId";

  private static final Retry FENCES =
      new Retry(1000, Duration.ofMillis(5), Duration.ofMillis(40), /* jitter= */ 1);

  private final TableSnapshot snapshot;
  private final DeltaTable source;
  private final DeltaTable destination;
  private final String verb;

  /** {@code verb} is what errors say cannot be done to the table. */
  public FolderMove(TableSnapshot snapshot, DeltaTable destination, String verb) {
    this.snapshot = snapshot;
    this.source = snapshot.table();
    this.destination = destination;
    this.verb = verb;
  }

  static Optional<String> lastMove(TableSnapshot snapshot) {
    return Optional.ofNullable(snapshot.definition().properties().get(PROPERTY));
  }

  /** Whether its store can move it there at all. */
  public boolean isPossible() {
    return obstacle().isEmpty();
  }

  /** The table's own folder comes first, since a store without folders knows no parent. */
  private Optional<String> obstacle() {
    return source
        .reading(source.location()::whyUnmovable)
        .or(
            () ->
                Stream.of(source.log(), parent(source), parent(destination))
                    .flatMap(folder -> source.reading(folder::whyUnmovable).stream())
                    .findFirst());
  }

  /** Throws unless the table can be moved safely, and moved again. Changes nothing. */
  public void check() {
    Optional<String> obstacle = obstacle();
    if (obstacle.isPresent()) {
      throw refusal(obstacle.get());
    }
    source.checkMaintainable(snapshot);
    source.checkpoints().checkUndamaged(snapshot);
  }

  /** As {@link #check}, for a table that is to be read at its new path. */
  public void checkReadableElsewhere() {
    check();
    String inside = "/" + source.location().name() + "/";
    for (DataFile file : snapshot.files()) {
      for (String path : DeletionVectorFile.pathsOf(file)) {
        if (path.matches("(/|\\.\\./|[^/]*:/).*") && DataFile.decoded(path).contains(inside)) {
          throw refusal(
              "its log names %s by a path that includes the table's folder. Copy the table with CREATE TABLE … AS instead"
                  .formatted(path));
        }
      }
    }
  }

  private static Location parent(DeltaTable table) {
    return table.location().parent();
  }

  /** Throws unless the destination is free. */
  public void checkDestination() {
    if (destination.exists()) {
      throw refusal("table " + destination.name() + " exists. Drop or rename that one first");
    } else if (!destination.reading(destination::deleteIfEmpty)) {
      throw refusal(
          destination.location().url()
              + " holds files, though no table. A write to it is running, or was killed. Try again, and if they stay, move that folder away");
    }
  }

  /** Moves the table to where no writer looks for it; false if it was no longer there. */
  public boolean out() {
    return move()
        && (destination.exists() || destination.reading(destination.location()::status).isEmpty());
  }

  /** Fences the table and moves it to a name; false if it was no longer there. */
  public boolean in(Operation operation, Map<String, String> parameters) {
    var note = new CommitNote(operation, parameters, Map.of(), /* blindAppend= */ false);
    if (!fence(source, snapshot.id(), note)) {
      return false;
    }
    source.reading(this::withdrawCommits);
    if (!move()) {
      return false;
    }
    TableSnapshot arrived =
        destination
            .latest()
            .orElseThrow(
                () ->
                    new CommitOutcomeUnknownException(
                        "Another writer dropped or renamed %s at the same time. Look at SHOW TABLES and SHOW TABLES DROPPED."
                            .formatted(source.name())));
    if (!arrived.id().equals(snapshot.id())) {
      fence(destination, arrived.id(), note); // It took the name between the fence and the move.
    }
    return true;
  }

  private static boolean fence(DeltaTable table, String id, CommitNote note) {
    return FENCES.get(
        () -> {
          Optional<TableSnapshot> parent = table.latest().filter(now -> now.id().equals(id));
          if (parent.isEmpty()) {
            return false;
          }
          TableDefinition fenced =
              parent
                  .get()
                  .definition()
                  .withProperties(Map.of(PROPERTY, UUID.randomUUID().toString()));
          var change = new Change(fenced, List.of(), List.of(), note, Batches.unchanged(parent));
          if (table.commit(parent, change).isEmpty()) {
            throw Retry.after(
                new ConcurrentWriteException(
                    "Other writers keep committing to " + table.name() + ". It was not moved."));
          }
          return true;
        },
        interrupted(table));
  }

  /** One of these may be another table's commit, whose writer would find it again after a move. */
  private List<Location.Entry> withdrawCommits() throws IOException {
    List<Location.Entry> unpublished =
        source.log().list().stream()
            .filter(file -> TemporaryFiles.isTemporary(file.location().name()))
            .toList();
    for (Location.Entry file : unpublished) {
      file.location().delete();
    }
    return unpublished;
  }

  private boolean move() {
    if (Thread.currentThread().isInterrupted()) {
      throw new CancelledException(interrupted(source));
    }
    return Uninterrupted.get(
        () -> {
          try {
            source.location().moveFolderTo(destination.location());
            return true;
          } catch (IOException failure) {
            return settle(failure);
          } finally {
            source.forgetLog();
          }
        });
  }

  /** Any error may follow an answer that was lost, so only the folders can tell. */
  private boolean settle(IOException failure) {
    boolean sourceExists;
    try {
      if (destination.latest().filter(now -> now.id().equals(snapshot.id())).isPresent()
          && source.latest().filter(now -> now.id().equals(snapshot.id())).isEmpty()) {
        return true;
      }
      sourceExists = source.exists();
    } catch (TealrunException unanswered) {
      throw unknown(failure);
    }
    if (failure instanceof InDoubtException) {
      throw unknown(failure);
    } else if (!sourceExists) {
      return false;
    }
    checkDestination();
    throw source.failure(verb, failure);
  }

  private TealrunException unknown(IOException failure) {
    return new CommitOutcomeUnknownException(
        "It is not known whether %s was moved to %s, because storage stopped answering: %s. It is whole in one place or the other. Look at SHOW TABLES and SHOW TABLES DROPPED."
            .formatted(source.name(), destination.location().url(), failure.getMessage()),
        failure);
  }

  private static String interrupted(DeltaTable table) {
    return "The statement was interrupted, and " + table.name() + " was not moved.";
  }

  private TealrunException refusal(String why) {
    return new TealrunException("Cannot %s table %s: %s.".formatted(verb, source.name(), why));
  }
}
