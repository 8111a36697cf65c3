package io.tealrun.internal.kinds;

import io.tealrun.Column;
import io.tealrun.OptimizeResult;
import io.tealrun.TableNotFoundException;
import io.tealrun.VacuumResult;
import io.tealrun.internal.catalog.Catalog;
import io.tealrun.internal.catalog.LakehouseSession;
import io.tealrun.internal.catalog.Sessions;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.duckdb.KeptRows;
import io.tealrun.internal.maintenance.Maintenance;
import io.tealrun.internal.result.ImmutableWriteResult;
import io.tealrun.internal.run.TableCommand;
import io.tealrun.internal.sql.ParsedStatement;
import io.tealrun.internal.sql.UpkeepStatement;
import io.tealrun.internal.write.Author;
import io.tealrun.internal.write.StatementResult;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * OPTIMIZE or VACUUM. Either changes no row and may be repeated, so a resumed run looks for no
 * commit of theirs.
 */
record UpkeepCommand(TableName table, ParsedStatement statement, UpkeepStatement clauses)
    implements TableCommand {
  @Override
  public StatementResult execute(Sessions sessions, Author author) {
    var maintenance = new Maintenance(sessions, author);
    KeptRows rows =
        clauses instanceof UpkeepStatement.Vacuum vacuum
            ? rowsOf(maintenance.vacuum(table, vacuum.options()))
            : rowsOf(maintenance.optimize(table, ((UpkeepStatement.Optimize) clauses).sortBy()));
    return new StatementResult(
        rows,
        new ImmutableWriteResult(
            table.toString(),
            /* version= */ -1,
            0,
            0,
            List.of(),
            Optional.empty(),
            Optional.empty()));
  }

  /** The supervisor is not told, or it would take a Java task for one that cannot run again. */
  @Override
  public KeptRows run(Sessions sessions, Author author) {
    return execute(sessions, author).rows();
  }

  @Override
  public void plan(LakehouseSession session, Catalog catalog) {
    TableDefinition definition = definitionOf(this, session);
    if (clauses instanceof UpkeepStatement.Optimize optimize) {
      Maintenance.checkSortable(table, definition, optimize.sortBy());
    }
  }

  /** What a command's table will be by then in a plan, in which it has to exist. */
  static TableDefinition definitionOf(TableCommand command, LakehouseSession session) {
    return session
        .snapshots()
        .definition(command.table())
        .orElseThrow(
            () ->
                new TableNotFoundException(
                    command.statement().statement().place()
                        + ": Table "
                        + command.table()
                        + " does not exist."));
  }

  private static KeptRows rowsOf(OptimizeResult result) {
    return numbers(
        List.of("version", "files_removed", "files_added"),
        result.version(),
        result.filesRemoved(),
        result.filesAdded());
  }

  /** A dry run lists the files, as in Spark. */
  private static KeptRows rowsOf(VacuumResult result) {
    return result.dryRun()
        ? new KeptRows(
            List.of(new Column("path", "VARCHAR")),
            result.files().stream().map(List::<@Nullable Object>of).toList())
        : numbers(List.of("files_deleted", "bytes_deleted"), result.files().size(), result.bytes());
  }

  /** A result of one row. */
  static KeptRows numbers(List<String> columns, long... values) {
    return new KeptRows(
        columns.stream().map(name -> new Column(name, "BIGINT")).toList(),
        List.of(LongStream.of(values).<@Nullable Object>mapToObj(Long::valueOf).toList()));
  }
}
