package io.tealrun.internal.lineage;

import io.tealrun.internal.catalog.Sessions;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.sql.Command;
import io.tealrun.internal.sql.Statement;
import java.util.List;
import java.util.Optional;

/** Reads what tasks touch from their SQL. Needs no data. One thread uses it, and closes it. */
public final class LineageAnalyzer implements AutoCloseable {
  private final Surroundings outside;

  public LineageAnalyzer(Sessions sessions) {
    this.outside = new Surroundings(sessions);
  }

  /** A task's statements, whose own objects end with it. */
  public TaskLineage ofTask(List<Statement> statements, Optional<TableName> writes) {
    var trace = new Trace(outside);
    for (Statement statement : statements) {
      Command command = Command.of(statement);
      trace.addOwn(command, outside.read(command));
    }
    writes.ifPresent(outside::noteWritten);
    return trace.footprint(writes);
  }

  /**
   * A script's statement whose effect later steps see, which makes it a barrier. Later calls know
   * what it defines.
   */
  public TaskLineage ofShared(Statement statement) {
    Command command = Command.of(statement);
    TaskLineage read = readByShared(command);
    return command.isReadOnly()
        ? read
        : new TaskLineage(
            read.reads(),
            read.writes(),
            read.unknown().or(() -> Optional.of(TaskLineage.SHARED)),
            read.files(),
            read.unrepeatable(),
            read.definitions());
  }

  /** As {@link #ofShared}, leaving out that later steps have to wait for it. */
  TaskLineage readByShared(Command command) {
    Mentions mentions = outside.read(command);
    var trace = new Trace(outside);
    trace.add(command, mentions);
    TaskLineage footprint = trace.footprint(Optional.empty());
    outside.noteShared(command, mentions, footprint.reads());
    return footprint;
  }

  Surroundings surroundings() {
    return outside;
  }

  @Override
  public void close() {
    outside.close();
  }
}
