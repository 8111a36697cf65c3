package io.tealrun.internal.export;

import io.tealrun.Column;
import io.tealrun.ExportTask;
import io.tealrun.QueryException;
import io.tealrun.internal.catalog.Draft;
import io.tealrun.internal.catalog.Lakehouse;
import io.tealrun.internal.catalog.LakehouseSession;
import io.tealrun.internal.catalog.Sessions;
import io.tealrun.internal.sql.ParsedStatement;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.storage.LocalLocation;
import io.tealrun.internal.util.StoredText;
import io.tealrun.internal.write.Author;
import io.tealrun.internal.write.RowChecks;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.jspecify.annotations.Nullable;

/**
 * An export with its parameters in place: runs the query, checks the rows, stages files, and
 * publishes them.
 */
public final class Export {
  /** What an export wrote. */
  public record Written(long rows, long bytes, List<Column> columns) {}

  private final ExportTask task;
  private final List<ParsedStatement> script;
  private final RowChecks checks;
  private final ExportDestination destination;
  private final Sessions sessions;
  private final Optional<Path> baseFolder;

  /** The script is any statements, then the query. Touches no storage. */
  public Export(
      ExportTask task,
      List<ParsedStatement> script,
      Map<String, @Nullable Object> params,
      Sessions sessions,
      Optional<Path> baseFolder) {
    this.task = task;
    this.script = script;
    this.checks = RowChecks.of(task.checks(), script, params, task.name());
    this.destination = ExportDestination.of(task, params, sessions.lakehouse(), baseFolder);
    this.sessions = sessions;
    this.baseFolder = baseFolder;
  }

  public String destination() {
    return destination.location().url();
  }

  public Optional<Path> baseFolder() {
    return baseFolder;
  }

  /** All the users' SQL in it: the script, then the checks. */
  public List<Statement> statements() {
    return Stream.concat(
            script.stream().map(ParsedStatement::statement), checks.statements().stream())
        .toList();
  }

  /** All but the SQL that decides what it writes. */
  public String optionsText() {
    return StoredText.of(
        List.of(
            destination(),
            destination.format(),
            task.partitionColumns(),
            task.checks(),
            task.isVerbatim()));
  }

  /** The statements before the query. */
  public List<ParsedStatement> leading() {
    return script.subList(0, script.size() - 1);
  }

  /** Throws what DuckDB's binder can foresee, once the session has run the leading statements. */
  public void plan(LakehouseSession session) {
    List<Column> columns = keepResult(session, " LIMIT 0");
    copy(session, columns);
    checks.bind(session, columns);
  }

  /** In a run that has a draft, the files wait there. */
  public Written run(Author author) {
    Lakehouse lakehouse = sessions.lakehouse();
    if (lakehouse.readOnly() && !lakehouse.isDryRun()) {
      throw new QueryException(
          "Cannot export to " + destination() + ": the connection is read-only.");
    }
    try {
      destination.requireNoTable();
      Draft draft = lakehouse.draft().orElse(null);
      if (draft != null) {
        Path staging = draft.newFolder();
        Written written = stage(staging, author);
        var staged = new StagedExport(destination, staging, lakehouse.isDryRun());
        staged.check();
        draft.stage(author.step(), staged);
        draft.exports().add(task.name(), destination.location(), destination.isFolder());
        return written;
      }
      Path staging = Files.createTempDirectory(sessions.database().scratch(), "export");
      try {
        Written written = stage(staging, author);
        new StagedExport(destination, staging, /* isDryRun= */ false).publish();
        return written;
      } finally {
        LocalLocation.deleteTree(staging);
      }
    } catch (IOException e) {
      throw destination.failure(e);
    }
  }

  private Written stage(Path staging, Author author) throws IOException {
    Written copied;
    try (LakehouseSession session = sessions.open(baseFolder)) {
      author.supervisor().beforeReading(session.snapshots());
      leading().forEach(session::run);
      copied =
          checks.checks().isEmpty()
              ? copyAsItRuns(session, staging)
              : checkAndCopy(session, staging);
    }
    return new Written(copied.rows(), PathUtils.sizeOfDirectory(staging), copied.columns());
  }

  private Written copyAsItRuns(LakehouseSession session, Path staging) {
    return session.query(
        script.get(script.size() - 1).statement(),
        query -> {
          List<Column> columns = RowChecks.namedColumns(session.duckdb(), query);
          return new Written(copy(session, columns).write(staging, query), 0, columns);
        });
  }

  private Written checkAndCopy(LakehouseSession session, Path staging) {
    List<Column> columns = keepResult(session, "");
    ExportCopy copy = copy(session, columns);
    long rows =
        session
            .duckdb()
            .list("SELECT count(*) FROM " + RowChecks.RESULT, row -> row.getLong(1))
            .get(0);
    checks.run(
        new RowChecks.Subject(session, columns, rows, () -> RowChecks.RESULT),
        "Nothing was exported to " + destination() + ".");
    return new Written(copy.write(staging, "FROM " + RowChecks.RESULT), 0, columns);
  }

  /** The query runs once, so that the rows checked are the rows written. */
  private List<Column> keepResult(LakehouseSession session, String limit) {
    return session.query(
        script.get(script.size() - 1).statement(),
        query -> {
          List<Column> columns = RowChecks.namedColumns(session.duckdb(), query);
          session
              .duckdb()
              .execute(
                  "CREATE TEMP TABLE " + RowChecks.RESULT + " AS FROM (" + query + "\n)" + limit);
          return columns;
        });
  }

  private ExportCopy copy(LakehouseSession session, List<Column> columns) {
    return new ExportCopy(session.duckdb(), task, destination, columns);
  }
}
