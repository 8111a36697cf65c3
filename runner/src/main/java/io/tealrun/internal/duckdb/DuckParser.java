package io.tealrun.internal.duckdb;

import static io.tealrun.internal.sql.Quote.string;

import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.internal.sql.HistoryRequest;
import io.tealrun.internal.sql.ParsedStatement;
import io.tealrun.internal.sql.QueryParser;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.sql.SyntaxTree;
import io.tealrun.internal.util.BoundedCache;
import io.tealrun.internal.util.Json;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Asks DuckDB how it reads SQL. It runs none of that SQL, and is for one thread. */
public final class DuckParser implements QueryParser, AutoCloseable {

  private static final int RECENT_QUERY_LENGTH = 4096;
  private static final String COMPACT = ", skip_null := true, skip_empty := true)";

  /** Programs run the same query many times. Each weighs its length. */
  private static final BoundedCache<String, SyntaxTree> RECENT =
      new BoundedCache<>(64 * RECENT_QUERY_LENGTH);

  private final Supplier<Session> opener;
  private final boolean ownsSession;
  private final Map<String, List<String>> builtIns = new HashMap<>();
  private @Nullable Session session;

  /** Uses the caller's session, and so need not be closed. */
  public DuckParser(Session session) {
    this.opener = () -> session;
    this.ownsSession = false;
  }

  /** Opens a session only once a query is new, and keeps it until it is closed. */
  public DuckParser(Database database) {
    this.opener = database::session;
    this.ownsSession = true;
  }

  @Override
  public Optional<SyntaxTree> parse(String query) {
    Optional<SyntaxTree> known = RECENT.get(query);
    if (known.isPresent()) {
      return known;
    }
    Optional<SyntaxTree> tree =
        read(session().evaluate("json_serialize_sql(?::VARCHAR" + COMPACT, query))
            .map(json -> SyntaxTree.of(query, json.at("/statements/0/node")));

    if (tree.isPresent() && query.length() <= RECENT_QUERY_LENGTH) {
      RECENT.put(query, tree.get(), query.length());
    }
    return tree;
  }

  /** The query's plan with its types and casts, before optimizing; empty if DuckDB gives none. */
  public Optional<SyntaxTree> plan(String query) {
    return read(session().strings("SELECT json_serialize_plan(" + string(query) + COMPACT).get(0))
        .map(json -> SyntaxTree.of(query, json));
  }

  private static Optional<JsonNode> read(String json) {
    try {
      JsonNode parsed = Json.parse(json);
      return parsed.path("error").asBoolean() ? Optional.empty() : Optional.of(parsed);
    } catch (UncheckedIOException tooDeep) {
      return Optional.empty();
    }
  }

  /** What is wrong with the syntax of any statement, and where; empty if nothing is. */
  public Optional<String> syntaxError(Statement written) {
    if (written.parsed() instanceof ParsedStatement.Upkeep) {
      return Optional.empty(); // tealrun reads these itself.
    }
    Statement statement = HistoryRequest.parsable(written);
    return session()
        .list(
            "SELECT tree->>'error_message', (tree->>'position')::INTEGER FROM (SELECT json_serialize_sql("
                + string(statement.text())
                + ") AS tree) WHERE (tree->>'error_type') = 'parser'",
            row ->
                statement.place(Math.min(row.getInt(2), statement.text().length()))
                    + ": Parser Error: "
                    + row.getString(1))
        .stream()
        .findFirst();
  }

  /** Whether DuckDB itself has a function of that name. */
  public boolean isBuiltInFunction(String name) {
    return isListed(name, "SELECT function_name FROM duckdb_functions() WHERE internal");
  }

  /** Whether DuckDB itself has a view of that name. */
  public boolean isBuiltInView(String name) {
    return isListed(name, "SELECT view_name FROM duckdb_views() WHERE internal");
  }

  private boolean isListed(String name, String query) {
    return builtIns
        .computeIfAbsent(query, session()::strings)
        .contains(name.toLowerCase(Locale.ROOT));
  }

  private Session session() {
    if (session == null) {
      session = opener.get();
    }
    return session;
  }

  @Override
  public void close() {
    if (ownsSession && session != null) {
      session.close();
    }
  }
}
