package io.tealrun.internal.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.QueryException;
import io.tealrun.internal.catalog.CatalogEntry.LakehouseTable;
import io.tealrun.internal.duckdb.Database;
import io.tealrun.internal.duckdb.DuckParser;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.files.RelativePaths;
import io.tealrun.internal.sql.BarePaths;
import io.tealrun.internal.sql.Credentials;
import io.tealrun.internal.sql.Edits;
import io.tealrun.internal.sql.Effect;
import io.tealrun.internal.sql.FileArgument;
import io.tealrun.internal.sql.HistoryRequest;
import io.tealrun.internal.sql.Names;
import io.tealrun.internal.sql.ParsedStatement;
import io.tealrun.internal.sql.References;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.sql.SyntaxTree;
import io.tealrun.internal.sql.TableReference;
import io.tealrun.internal.sql.Token;
import io.tealrun.internal.storage.Stores;
import io.tealrun.internal.util.Secrets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Turns a query into a {@link StoredView}, and refuses one that others could not read alike. */
record ViewRules(Session session, Lakehouse lakehouse, SessionCatalog catalog) {
  private static final Set<String> SEQUENCE_FUNCTIONS = Set.of("nextval", "currval", "setval");

  /** Binds the query's names as this session would. Relative paths start at {@code base}. */
  StoredView capture(TableName name, Statement written, List<String> columns, Path base) {
    var parser = new DuckParser(session);
    if (Secrets.appearIn(written.text() + " " + columns) || Credentials.appearInQuery(written)) {
      throw refusal(name, written, "it would keep a secret in the lakehouse");
    }
    checkOwnObjects(name, written, parser);
    var edits = new Edits(written);
    RelativePaths.resolve(written, written.references(parser).positions().files(), base, edits);
    checkPortable(name, written);
    var views = new StoredViews(lakehouse);
    List<StoredView.Source> sources = new ArrayList<>();
    for (List<String> spelling : written.references(parser).relations()) {
      sources.add(views.source(name, spelling, tableCalled(spelling, name, written)));
    }
    return new StoredView(edits.apply().text(), columns, List.copyOf(sources));
  }

  private TableName tableCalled(List<String> spelling, TableName view, Statement query) {
    if (catalog.names().databaseOf(spelling).isEmpty()
        && catalog.resolve(spelling).orElse(null) instanceof LakehouseTable table
        && !Set.of("information_schema", "pg_catalog").contains(table.name().schema())) {
      return table.name();
    }
    throw refusal(
        view,
        query,
        String.join(".", spelling)
            + " is not a table or a stored view in a lakehouse, so other connections could not read it");
  }

  private void checkOwnObjects(TableName name, Statement query, DuckParser parser) {
    for (String function : functionsIn(query, parser)) {
      if (!catalog.names().macros(function).isEmpty()) {
        throw refusal(name, query, "the macro " + function + " ends with this connection");
      }
    }
    Set<String> types = inTree(query, parser, "type_name");
    if (!types.isEmpty()) {
      for (String type :
          session.strings(
              "SELECT type_name FROM duckdb_types() WHERE NOT internal AND "
                  + Database.NOT_OWN_SQL)) {
        if (types.contains(Names.fold(type))) {
          throw refusal(name, query, "the type " + type + " ends with this connection");
        }
      }
    }
  }

  /**
   * Checks what is wrong on any connection. Readers check too, as anyone may have made the file.
   */
  void checkPortable(TableName name, Statement query) {
    var parser = new DuckParser(session);
    References references = query.references(parser);
    if (references.has(Effect.Kind.UNPARSED) && parser.syntaxError(query).isPresent()) {
      throw new QueryException(parser.syntaxError(query).orElseThrow());
    }
    Optional<String> problem =
        problemOf(query, references).or(() -> problemOfPaths(name, query, references));
    if (problem.isPresent()) {
      throw refusal(name, query, problem.get());
    }
  }

  private static Optional<String> problemOf(Statement query, References references) {
    if (!(query.parsed() instanceof ParsedStatement.Query)
        || query.hasAny(";")
        || !references.changed().isEmpty()) {
      return Optional.of("a view is one query, which changes nothing");
    } else if (!HistoryRequest.in(query).isEmpty()) {
      return Optional.of("it reads a table's history");
    }
    for (Effect effect : references.effects()) {
      if (effect.kind() != Effect.Kind.READS_CLOCK && effect.kind() != Effect.Kind.UNREPEATABLE) {
        return Optional.of(effect.description());
      }
    }
    if (!references.variables().isEmpty() || references.calls().contains("getvariable")) {
      return Optional.of("it uses a variable, which ends with its connection");
    } else if (references.calls().stream().anyMatch(SEQUENCE_FUNCTIONS::contains)) {
      return Optional.of("it uses a sequence, which ends with its connection");
    }
    if (references.calls().contains(References.CHANGES) && !references.feeds().isEmpty()) {
      return Optional.of("what changes() gives depends on the task that reads it");
    }
    return Stream.concat(
            references.tableFunctions().stream().filter(function -> !function.equals("delta_scan")),
            Stream.of("query", "query_table", References.TABLE_CHANGES)
                .filter(references.calls()::contains))
        .findFirst()
        .map(function -> "what " + function + "() reads depends on the connection");
  }

  private Optional<String> problemOfPaths(TableName name, Statement query, References references) {
    List<String> paths = new ArrayList<>();
    for (FileArgument file : references.positions().files()) {
      Optional<List<Token>> literals = file.literalsIn(query);
      if (literals.isEmpty()) {
        return Optional.of(
            "it computes the files that " + file.function() + " reads. Spell their paths out");
      }
      literals.get().forEach(path -> paths.add(path.unquoted()));
    }
    for (TableReference table : references.positions().tables()) {
      if (table.path().isPresent()) {
        List<Token> path = query.withText(table.path().get()).tokens();
        if (path.size() != 1 || !RelativePaths.isAbsolute(path.get(0).unquoted())) {
          return Optional.of("delta_scan needs an absolute path or a URL here, as one string");
        }
        paths.add(path.get(0).unquoted());
      }
    }
    return paths.stream()
        .filter(
            path ->
                !Stores.isRemote(path) && lakehouse.folderOf(name).files().localPath().isEmpty())
        .findFirst()
        .map(
            path ->
                path
                    + " is on one machine, and the lakehouse is not. Put the file in its Files folder");
  }

  /** The functions that a query calls, also those behind operators and other syntax. */
  static Set<String> functionsIn(Statement query, DuckParser parser) {
    Set<String> functions = inTree(query, parser, "function_name");
    query.references(parser).paths().stream()
        .flatMap(path -> BarePaths.functionFor(path).stream())
        .forEach(functions::add);
    return functions;
  }

  private static Set<String> inTree(Statement query, DuckParser parser, String field) {
    Set<String> names = new TreeSet<>();
    for (JsonNode node : query.syntaxTree(parser).map(SyntaxTree::nodes).orElse(List.of())) {
      if (node.has(field)) {
        names.add(Names.fold(node.get(field).asText()));
      }
    }
    return names;
  }

  static QueryException refusal(TableName view, Statement query, String reason) {
    return new QueryException(
        query.place() + ": " + view + " cannot be a stored view: " + reason + ".");
  }
}
