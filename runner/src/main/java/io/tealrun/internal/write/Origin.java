package io.tealrun.internal.write;

import io.tealrun.internal.catalog.ReadSet;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Who writes.
 *
 * @param notes what the table's history should say of them, such as the task and run
 * @param baseFolder where relative paths in their SQL start
 * @param reads what they have read before this write
 * @param beforeWrite is told of each write before it starts
 */
public record Origin(
    Map<String, String> notes,
    Optional<Path> baseFolder,
    Optional<ReadSet> reads,
    Consumer<WriteRequest> beforeWrite) {
  /** Code that uses a connection directly. */
  public static final Origin CONNECTION =
      new Origin(Map.of(), Optional.empty(), Optional.empty(), write -> {});

  public static Origin ofTask(String task, Optional<Path> baseFolder) {
    return new Origin(Map.of("task", task), baseFolder, Optional.empty(), write -> {});
  }

  public Origin having(ReadSet earlier) {
    return new Origin(notes, baseFolder, Optional.of(earlier), beforeWrite);
  }

  public Origin noting(Map<String, String> more) {
    Map<String, String> all = new HashMap<>(notes);
    all.putAll(more);
    return new Origin(all, baseFolder, reads, beforeWrite);
  }

  public Origin announcingTo(Consumer<WriteRequest> listener) {
    return new Origin(notes, baseFolder, reads, listener);
  }

  /** Empty outside a task. */
  String task() {
    return notes.getOrDefault("task", "");
  }
}
