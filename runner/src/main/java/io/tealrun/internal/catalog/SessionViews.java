package io.tealrun.internal.catalog;

import static io.tealrun.internal.sql.Quote.identifier;
import static java.util.stream.Collectors.joining;

import io.tealrun.Column;
import io.tealrun.QueryException;
import io.tealrun.TableNotFoundException;
import io.tealrun.internal.duckdb.DuckParser;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.scan.TableScan;
import io.tealrun.internal.scan.TableViews;
import io.tealrun.internal.sql.Edits;
import io.tealrun.internal.sql.Names;
import io.tealrun.internal.sql.Positions;
import io.tealrun.internal.sql.Quote;
import io.tealrun.internal.sql.References;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.sql.TableReference;
import io.tealrun.internal.sql.Token;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Makes stored views exist in one DuckDB session. Each is made in a schema of its own, with every
 * name in it replaced by that of a scan or view which the session's own objects cannot hide.
 */
final class SessionViews {
  private static final String SCHEMA = "#stored ";
  private static final int MAX_DEPTH = 100;

  private final Session session;
  private final Lakehouse lakehouse;
  private final Snapshots snapshots;
  private final TableViews tables;
  private final ViewRules rules;
  private final Consumer<Statement> define;

  /** DuckDB's name for each table and view that has been made here. */
  private final Map<TableName, String> made = new HashMap<>();

  /** The views that are being made, outermost first, by the URL of each one's folder. */
  private final Map<String, TableName> underWay = new LinkedHashMap<>();

  /** For each function that the views call, one of those views. */
  private final Map<String, TableName> callers = new TreeMap<>();

  private int schemas;

  /** {@code define} runs a CREATE VIEW, and loads none of the connection's objects for it. */
  SessionViews(
      ViewRules rules, Snapshots snapshots, TableViews tables, Consumer<Statement> define) {
    this.session = rules.session();
    this.lakehouse = rules.lakehouse();
    this.rules = rules;
    this.snapshots = snapshots;
    this.tables = tables;
    this.define = define;
  }

  /** DuckDB's name for the stored view of that name, which ends as that does. */
  Optional<String> load(TableName name) {
    Optional<StoredView> view = snapshots.view(name);
    if (view.isEmpty()) {
      return Optional.empty();
    }
    refuseCycle(name);
    if (!made.containsKey(name)) {
      Statement query = view.get().query(name);
      rules.checkPortable(name, query);
      made.put(name, make(name, view.get(), query));
    }
    return Optional.of(made.get(name));
  }

  /** Makes a view that is yet to be stored. {@code query} is the text that its author wrote. */
  BoundView bind(TableName name, Statement query, List<String> columns, Path base) {
    StoredView view = rules.capture(name, query, columns, base);
    String relation = make(name, view, query.withText(view.sql()));
    List<Column> result = session.describe("FROM " + relation);
    if (result.stream().anyMatch(column -> column.name().contains(SCHEMA))) {
      throw ViewRules.refusal(
          name, query, "a column that is a subquery needs a name. Give it one with AS");
    }
    return new BoundView(view, relation, result);
  }

  /** For each function that the views made so far call, one of those views. */
  Map<String, TableName> callers() {
    return callers;
  }

  private String make(TableName name, StoredView view, Statement query) {
    underWay.put(identity(name), name);
    try {
      var parser = new DuckParser(session);
      ViewRules.functionsIn(query, parser).forEach(function -> callers.putIfAbsent(function, name));
      Statement bound = withSources(name, view, query, parser);
      String relation = newSchema() + "." + identifier(name.table());
      String columns =
          view.columns().isEmpty()
              ? ""
              : view.columns().stream().map(Quote::identifier).collect(joining(", ", "(", ")"));
      define.accept(bound.withText("CREATE VIEW " + relation + columns + " AS " + bound.text()));
      return relation;
    } finally {
      underWay.remove(identity(name));
    }
  }

