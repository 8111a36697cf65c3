package io.tealrun.internal.kinds;

import io.tealrun.Task;
import io.tealrun.TaskResult;
import io.tealrun.internal.catalog.LakehouseSession;
import io.tealrun.internal.export.Export;
import io.tealrun.internal.lineage.LineageAnalyzer;
import io.tealrun.internal.lineage.TaskLineage;
import io.tealrun.internal.run.StatementPlanner;
import io.tealrun.internal.run.Step;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.write.Author;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * A step that writes files. It runs alone, since any other task may read them under another
 * spelling.
 */
record ExportStep(Task task, Export export) implements Step {

  @Override
  public String kind() {
    return "export";
  }

  @Override
  public Optional<Path> baseFolder() {
    return export.baseFolder();
  }

  @Override
  public List<Statement> statements() {
    return export.statements();
  }

  @Override
  public TaskLineage lineage(LineageAnalyzer reader) {
    TaskLineage read = reader.ofTask(statements(), Optional.empty());
    return new TaskLineage(
        read.reads(),
        read.writes(),
        read.unknown().or(() -> Optional.of(TaskLineage.WRITES_FILES)),
        read.files(),
        read.unrepeatable(),
        read.definitions());
  }

  @Override
  public String definition() {
    return statements().stream().map(Statement::text).toList() + export.optionsText();
  }

  @Override
  public boolean writesFiles() {
    return true;
  }

  @Override
  public void plan(LakehouseSession session, StatementPlanner statements) {
    export.leading().forEach(parsed -> statements.plan(parsed, session, session::run));
    export.plan(session);
  }

  @Override
  public Ending run(UnaryOperator<Author> tracked) {
    Author author = tracked.apply(Author.ofTask(name(), baseFolder()));
    Export.Written written = export.run(author);
    var result = new Step.Output(written.rows(), written.bytes(), written.columns());
    return new Ending(TaskResult.Status.SUCCEEDED, Optional.empty(), Optional.of(result));
  }
}
