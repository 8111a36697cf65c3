package io.tealrun.internal.run;

import io.tealrun.ChangedRows;
import io.tealrun.Column;
import io.tealrun.Task;
import io.tealrun.TaskResult;
import io.tealrun.WriteOptions;
import io.tealrun.WriteResult;
import io.tealrun.internal.catalog.LakehouseSession;
import io.tealrun.internal.catalog.ReadSet;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.lineage.LineageAnalyzer;
import io.tealrun.internal.lineage.TaskLineage;
import io.tealrun.internal.sql.Names;
import io.tealrun.internal.sql.References;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.util.Digest;
import io.tealrun.internal.write.Author;
import io.tealrun.internal.write.WriteRequest;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A task with its files loaded and its parameters in place, ready to run. */
public interface Step {
  Task task();

  /** What results call it. */
  default String name() {
    return task().name();
  }

  /** What a table's offsets call it, whichever pipeline runs it. */
  default String ownName() {
    return Scope.authorOf(task(), Optional.empty()).ownTask();
  }

  /** As the pipeline file calls it. */
  String kind();

  /** Its write, if that is known beforehand. */
  default Optional<WriteRequest> request() {
    return Optional.empty();
  }

  /** How it writes its table or view, if a mode says so. */
  default Optional<WriteOptions> options() {
    return request().map(WriteRequest::options);
  }

  /** Whether {@link #table} is a view that it stores or drops. */
  default boolean changesView() {
    return false;
  }

  default Optional<TableName> table() {
    return request().map(WriteRequest::table);
  }

  /** Where its relative paths start. */
  default Optional<Path> baseFolder() {
    return request().flatMap(write -> write.author().baseFolder());
  }

  /** The SQL that it runs. */
  default List<Statement> statements() {
    return request().map(WriteRequest::statements).orElse(List.of());
  }

  /** What it fetches from outside the lakehouse, free of secrets. */
  default Optional<String> fetches() {
    return Optional.empty();
  }

  /** All that decides which rows it fetches from there. */
  default String sourceDefinition() {
    return "";
  }

  /** What it touches. Steps are asked in order, since one may define what the next uses. */
  TaskLineage lineage(LineageAnalyzer reader);

  /** All that decides what it does, other than data. A resumed run compares this. */
  String definition();

  /** What the run log keeps of its definition. */
  default String digest() {
    return Digest.of(name() + "\n" + definition());
  }

  /** The name of the connection's object that it makes or changes, if it prepares the session. */
  default Optional<String> defines() {
    return Optional.empty();
  }

  /** The query that gives the values which it leaves in a variable, temporary table or type. */
  default Optional<String> valuesQuery() {
    return Optional.empty();
  }

  default boolean definesSequence() {
    return false;
  }

  /** Its SQL or Java; empty if that is not at hand. */
  default Optional<String> sourceCode() {
    return Optional.of(statements().stream().map(Statement::text).collect(Collectors.joining(";")));
  }

  /**
   * Whether it leaves only what ends with the connection, and so runs even when others are skipped.
   */
  default boolean preparesSession() {
    return false;
  }

  /** Whether it runs users' code, which may read and write anything. */
  default boolean runsCode() {
    return false;
  }

  /** Whether it may call {@code changes}, itself or through a view or macro. */
  default boolean mayFollowChanges(TaskLineage lineage) {
    return runsCode()
        || statements().stream()
            .anyMatch(statement -> statement.words().contains(References.CHANGES))
        || lineage.definitions().stream()
            .anyMatch(sql -> Names.fold(sql).contains(References.CHANGES));
  }

  /** Why it cannot be part of a run that is published at its end, if so. */
  default Optional<String> whyUnstageable() {
    return Optional.empty();
  }

  default boolean writesFiles() {
    return false;
  }

  /** Stands in for running a step that writes no table, and throws what can be foreseen. */
  default void plan(LakehouseSession session, StatementPlanner planner) {
    statements()
        .forEach(statement -> planner.plan(statement.parsed(), session, session::runShared));
  }

  /**
   * Does the work, with {@code tracked} applied to the author of all its SQL. A failure is an
   * exception.
   */
  Ending run(UnaryOperator<Author> tracked);

  /** The rows that a step wrote, and the version of its table afterwards, if it has one. */
  record Output(
      long rows,
      long bytes,
      List<Column> columns,
      OptionalLong version,
      Optional<ChangedRows> changed) {

    static final Output NONE = new Output(0, 0, List.of());

    /** Of a step that writes no table. */
    public Output(long rows, long bytes, List<Column> columns) {
      this(rows, bytes, columns, OptionalLong.empty(), Optional.empty());
    }
  }

  /** How a step ended, other than by failing. */
  record Ending(TaskResult.Status status, Optional<String> reason, Optional<Output> output) {
    public static Ending of(WriteResult written) {
      return new Ending(
          written.committed() ? TaskResult.Status.SUCCEEDED : TaskResult.Status.SKIPPED,
          written.skipReason(),
          Optional.of(
              new Output(
                  written.rowsWritten(),
                  written.bytesWritten(),
                  written.columns(),
                  written.version() < 0 ? OptionalLong.empty() : OptionalLong.of(written.version()),
                  written.changedRows())));
    }

    public static Ending of(TaskResult.Status status) {
      return new Ending(status, Optional.empty(), Optional.empty());
    }

    public static Ending of(TaskResult.Status status, String reason) {
      return new Ending(status, Optional.of(reason), Optional.empty());
    }

    public Ending noting(Optional<String> notice) {
      return new Ending(status, reason.or(() -> notice), output);
    }

    /** With what was skipped or assumed in the step's files after any reason. */
    Ending notingFiles(ReadSet reads) {
      List<String> notes = Stream.concat(reason.stream(), reads.fileNotes().stream()).toList();
      return notes.isEmpty()
          ? this
          : new Ending(status, Optional.of(String.join("; ", notes)), output);
    }

    OptionalLong committedVersion() {
      return status == TaskResult.Status.SUCCEEDED
          ? output.orElse(Output.NONE).version()
          : OptionalLong.empty();
    }
  }
}