  private Statement withSources(
      TableName name, StoredView view, Statement query, DuckParser parser) {
    Map<List<String>, TableName> sources = new HashMap<>();
    for (StoredView.Source source : view.sources()) {
      sources.put(source.spelling(), snapshots.sourceOf(name, source));
    }
    var edits = new Edits(query);
    Map<String, String> qualifiers = new HashMap<>();
    Positions positions = query.references(parser).positions();
    for (TableReference reference : positions.tables()) {
      if (reference.name().isEmpty()) {
        continue;
      }
      TableName source = sources.get(reference.name());
      if (source == null) {
        throw unbound(name, query, reference.name());
      }
      // A name with a version is always a lakehouse table's, and is rewritten with the statement.
      String relation =
          reference.asOf().isPresent() ? quoted(source) : relation(source, name, query);
      edits.replace(reference.start(), reference.end(), " " + relation);
      if (!reference.aliased()) {
        qualifiers.put(Names.key(List.of(source.schema(), source.table())), relation);
        qualifiers.put(Names.key(reference.name()), relation);
      }
    }
    positions.columns().forEach(column -> requalify(column, qualifiers, edits));
    Statement bound = edits.apply();
    checkAllBound(name, bound, parser);
    return bound;
  }

  private static void requalify(List<Token> column, Map<String, String> qualifiers, Edits edits) {
    for (int parts = Math.min(3, column.size() - 1); parts > 1; parts--) {
      String relation =
          qualifiers.get(
              Names.key(column.subList(0, parts).stream().map(Token::unquoted).toList()));
      if (relation != null) {
        edits.replace(column.get(0).offset(), column.get(parts - 1).end(), " " + relation);
        return;
      }
    }
  }

  /** A name that was left as it is would mean whatever the reader has under it. */
  private static void checkAllBound(TableName name, Statement bound, DuckParser parser) {
    References references = bound.references(parser);
    Set<List<String>> left = new HashSet<>(references.relations());
    references.positions().tables().stream()
        .filter(table -> table.asOf().isPresent())
        .forEach(table -> left.remove(table.name()));
    for (List<String> relation : left) {
      if (!relation.get(0).startsWith(SCHEMA)) {
        throw unbound(name, bound, relation);
      }
    }
  }

  private static QueryException unbound(TableName view, Statement query, List<String> name) {
    return ViewRules.refusal(
        view, query, "what " + String.join(".", name) + " stands for cannot be told");
  }

  private String relation(TableName source, TableName reader, Statement query) {
    refuseCycle(source);
    Optional<TableScan> scan =
        made.containsKey(source) ? Optional.empty() : snapshots.files(source);
    if (scan.isPresent()) {
      String schema = SCHEMA + schemas++;
      tables.add(schema, source.table(), scan.get());
      String view = identifier(schema) + "." + identifier(source.table());
      rules.catalog().sparkText().noteTable(view, scan.get());
      made.put(source, view);
    }
    return Optional.ofNullable(made.get(source))
        .or(() -> load(source))
        .orElseThrow(
            () ->
                new TableNotFoundException(
                    "%s: %s View %s reads it."
                        .formatted(
                            query.place(),
                            new TableListing(lakehouse).noSuchTable(source).getMessage(),
                            reader)));
  }

  private void refuseCycle(TableName next) {
    if (underWay.containsKey(identity(next))) {
      throw new QueryException(
          Stream.concat(underWay.values().stream(), Stream.of(next))
              .map(TableName::toString)
              .collect(joining(" -> ", "Views cannot read each other in a cycle: ", ".")));
    } else if (underWay.size() > MAX_DEPTH) {
      throw new QueryException(
          "Views are nested more than " + MAX_DEPTH + " deep, down to " + next + ".");
    }
  }

  /** The same for each name under which a lakehouse is attached. */
  private String identity(TableName name) {
    return new StoredViews(lakehouse)
        .log(name)
        .map(log -> log.folder().url())
        .orElse(name.toString());
  }

  private String newSchema() {
    String schema = SCHEMA + schemas++;
    tables.createSchema(schema);
    return identifier(schema);
  }

  private static String quoted(TableName name) {
    return name.parts().stream().map(Quote::identifier).collect(joining("."));
  }
}
