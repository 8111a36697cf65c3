package io.tealrun.internal.catalog;

import static io.tealrun.internal.sql.Quote.identifier;
import static io.tealrun.internal.sql.Quote.string;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.QueryException;
import io.tealrun.TableNotFoundException;
import io.tealrun.TealrunException;
import io.tealrun.internal.catalog.CatalogEntry.LakehouseTable;
import io.tealrun.internal.delta.Branch;
import io.tealrun.internal.delta.ChangeFeed;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.delta.TimeTravel;
import io.tealrun.internal.duckdb.DuckException;
import io.tealrun.internal.duckdb.DuckParser;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.scan.ChangeScan;
import io.tealrun.internal.scan.TableViews;
import io.tealrun.internal.sql.References;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.sql.Suggestions;
import io.tealrun.internal.sql.Token;
import io.tealrun.internal.util.Json;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Gives a session {@code changes}, {@code table_changes} and {@code table_changes_by_path}. Each is
 * a macro that reads a view whose name spells its arguments. DuckDB misses that view, {@link
 * #supply} makes it, and the statement is tried again. So DuckDB evaluates the arguments, also in
 * views and macros.
 */
final class TableChanges {
  private static final String SCHEMA = "#changes";

  /** An argument that differs at each try would have them go on for ever. */
  private static final int MAX_CALLS = 200;

  private final Session session;
  private final Lakehouse lakehouse;
  private final Snapshots snapshots;
  private final TableViews views;
  private final SessionCatalog catalog;
  private final Optional<Path> baseFolder;
  private final Set<String> defined = new HashSet<>();
  private @Nullable Statement asking;
  private int calls;
  private final ChangeTypeUse typeUse = new ChangeTypeUse();
  private ChangeFollower follower = ChangeFollower.NONE;

  TableChanges(
      Session session,
      Lakehouse lakehouse,
      Snapshots snapshots,
      TableViews views,
      SessionCatalog catalog,
      Optional<Path> baseFolder) {
    this.session = session;
    this.lakehouse = lakehouse;
    this.snapshots = snapshots;
    this.views = views;
    this.catalog = catalog;
    this.baseFolder = baseFolder;
  }

  /** Makes the macros that a statement calls, last on the search path so that a user's wins. */
  void define(Statement statement, References references) {
    typeUse.note(statement, references, new DuckParser(session));
    for (String function :
        List.of(References.CHANGES, References.TABLE_CHANGES, References.TABLE_CHANGES_BY_PATH)) {
      if (references.calls().contains(function)
          && !statement.parsed().targetName().equals(function)
          && defined.add(function)) {
        session.execute(
            "CREATE MACRO IF NOT EXISTS %s.%s%s"
                .formatted(views.createSchema(lakehouse.schema()), function, overloads(function)));
      }
    }
  }

  private String overloads(String function) {
    if (function.equals(References.CHANGES)) {
      return "(source) AS TABLE (%s)".formatted(body(function, ""));
    }
    String first = ", first: " + ChangeRange.Bound.sql("start");
    return "(source, start) AS TABLE (%s), (source, start, \"end\") AS TABLE (%s)"
        .formatted(
            body(function, first),
            body(function, first + ", last: " + ChangeRange.Bound.sql("\"end\"")));
  }

  void follow(ChangeFollower offsets) {
    follower = offsets;
  }

  boolean areTakenBlindly() {
    return typeUse.isBlind();
  }

  private String body(String function, String range) {
    return "FROM query_table(%s || hex(to_json({function: %s, source: source::VARCHAR%s})::VARCHAR))"
        .formatted(
            string(views.createSchema(SCHEMA) + "." + ChangeScan.VIEW_PREFIX),
            string(function),
            range);
  }

  /** Makes the view that a call needs, if that is what failed, and tells whether to try again. */
  boolean supply(DuckException error, Statement statement) {
    String view = ChangeScan.missingView(error).orElse(null);
    if (view == null) {
      return false;
    }
    JsonNode call =
        Json.parse(
            new String(
                HexFormat.of().parseHex(view.substring(ChangeScan.VIEW_PREFIX.length())), UTF_8));
    calls = statement.equals(asking) ? calls + 1 : 1;
    asking = statement;
    try {
      if (calls > MAX_CALLS) {
        throw new QueryException(
            "The arguments of table_changes must be constant, and a statement can read %s ranges at most."
                .formatted(MAX_CALLS));
      }
      ChangeFeed feed = feed(call, statement);
      session.execute(
          "CREATE VIEW %s.%s WITH (DEFER_BINDING) AS %s"
              .formatted(
                  views.createSchema(SCHEMA), identifier(view), ChangeScan.query(views, feed)));
      catalog
          .sparkText()
          .noteRows(
              identifier(SCHEMA) + "." + identifier(view),
              () -> call.path("function").asText(),
              feed.table().name(),
              feed.definition().withHidden(ChangeFeed.COLUMNS).schema().fields());
    } catch (TealrunException e) {
      throw e.withMessage(place(call, statement) + ": " + e.getMessage(), e);
    }
    return true;
  }

  private ChangeFeed feed(JsonNode call, Statement reader) {
    String function = call.path("function").asText();
    String source = call.path("source").textValue();
    if (source == null) {
      throw new QueryException("The table of " + function + " is NULL.");
    }
    DeltaTable table;
    Optional<TableDefinition> foreseen = Optional.empty();
    if (!function.equals(References.TABLE_CHANGES_BY_PATH)) {
      TableName name = name(function, source);
      if (snapshots.read(lakehouse.table(name)).isEmpty() && snapshots.view(name).isPresent()) {
        throw StoredViews.notATable(name);
      }
      table = lakehouse.table(name);
      foreseen = catalog.names().foreseen(name);
    } else {
      table = lakehouse.tableAt(lakehouse.locate(source, baseFolder));
    }
    var range =
        new ChangeRange(
            ChangeRange.Bound.of(call.path("first")),
            Optional.ofNullable(call.get("last")).map(ChangeRange.Bound::of));
    Optional<TableSnapshot> latest = snapshots.read(table);
    if (latest.isEmpty() && foreseen.isEmpty()) {
      throw new TableNotFoundException(
          "There is no Delta table at " + table.location().url() + ".");
    } else if (!catalog.names().isPlan() && function.equals(References.CHANGES)) {
      lakehouse.draft().flatMap(draft -> draft.branchOf(table)).ifPresent(Branch::fixVersions);
      return follower.untaken(name(function, source), latest.orElseThrow(), reader);
    } else if (!catalog.names().isPlan()) {
      return range.feed(latest.orElseThrow());
    }
    // A plan needs only the columns, and its earlier steps may yet make the versions.
    Optional<TableDefinition> atEnd =
        latest.flatMap(
            snapshot ->
                range
                    .end()
                    .flatMap(ChangeRange.Bound::version)
                    .filter(version -> version <= snapshot.version())
                    .map(version -> TimeTravel.toVersion(snapshot, version).definition()));
    return ChangeFeed.empty(
        table,
        (atEnd.isPresent() ? atEnd : foreseen).orElseGet(() -> latest.orElseThrow().definition()));
  }

  private TableName name(String function, String source) {
    List<String> parts = References.tableIn(source);
    if (catalog.isLakehouseTable(parts)) {
      return lakehouse.name(parts).orElseThrow();
    } else if (catalog.resolve(parts).orElse(null) instanceof LakehouseTable) {
      throw new TableNotFoundException(
          "Table %s does not exist.%s"
              .formatted(
                  source, Suggestions.didYouMean(source, lakehouse.tables(lakehouse.schema()))));
    }
    throw new QueryException(
        "%s needs a lakehouse table, and %s is not one. For a folder, use table_changes_by_path."
            .formatted(function, source));
  }

  /** Where the statement first calls the function on that table, or else where it starts. */
  private static String place(JsonNode call, Statement statement) {
    List<Token> tokens = statement.tokens();
    for (int i = 0; i + 2 < tokens.size(); i++) {
      Token argument = tokens.get(i + 2);
      if (tokens.get(i).is(call.path("function").asText())
          && (argument.kind() != Token.Kind.STRING
              || argument.unquoted().equals(call.path("source").asText()))) {
        return statement.place(tokens.get(i).offset());
      }
    }
    return statement.place();
  }
}
