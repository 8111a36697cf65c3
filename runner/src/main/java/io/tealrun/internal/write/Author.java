package io.tealrun.internal.write;

import io.tealrun.internal.catalog.ReadSet;
import io.tealrun.internal.delta.CommitInfo;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * On whose behalf SQL runs and writes are made: a task of a run, or code that uses a connection.
 *
 * @param notes what a table's history says of them, such as the task and the run
 * @param baseFolder where relative paths in their SQL start
 * @param reads where all that they read is noted; their writes depend on it
 * @param readLog where the same is noted for the record alone
 * @param pinned the versions at which they read tables, by folder; others are read at the latest
 * @param beforeWrite sees each write before it starts, and may add to it
 */
public record Author(
    Map<String, String> notes,
    Optional<Path> baseFolder,
    Optional<ReadSet> reads,
    Optional<ReadSet> readLog,
    Map<String, Long> pinned,
    UnaryOperator<WriteRequest> beforeWrite) {
  public static final String TASK = "task";
  public static final String RUN = "runId";

  /** Names one thread's use of one connection, whose writes follow one another and never race. */
  public static final String SEQUENCE = "sequence";

  /** Code that uses a connection directly. */
  public static Author direct() {
    String connection = UUID.randomUUID().toString();
    return new Author(
        Map.of(),
        Optional.empty(),
        Optional.empty(),
        Optional.empty(),
        Map.of(),
        write ->
            write.from(
                write
                    .author()
                    .noting(Map.of(SEQUENCE, connection + "/" + Thread.currentThread().getId()))));
  }

  public static Author ofTask(String task, Optional<Path> baseFolder) {
    return new Author(
        Map.of(TASK, task),
        baseFolder,
        Optional.empty(),
        Optional.empty(),
        Map.of(),
        UnaryOperator.identity());
  }

  public Author reading(ReadSet into) {
    return new Author(notes, baseFolder, Optional.of(into), readLog, pinned, beforeWrite);
  }

  /** The same in a step of a run, which notes what they read and may have to pin it. */
  public Author inStep(ReadSet log, Map<String, Long> versions) {
    return new Author(notes, baseFolder, reads, Optional.of(log), versions, beforeWrite);
  }

  public Author noting(Map<String, String> more) {
    Map<String, String> all = new HashMap<>(notes);
    all.putAll(more);
    return new Author(all, baseFolder, reads, readLog, pinned, beforeWrite);
  }

  public Author announcingTo(UnaryOperator<WriteRequest> listener) {
    return new Author(notes, baseFolder, reads, readLog, pinned, listener);
  }

  /** Empty outside a task. */
  public String task() {
    return notes.getOrDefault(TASK, "");
  }

  /** Whether a commit is an earlier one of their own, and not a rival's. */
  boolean made(CommitInfo commit) {
    return Stream.of(RUN, SEQUENCE)
        .anyMatch(
            key -> commit.parameter(key).filter(value -> value.equals(notes.get(key))).isPresent());
  }
}
