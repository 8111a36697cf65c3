package io.tealrun.internal.write;

import static java.util.Objects.requireNonNull;

import io.tealrun.internal.catalog.ReadSet;
import io.tealrun.internal.catalog.Snapshots;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.delta.CommitInfo;
import io.tealrun.internal.delta.TableSnapshot;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * On whose behalf SQL runs and writes are made: a task of a run, or code that uses a connection.
 *
 * @param notes what a table's history says of them, such as the task and the run
 * @param baseFolder where relative paths in their SQL start
 * @param reads where all that they read is noted; their writes depend on it
 * @param tableProperties those of every table that they create, as Delta spells them
 */
public record Author(
    Map<String, String> notes,
    Optional<Path> baseFolder,
    Optional<ReadSet> reads,
    Supervisor supervisor,
    Map<String, String> tableProperties) {
  public static final String TASK = "task";
  public static final String RUN = "runId";
  public static final String STEP = "step";

  /** The subfolder that a task's own name starts with, as in {@code staging/}. */
  public static final String TASK_FOLDER = "taskFolder";

  /** Names one thread's use of one connection, whose writes follow one another and never race. */
  private static final String SEQUENCE = "sequence";

  /** The points at which a run has a say in what one of its steps reads and writes. */
  public interface Supervisor {
    Supervisor NONE = new Supervisor() {};

    default void beforeReading(Snapshots snapshots) {}

    /**
     * Hears of an object of the connection that is being made or changed; of a setting, unnamed.
     */
    default void defining(String name) {}

    /** May add to a write before it starts. */
    default WriteRequest beforeWrite(WriteRequest write) {
      return write;
    }

    /** Hears of a change to a stored view before it starts. */
    default void beforeViewChange(TableName view) {}

    /**
     * Hears of any other change to a table before it starts, and gives the author to make it as.
     */
    default Author beforeChange(TableName table, Author author) {
      return author;
    }

    /** Hears of a drop, rename or undrop just before it is made, and may throw to stop it. */
    default void beforeMove(TableMove move, TableSnapshot table) {}

    /** Throws if a version of a table shows that no commit of theirs may follow it. */
    default void checkParent(TableName table, TableSnapshot parent) {}

    /** Whether the run loads again what its tables have taken before. */
    default boolean refreshes() {
      return !refreshedTasks().isEmpty();
    }

    /** The own names of all the tasks for which it does. */
    default Set<String> refreshedTasks() {
      return Set.of();
    }

    /** What it knows of the author as a task that reads {@code changes}. */
    default Follower follower(Author author) {
      return new Follower(
          author, Optional.empty(), Optional.empty(), task -> false, task -> List.of());
    }

    /** Passes on how a write that has succeeded could have cost less. */
    default void advise(String advice) {}

    /** What a commit says besides the author's notes, once its rows are staged. */
    default Map<String, String> commitNotes(WriteRequest write) {
      return Map.of();
    }
  }

  /** Code that uses a connection directly. */
  public static Author direct(Consumer<String> advisee) {
    String connection = UUID.randomUUID().toString();
    var sequencer =
        new Supervisor() {
          @Override
          public WriteRequest beforeWrite(WriteRequest write) {
            return write.from(beforeChange(write.table(), write.author()));
          }

          @Override
          public Author beforeChange(TableName table, Author author) {
            return author.noting(
                Map.of(SEQUENCE, connection + "/" + Thread.currentThread().getId()));
          }

          @Override
          public void advise(String advice) {
            advisee.accept(advice);
          }
        };
    return new Author(Map.of(), Optional.empty(), Optional.empty(), sequencer, Map.of());
  }

  public static Author ofTask(String task, Optional<Path> baseFolder) {
    return new Author(Map.of(TASK, task), baseFolder, Optional.empty(), Supervisor.NONE, Map.of());
  }

  public Author reading(ReadSet into) {
    return new Author(notes, baseFolder, Optional.of(into), supervisor, tableProperties);
  }

  public Author noting(Map<String, String> more) {
    Map<String, String> all = new HashMap<>(notes);
    all.putAll(more);
    return new Author(all, baseFolder, reads, supervisor, tableProperties);
  }

  public Author under(Supervisor other) {
    return new Author(notes, baseFolder, reads, other, tableProperties);
  }

  public Author creatingTablesWith(Map<String, String> properties) {
    return new Author(notes, baseFolder, reads, supervisor, Map.copyOf(properties));
  }

  /** Empty outside a task. */
  public String task() {
    return notes.getOrDefault(TASK, "");
  }

  /** Their task's own name, which it has whichever pipeline runs it. */
  public String ownTask() {
    return ownName(task(), notes.getOrDefault(TASK_FOLDER, "")).toLowerCase(Locale.ROOT);
  }

  /** As {@link #ownTask()}, of whoever made a commit. */
  static String ownTaskOf(CommitInfo commit) {
    return spelledTaskOf(commit).toLowerCase(Locale.ROOT);
  }

  /** The same, in the letter case of the task's file. */
  static String spelledTaskOf(CommitInfo commit) {
    return ownName(commit.parameter(TASK).orElse(""), commit.parameter(TASK_FOLDER).orElse(""));
  }

  private static String ownName(String task, String folder) {
    return folder + task.substring(task.lastIndexOf('/') + 1);
  }

  /** The position of their step in its run. Only an author in a run has one. */
  public int step() {
    return Integer.parseInt(requireNonNull(notes.get(STEP)));
  }

  /** Whether a commit is an earlier one of their own, and not a rival's. */
  boolean made(CommitInfo commit) {
    return Stream.of(RUN, SEQUENCE)
        .anyMatch(
            key -> commit.parameter(key).filter(value -> value.equals(notes.get(key))).isPresent());
  }
}
