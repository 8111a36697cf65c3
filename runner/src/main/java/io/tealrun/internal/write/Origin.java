package io.tealrun.internal.write;

import io.tealrun.internal.read.EarlierReads;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/**
 * Who writes.
 *
 * @param notes what the table's history should say of them, such as the task and run
 * @param baseFolder where relative paths in their SQL start
 * @param reads what they have read before this write
 */
public record Origin(
    Map<String, String> notes, Optional<Path> baseFolder, Optional<EarlierReads> reads) {
  /** Code that uses a connection directly. */
  public static final Origin CONNECTION = new Origin(Map.of(), Optional.empty(), Optional.empty());

  public static Origin ofTask(String task, String runId, Optional<Path> baseFolder) {
    return new Origin(Map.of("task", task, "runId", runId), baseFolder, Optional.empty());
  }

  public Origin having(EarlierReads earlier) {
    return new Origin(notes, baseFolder, Optional.of(earlier));
  }

  /** Empty outside a task. */
  String task() {
    return notes.getOrDefault("task", "");
  }
}
