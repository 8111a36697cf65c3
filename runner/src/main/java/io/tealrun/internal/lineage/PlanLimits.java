package io.tealrun.internal.lineage;

import io.tealrun.internal.duckdb.DuckParser;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.sql.Command;
import io.tealrun.internal.sql.FileArgument;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.storage.Stores;
import java.util.List;
import java.util.Optional;

/** What keeps statements from being checked against schemas, as far as their text tells. */
public final class PlanLimits {
  private PlanLimits() {}

  /** The first syntax error, with its place. */
  public static Optional<String> syntaxError(Session parser, List<Statement> statements) {
    return statements.stream()
        .flatMap(statement -> new DuckParser(parser).syntaxError(statement).stream())
        .findFirst();
  }

  /** Why their columns cannot be known without reading data, if so. */
  public static Optional<String> needForData(
      Session parser, List<Statement> statements, TaskLineage footprint) {
    if (footprint.files().stream().anyMatch(Stores::isRemote)) {
      return Optional.of("its files would have to be fetched");
    }
    for (Statement statement : statements) {
      if (FileArgument.find(statement).stream()
          .anyMatch(file -> file.literalsIn(statement).isEmpty())) {
        return Optional.of("the files that it reads are worked out when it runs");
      } else if (QueryForm.of(Command.of(statement))
          .filter(
              query ->
                  !QueryForm.withoutPivots(query).equals(query)
                      && new DuckParser(parser).parse(query.text()).isEmpty())
          .isPresent()) {
        return Optional.of("the columns of its PIVOT depend on the data");
      }
    }
    return Optional.empty();
  }
}
