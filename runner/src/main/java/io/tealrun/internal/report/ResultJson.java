package io.tealrun.internal.report;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tealrun.RunResult;
import io.tealrun.TaskResult;
import io.tealrun.TealrunException;
import io.tealrun.internal.util.Json;
import java.util.Locale;
import java.util.function.Function;

/** A run's result for programs to read. */
public final class ResultJson {
  private ResultJson() {}

  /** {@code error} gives the text for a task's error. */
  public static ObjectNode of(RunResult run, Function<TealrunException, String> error) {
    ObjectNode json =
        Json.object()
            .put("run_id", run.runId())
            .put("succeeded", run.succeeded())
            .put("time_ms", run.time().toMillis());
    ArrayNode tasks = json.putArray("tasks");
    for (TaskResult task : run.tasks()) {
      ObjectNode entry =
          tasks
              .addObject()
              .put("name", task.name())
              .put("status", task.status().name().toLowerCase(Locale.ROOT))
              .put("table", task.table().orElse(null))
              .put(
                  "version",
                  task.version().isPresent() ? Long.valueOf(task.version().getAsLong()) : null)
              .put("rows_written", task.rowsWritten())
              .put("bytes_written", task.bytesWritten())
              .put("time_ms", task.time().toMillis())
              .put("reason", task.reason().orElse(null))
              .put("error", task.error().map(error).orElse(null));
      task.changedRows()
          .ifPresent(
              rows ->
                  entry
                      .put("rows_inserted", rows.inserted())
                      .put("rows_updated", rows.updated())
                      .put("rows_deleted", rows.deleted()));
    }
    return json;
  }
}
