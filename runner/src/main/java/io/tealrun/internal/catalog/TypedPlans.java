package io.tealrun.internal.catalog;

import static io.tealrun.internal.sql.Quote.identifier;
import static java.util.stream.Collectors.joining;

import io.tealrun.Column;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.duckdb.DuckParser;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.sql.Edits;
import io.tealrun.internal.sql.FileArgument;
import io.tealrun.internal.sql.Names;
import io.tealrun.internal.sql.ParsedStatement.CreateView;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.sql.SyntaxTree;
import io.tealrun.internal.sql.TokenCursor;
import io.tealrun.internal.sql.Tokenizer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Has DuckDB plan a query as if its tables and files had no rows, and its text had {@linkplain
 * MarkedText marks}. DuckDB gives no typed plan of a query that reads a file.
 */
final class TypedPlans {
  private static final String HIDDEN = "tealrun__hidden_";

  /** A view of the session's own catalog, with the SQL for each column of its stand-in. */
  private record View(String name, List<Field> columns, Function<Field, String> value) {
    String standIn() {
      return columns.stream()
          .map(column -> value.apply(column) + " AS " + identifier(column.name()))
          .collect(joining(", ", "SELECT ", ""));
    }
  }

  private final Session session;
  private final List<View> views = new ArrayList<>();

  TypedPlans(Session session) {
    this.session = session;
  }

  /**
   * Notes a view of a table's rows, given the SQL of its name. Most sessions never ask for a plan.
   */
  void add(String name, List<Field> columns, Function<Field, String> value) {
    views.add(new View(name, columns, value));
  }

  /** The schema and the name of a view, given the SQL of its name. */
  static List<String> schemaAndName(String view) {
    List<String> parts = new TokenCursor(Tokenizer.significant("view", view)).dottedName();
    return List.of(
        parts.size() > 1 ? parts.get(parts.size() - 2) : "main", parts.get(parts.size() - 1));
  }

  /**
   * The plan, with positions in the query; empty if DuckDB gives none. Every view must be defined.
   *
   * @param used the users' views that the query may read
   */
  Optional<SyntaxTree> plan(Statement query, Collection<CreateView> used) {
    var parser = new DuckParser(session);
    Edits edits = withoutFiles(query, parser);
    Deque<String> undo = new ArrayDeque<>();
    try {
      Map<List<String>, View> latest = new LinkedHashMap<>();
      views.forEach(
          view -> latest.put(schemaAndName(view.name()).stream().map(Names::fold).toList(), view));
      latest.forEach(
          (parts, view) -> {
            String schema = session.catalog() + "." + identifier(parts.get(0));
            String name = identifier(parts.get(1));
            hide(schema, name, undo);
            session.execute("CREATE VIEW %s.%s AS %s".formatted(schema, name, view.standIn()));
          });
      for (CreateView view : used) {
        Statement standIn = withoutFiles(view.statement(), parser).apply();
        if (!standIn.text().equals(view.statement().text())) {
          hide(
              (view.temporary() ? "temp" : session.catalog()) + ".main",
              identifier(view.targetName()),
              undo);
          session.execute(standIn.text());
        }
      }
      return parser.plan(edits.apply().text()).map(plan -> plan.mapped(edits::origin));
    } finally {
      undo.forEach(session::execute);
    }
  }

  /** Frees a view's name for its stand-in. */
  private void hide(String schema, String name, Deque<String> undo) {
    String hidden = HIDDEN + undo.size();
    session.execute("ALTER VIEW %s.%s RENAME TO %s".formatted(schema, name, hidden));
    undo.push(
        "DROP VIEW IF EXISTS %1$s.%2$s; ALTER VIEW %1$s.%3$s RENAME TO %2$s"
            .formatted(schema, name, hidden));
  }

  private Edits withoutFiles(Statement query, DuckParser parser) {
    List<FileArgument> files = query.references(parser).positions().files();
    var edits = new Edits(query);
    int replacedUpTo = 0;
    for (FileArgument.Reader reader :
        files.stream().flatMap(file -> file.reader().stream()).toList()) {
      if (reader.start() >= replacedUpTo) {
        edits.replace(reader.start(), reader.end(), " (SELECT " + columnsOf(reader, query) + ")");
        replacedUpTo = reader.end();
      }
    }
    return edits;
  }

  private String columnsOf(FileArgument.Reader reader, Statement query) {
    List<Column> columns =
        new ArrayList<>(
            session.describe("FROM " + query.text().substring(reader.start(), reader.end())));
    // A reader offers this one unasked.
    if (query.hasAny("filename")
        && columns.stream().noneMatch(column -> column.name().equalsIgnoreCase("filename"))) {
      columns.add(new Column("filename", "VARCHAR"));
    }
    return columns.stream()
        .map(column -> "NULL::" + column.type() + " AS " + identifier(column.name()))
        .collect(joining(", "));
  }
}
