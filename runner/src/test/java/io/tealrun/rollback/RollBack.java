package io.tealrun.rollback;

import io.tealrun.Task;
import io.tealrun.TaskResult;
import io.tealrun.internal.catalog.Sessions;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.duckdb.KeptRows;
import io.tealrun.internal.lineage.LineageAnalyzer;
import io.tealrun.internal.lineage.TaskLineage;
import io.tealrun.internal.maintenance.Maintenance;
import io.tealrun.internal.run.ScriptPart;
import io.tealrun.internal.run.Step;
import io.tealrun.internal.write.Author;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Restores a table's first version, as a statement or as a step. */
record RollBack(TableName table) implements ScriptPart.Command {
  @Override
  public KeptRows run(Sessions sessions, Author author) {
    return KeptRows.changed(new Maintenance(sessions, author).restore(table, 0).filesRemoved());
  }

  @Override
  public Step step(Task task, Sessions sessions, Author author) {
    return new Step() {
      @Override
      public Task task() {
        return task;
      }

      @Override
      public String kind() {
        return "roll_back";
      }

      @Override
      public TaskLineage lineage(LineageAnalyzer analyzer) {
        return analyzer.ofTask(List.of(), Optional.of(table));
      }

      @Override
      public String definition() {
        return table.toString();
      }

      @Override
      public Ending run(UnaryOperator<Author> tracked) {
        RollBack.this.run(sessions, tracked.apply(author));
        return Ending.of(TaskResult.Status.SUCCEEDED);
      }
    };
  }
}
