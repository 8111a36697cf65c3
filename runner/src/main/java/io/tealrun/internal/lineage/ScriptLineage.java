package io.tealrun.internal.lineage;

import io.tealrun.Lineage;
import io.tealrun.internal.catalog.Sessions;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.sql.Command;
import io.tealrun.internal.sql.Statement;
import java.util.List;
import java.util.Optional;

/** Tells what each statement of a script reads and writes. */
public final class ScriptLineage {
  private ScriptLineage() {}

  public static List<Lineage.Entry> read(Sessions sessions, String script) {
    try (var reader = new LineageAnalyzer(sessions)) {
      return Statement.split("script", script).stream()
          .map(
              statement -> {
                TaskLineage footprint = footprint(Command.of(statement), reader);
                return new Lineage.Entry(
                    statement.text(),
                    footprint.reads().stream().map(TableName::toString).toList(),
                    footprint.writes().map(TableName::toString),
                    footprint.unknown());
              })
          .toList();
    }
  }

  private static TaskLineage footprint(Command command, LineageAnalyzer reader) {
    Surroundings names = reader.surroundings();
    boolean changes =
        command.kind() == Command.Kind.INSERT
            || command.kind() == Command.Kind.CHANGE
            || command.dropsTable();
    boolean writes =
        command.createsLastingTable() || (changes && !names.defines(Scope.key(command.target())));
    Optional<TableName> target = names.table(command.target()).filter(unused -> writes);
    if (target.isEmpty()) {
      return reader.readByShared(command);
    } else if (command.createsLastingTable() || command.dropsTable()) {
      return reader.ofTask(command.query().stream().toList(), target);
    }
    var trace = new Trace(names);
    trace.add(command, names.read(command));
    return trace.footprint(target);
  }
}
