package io.tealrun.internal.lineage;

import io.tealrun.internal.catalog.Sessions;
import io.tealrun.internal.duckdb.DuckParser;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.sql.Effect;
import io.tealrun.internal.sql.FileArgument;
import io.tealrun.internal.sql.ParsedStatement;
import io.tealrun.internal.sql.References;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.sql.TableReference;
import io.tealrun.internal.sql.TokenCursor;
import io.tealrun.internal.storage.Stores;
import io.tealrun.internal.write.NewFiles;
import java.util.List;
import java.util.Optional;

/** Finds in a task's SQL what keeps a plan from checking it against the tables' columns. */
public final class PlanLimits {
  private PlanLimits() {}

  /** The first syntax error, with its place. ALTER has forms that DuckDB does not know. */
  public static Optional<String> syntaxError(Session parser, List<Statement> statements) {
    return statements.stream()
        .filter(statement -> !(statement.parsed() instanceof ParsedStatement.Alter))
        .filter(statement -> !new TokenCursor(statement.tokens()).at("SHOW", "TABLES", "DROPPED"))
        .flatMap(statement -> new DuckParser(parser).syntaxError(statement).stream())
        .findFirst();
  }

  /** The tables that a statement names in a way that passes over what a plan foresees. */
  public static List<TableReference> readsFromStorage(Sessions sessions, Statement statement) {
    try (var parser = new DuckParser(sessions.database())) {
      return statement.references(parser).positions().tables().stream()
          .filter(TableReference::needsRewriting)
          .toList();
    }
  }

  /** Why their columns cannot be known without reading data, if so. */
  public static Optional<String> needForData(
      Session parser, List<Statement> statements, TaskLineage lineage) {
    if (lineage.files().stream().anyMatch(Stores::isRemote)) {
      return Optional.of("its files would have to be fetched");
    }
    for (Statement statement : statements) {
      References references = statement.references(new DuckParser(parser));
      if (references.positions().files().stream().anyMatch(file -> isComputed(file, statement))) {
        return Optional.of("the files that it reads are worked out when it runs");
      } else if (references.has(Effect.Kind.DYNAMIC_PIVOT)) {
        return Optional.of("the columns of its PIVOT depend on the data");
      }
    }
    return Optional.empty();
  }

  /** A plan can list new files as a run does. */
  private static boolean isComputed(FileArgument file, Statement statement) {
    return file.literalsIn(statement).isEmpty()
        && !statement
            .text()
            .substring(file.start(), file.end())
            .strip()
            .equals(NewFiles.LIST.sql());
  }
}
