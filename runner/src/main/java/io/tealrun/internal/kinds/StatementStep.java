package io.tealrun.internal.kinds;

import io.tealrun.Result;
import io.tealrun.Task;
import io.tealrun.TaskResult;
import io.tealrun.internal.catalog.Catalog;
import io.tealrun.internal.lineage.LineageAnalyzer;
import io.tealrun.internal.lineage.TaskLineage;
import io.tealrun.internal.run.Progress;
import io.tealrun.internal.run.Queries;
import io.tealrun.internal.run.Step;
import io.tealrun.internal.sql.ParsedStatement;
import io.tealrun.internal.sql.Quote;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.util.Secrets;
import io.tealrun.internal.write.Author;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** A statement of a script that writes no lakehouse table. */
record StatementStep(Task task, ParsedStatement parsed, Queries queries, Progress progress)
    implements Step {
  private static final int SHOWN_ROWS = 1000;

  /** What a statement's step is called. A parameter may have put a secret in its target. */
  static String name(String verb, List<String> target) {
    String last = target.isEmpty() ? "" : Secrets.mask(target.get(target.size() - 1));
    return (verb + " " + last).strip().toLowerCase(Locale.ROOT);
  }

  @Override
  public String kind() {
    return parsed.returnsRows() ? "query" : "statement";
  }

  @Override
  public List<Statement> statements() {
    return List.of(parsed.statement());
  }

  @Override
  public TaskLineage lineage(LineageAnalyzer reader) {
    return reader.ofShared(parsed.statement());
  }

  @Override
  public Optional<Path> baseFolder() {
    return queries.author().baseFolder();
  }

  @Override
  public String definition() {
    return parsed.statement().text();
  }

  /** Not so a statement that writes a file, or a table of an attached database. */
  @Override
  public boolean preparesSession() {
    boolean writesFile =
        parsed instanceof ParsedStatement.CopyTo
            || parsed instanceof ParsedStatement.ExportDatabase;
    return !parsed.returnsRows() && !writesFile && Catalog.isLocal(parsed.target());
  }

  @Override
  public Optional<String> defines() {
    return preparesSession() ? parsed.definedName() : Optional.empty();
  }

  @Override
  public boolean definesSequence() {
    return parsed instanceof ParsedStatement.CreateObject object
        && object.type().equals("SEQUENCE");
  }

  @Override
  public Optional<String> valuesQuery() {
    if (parsed instanceof ParsedStatement.SetVariable) {
      return Optional.of("SELECT getvariable(" + Quote.string(parsed.targetName()) + ") AS value");
    } else if (parsed instanceof ParsedStatement.CreateObject type && type.query().isPresent()) {
      String name = type.name().stream().map(Quote::identifier).collect(Collectors.joining("."));
      return Optional.of("SELECT unnest(enum_range(NULL::" + name + "))");
    }
    boolean fillsTable =
        parsed instanceof ParsedStatement.CreateTable
            || (parsed instanceof ParsedStatement.Change
                && !(parsed instanceof ParsedStatement.Alter
                    || parsed instanceof ParsedStatement.Comment));
    return fillsTable && preparesSession()
        ? Optional.of("FROM " + Quote.identifier(parsed.targetName()))
        : Optional.empty();
  }

  @Override
  public Ending run(UnaryOperator<Author> tracked) {
    Result result = queries.by(tracked).result(List.of(parsed));
    if (parsed.returnsRows()) {
      String table = Secrets.mask(result.toTable(SHOWN_ROWS));
      progress.tell(listener -> listener.queried(task, table));
    }
    return Ending.of(TaskResult.Status.SUCCEEDED);
  }
}
