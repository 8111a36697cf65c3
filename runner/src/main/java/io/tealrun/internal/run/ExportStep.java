package io.tealrun.internal.run;

import io.tealrun.Task;
import io.tealrun.TaskResult;
import io.tealrun.WriteResult;
import io.tealrun.internal.export.Export;
import io.tealrun.internal.lineage.LineageAnalyzer;
import io.tealrun.internal.lineage.TaskLineage;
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
  static final String BARRIER = "it writes files that other tasks may read";

  private static final long NO_VERSION = -1;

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
        read.unknown().or(() -> Optional.of(BARRIER)),
        read.files(),
        read.unrepeatable(),
        read.definitions());
  }

  @Override
  public String definition() {
    return statements().stream().map(Statement::text).toList() + export.optionsText();
  }

  @Override
  public Ending run(UnaryOperator<Author> tracked) {
    Export.Written written = export.run();
    var result =
        new WriteResult(
            export.destination(),
            NO_VERSION,
            written.rows(),
            written.bytes(),
            written.columns(),
            Optional.of("an export commits to no table"));
    return new Ending(TaskResult.Status.SUCCEEDED, Optional.empty(), Optional.of(result));
  }
}
