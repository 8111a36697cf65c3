package io.tealrun.internal.kinds;

import static java.util.Objects.requireNonNull;

import io.tealrun.CodeTask;
import io.tealrun.JavaTask;
import io.tealrun.LakehouseFiles;
import io.tealrun.Outcome;
import io.tealrun.Result;
import io.tealrun.SqlFunction;
import io.tealrun.Task;
import io.tealrun.TaskContext;
import io.tealrun.TaskResult;
import io.tealrun.TealrunException;
import io.tealrun.internal.catalog.ReadSet;
import io.tealrun.internal.lineage.LineageAnalyzer;
import io.tealrun.internal.lineage.TaskLineage;
import io.tealrun.internal.run.Progress;
import io.tealrun.internal.run.Queries;
import io.tealrun.internal.run.Step;
import io.tealrun.internal.source.RecordLoader;
import io.tealrun.internal.sql.Credentials;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.util.Secrets;
import io.tealrun.internal.write.Author;
import io.tealrun.internal.write.ConflictException;
import io.tealrun.internal.write.ConflictRetry;
import io.tealrun.internal.write.StaleReadException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A step that runs users' Java, and is the context that their code sees. */
record JavaStep(
    Task task,
    CodeTask declared,
    JavaTask code,
    String source,
    Map<String, @Nullable Object> params,
    Queries queries,
    Progress progress)
    implements Step, TaskContext {
  @Override
  public String kind() {
    return "java";
  }

  @Override
  public TaskLineage lineage(LineageAnalyzer reader) {
    return TaskLineage.opaque("it is a Java task");
  }

  @Override
  public Optional<String> sourceCode() {
    return declared.code().isPresent() ? Optional.empty() : Optional.of(definition());
  }

  @Override
  public boolean runsCode() {
    return true;
  }

  @Override
  public String definition() {
    return source + Arrays.deepToString(args().toArray()) + new TreeMap<>(params);
  }

  @Override
  public Ending run(UnaryOperator<Author> tracked) {
    return ConflictRetry.run("a table", () -> attempt(tracked.apply(queries.author())));
  }

  /** The task starts over if it wrote a table that had changed since it read it, and safely can. */
  private Ending attempt(Author author) {
    var reads = new ReadSet("task " + task.name());
    try {
      return new JavaStep(
              task,
              declared,
              code,
              source,
              params,
              new Queries(queries.sessions(), author.reading(reads)),
              progress)
          .runCode();
    } catch (StaleReadException e) {
      if (!e.reads().equals(reads) || reads.hasCommitted()) {
        throw e;
      }
      throw new ConflictException("a table");
    }
  }

  private Ending runCode() {
    Outcome outcome;
    try {
      outcome = requireNonNull(code.run(this), "the task returned null instead of an Outcome");
    } catch (TealrunException e) {
      throw e;
    } catch (Exception | LinkageError | AssertionError | StackOverflowError e) {
      if (e instanceof InterruptedException) {
        Thread.currentThread().interrupt();
      }
      throw new TealrunException(placeOf(e) + e, e);
    }
    if (outcome.kind() != Outcome.Kind.FAILURE) {
      List.copyOf(queries.unused()).forEach(query -> reportUnused(query, outcome));
    }
    return switch (outcome.kind()) {
      case SUCCESS -> Ending.of(TaskResult.Status.SUCCEEDED);
      case NOTHING_TO_DO ->
          new Ending(
              TaskResult.Status.NOTHING_TO_DO, Optional.of(outcome.reason()), Optional.empty());
      case FAILURE -> throw new TealrunException(outcome.reason());
    };
  }

  /** The task may count on the query to raise an error, so it cannot succeed without running it. */
  private void reportUnused(Statement query, Outcome outcome) {
    String problem =
        task.name()
            + " made a query and never used its result. Read it, as with show() or value(…), save it with saveAsTable(…), or remove it: "
            + Credentials.hiddenInSql(Secrets.mask(query.text())).replaceAll("\\s+", " ");
    if (outcome.kind() == Outcome.Kind.SUCCESS) {
      try {
        queries.draw(query, 0);
      } catch (TealrunException e) {
        throw new TealrunException(
            "A query whose result the task never used was run at its end, and failed. "
                + e.getMessage(),
            e);
      }
    }
    progress.tell(listener -> listener.warning(problem));
  }

  private String placeOf(Throwable failure) {
    return Arrays.stream(failure.getStackTrace())
        .filter(frame -> ("/" + declared.name() + ".java").endsWith("/" + frame.getFileName()))
        .findFirst()
        .map(frame -> frame.getFileName() + ":" + frame.getLineNumber() + ": ")
        .orElse("");
  }

  @Override
  public List<@Nullable Object> args() {
    return declared.args();
  }

  @Override
  public LakehouseFiles files() {
    return queries.sessions().lakehouse().files();
  }

  @Override
  public Result sql(String sql, @Nullable Object... args) {
    return queries.sql(sql, Arrays.asList(args));
  }

  @Override
  public void register(String name, Iterable<?> rows) {
    queries.register(name, new RecordLoader(name, Optional.empty(), rows));
  }

  @Override
  public <T extends Record> void register(String name, Class<T> type, Iterable<? extends T> rows) {
    queries.register(name, new RecordLoader(name, Optional.of(type), rows));
  }

  @Override
  public void function(String name, SqlFunction function) {
    queries.define(name, function);
  }

  @Override
  public Path path(String path) {
    return queries
        .author()
        .baseFolder()
        .orElseGet(() -> Path.of("").toAbsolutePath())
        .resolve(path);
  }

  @Override
  public void log(String message) {
    progress.tell(listener -> listener.message(task, Secrets.mask(message)));
  }

  @Override
  public boolean isDryRun() {
    return queries.sessions().lakehouse().isDryRun();
  }
}
