package io.tealrun.internal.run;

import io.tealrun.Task;
import io.tealrun.internal.catalog.Sessions;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.duckdb.KeptRows;
import io.tealrun.internal.sql.ParsedStatement;
import io.tealrun.internal.write.Author;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A statement of a script, as {@link ScriptPlanner} has classified it. */
public sealed interface ScriptPart {
  /** The tables whose columns a script fills, perhaps with rows that it has first kept apart. */
  static List<TableName> filledBy(List<ScriptPart> script) {
    return script.stream()
        .flatMap(
            part ->
                part instanceof Command command && command.fillsColumns()
                    ? Stream.of(command.table())
                    : Stream.empty())
        .distinct()
        .toList();
  }

  /** A statement that DuckDB runs as it is. */
  record Plain(ParsedStatement statement) implements ScriptPart {}

  /** What a {@link StatementType} does to one lakehouse table. */
  non-sealed interface Command extends ScriptPart {
    TableName table();

    /** Whether it puts rows into the columns that the table has. */
    default boolean fillsColumns() {
      return false;
    }

    /** The name that it leaves without a table. */
    default Optional<TableName> vacates() {
      return Optional.empty();
    }

    /** What its step is called, if not after its table. */
    default Optional<String> stepName() {
      return Optional.empty();
    }

    /** Carries it out, and gives the statement's result. */
    KeptRows run(Sessions sessions, Author author);

    /** The same as a step of a pipeline. */
    Step step(Task task, Sessions sessions, Author author);
  }
}
