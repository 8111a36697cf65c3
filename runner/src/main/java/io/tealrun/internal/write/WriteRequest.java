package io.tealrun.internal.write;

import io.tealrun.WriteOptions;
import io.tealrun.internal.read.TableName;
import io.tealrun.internal.sql.Command;
import io.tealrun.internal.sql.Statement;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One write of a script's result to a table.
 *
 * @param script any statements, then the query
 * @param origin what the table's history should say of who wrote, such as the task and run
 */
public record WriteRequest(
    TableName table,
    WriteOptions options,
    List<Command> script,
    Optional<Path> baseFolder,
    Map<String, String> origin) {
  List<Command> leading() {
    return script.subList(0, script.size() - 1);
  }

  Statement query() {
    return script.get(script.size() - 1).statement();
  }
}
