package io.tealrun.internal.report;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tealrun.ChangedRows;
import io.tealrun.RunResult;
import io.tealrun.TableDifference;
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
            .put("publishing", run.publishing().name().toLowerCase(Locale.ROOT))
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
    if (run.publishing() == RunResult.Publishing.DRY_RUN) {
      ArrayNode differences = json.putArray("differences");
      run.differences().forEach(difference -> differences.add(of(difference, error)));
    }
    return json;
  }

  private static ObjectNode of(
      TableDifference difference, Function<TealrunException, String> error) {
    ObjectNode json =
        Json.object()
            .put("name", difference.name())
            .put("kind", difference.kind().name().toLowerCase(Locale.ROOT))
            .put("rows_added", difference.rows().map(ChangedRows::inserted).orElse(null))
            .put("rows_removed", difference.rows().map(ChangedRows::deleted).orElse(null))
            .put("rows_changed", difference.rows().map(ChangedRows::updated).orElse(null))
            .put("error", difference.problem().map(error).orElse(null));
    difference.key().forEach(json.putArray("key")::add);
    difference.schemaChanges().forEach(json.putArray("schema_changes")::add);
    return json;
  }
}
