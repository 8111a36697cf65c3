package io.tealrun.internal.catalog;

import io.tealrun.QueryException;
import io.tealrun.internal.duckdb.DuckParser;
import io.tealrun.internal.sql.ParsedStatement;
import io.tealrun.internal.sql.ParsedStatement.Attach;
import io.tealrun.internal.sql.References;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.sql.Token;
import java.io.File;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What a dry run refuses: the statements that could change a file, since only writes to the
 * lakehouse's tables and views can be staged.
 */
final class DryRunRules {
  /** The settings, pragmas and table functions that write logs, profiles or databases. */
  private static final Pattern WRITERS =
      Pattern.compile(
          "(force_)?checkpoint|enable_logging|logging_storage|log_query_path|profil(e|ing)_output|http_logging_output|(import|copy)_database|(?!json_)\\w+_execute|ducklake_\\w+");

  private DryRunRules() {}

  static void check(Statement statement, Catalog catalog, DuckParser parser) {
    ParsedStatement parsed = statement.parsed().unexplained();
    References references = statement.references(parser);
    if (ReadOnlyRules.writesFiles(parsed, references)) {
      throw refusal(parsed, "This statement writes files", "An export task can be tried in one.");
    } else if (parsed instanceof Attach attach
        && !attach.inMemory()
        && !attach.readOnly()
        && !exists(attach)) {
      throw refusal(
          parsed,
          "This ATTACH could create a file",
          "Attach a database that exists, with (READ_ONLY).");
    } else if (Stream.concat(namesChanged(parsed, references), sequencesAdvanced(statement))
        .anyMatch(name -> isInFile(name, catalog))) {
      throw refusal(
          parsed, "This statement changes an attached database", "Leave it out with --select.");
    } else if (!isHarmless(parsed)
        || references.tableFunctions().stream().anyMatch(WRITERS.asMatchPredicate())) {
      throw ReadOnlyRules.notKnownHarmless(
          statement, parser, problem -> refusal(parsed, problem, "Leave it out of the run."));
    }
  }

  private static boolean exists(Attach attach) {
    return attach.statement().tokens().stream()
        .filter(token -> token.kind() == Token.Kind.STRING)
        .findFirst()
        .filter(path -> new File(path.unquoted()).isFile())
        .isPresent();
  }

  private static Stream<List<String>> namesChanged(
      ParsedStatement statement, References references) {
    List<String> name = statement.target();
    if (statement instanceof ParsedStatement.CreateObject create) {
      name = create.name();
    } else if (statement instanceof ParsedStatement.DropObject drop) {
      name = drop.name();
    }
    Stream<List<String>> named = Stream.concat(Stream.of(name), references.changed().stream());
    if (!(statement instanceof ParsedStatement.CreateObject index
        && index.type().equals("INDEX"))) {
      return named;
    }
    // An index is made in the database of its table, which follows ON.
    return Stream.concat(
        named,
        statement.statement().tokens().stream()
            .dropWhile(token -> !token.is("ON"))
            .skip(1)
            .limit(1)
            .map(token -> List.of(token.unquoted(), "any")));
  }

  private static Stream<List<String>> sequencesAdvanced(Statement statement) {
    List<Token> tokens = statement.tokens();
    return IntStream.range(2, tokens.size())
        .filter(i -> tokens.get(i - 2).is("nextval") && tokens.get(i).kind() == Token.Kind.STRING)
        .mapToObj(i -> References.tableIn(tokens.get(i).unquoted()));
  }

  private static boolean isInFile(List<String> name, Catalog catalog) {
    return catalog.databaseOf(name).filter(database -> !database.inMemory()).isPresent();
  }

  private static boolean isHarmless(ParsedStatement statement) {
    if (statement instanceof ParsedStatement.Setting) {
      return !WRITERS.matcher(statement.targetName()).matches();
    } else if (statement instanceof ParsedStatement.Pragma pragma) {
      return !WRITERS.matcher(pragma.name()).matches();
    }
    List<Token> start = statement.statement().tokens().stream().limit(5).toList();
    boolean makesSecret =
        start.get(0).is("CREATE")
            && start.stream().anyMatch(token -> token.is("SECRET"))
            && statement.statement().tokens().stream()
                .noneMatch(token -> token.isAny("PERSISTENT", "IN"));
    return ReadOnlyRules.isHarmless(statement)
        || makesSecret
        || start.get(0).isAny("LOAD", "ANALYZE");
  }

  private static QueryException refusal(ParsedStatement statement, String problem, String cure) {
    return StatementRules.refusal(statement, problem + ", and this is a dry run. " + cure);
  }
}
