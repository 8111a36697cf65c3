package io.tealrun.internal.duckdb;

import static io.tealrun.internal.sql.Quote.string;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tealrun.internal.sql.QueryParser;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.sql.SyntaxTree;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Asks DuckDB how it reads SQL. It runs none of that SQL, and is for one thread. */
public final class DuckParser implements QueryParser {
  private static final int RECENT_QUERIES = 64;
  private static final int RECENT_QUERY_LENGTH = 4096;

  /** A task's query is parsed for its lineage, and again when it runs. */
  private static final Map<String, SyntaxTree> RECENT = new ConcurrentHashMap<>();

  // DuckDB allows expressions 1,000 deep, and each level takes several in JSON.
  private static final ObjectMapper JSON =
      new ObjectMapper(
          JsonFactory.builder()
              .streamReadConstraints(StreamReadConstraints.builder().maxNestingDepth(5_000).build())
              .build());

  private final Supplier<Session> session;

  public DuckParser(Session session) {
    this(() -> session);
  }

  /** Asks for the session only when a query is new. */
  public DuckParser(Supplier<Session> session) {
    this.session = session;
  }

  @Override
  public Optional<SyntaxTree> parse(String query) {
    SyntaxTree known = RECENT.get(query);
    if (known != null) {
      return Optional.of(known);
    }
    Optional<SyntaxTree> tree =
        serialize("json_serialize_sql", query)
            .map(json -> new SyntaxTree(json.at("/statements/0/node")));
    if (RECENT.size() >= RECENT_QUERIES) {
      RECENT.clear();
    }
    if (tree.isPresent() && query.length() <= RECENT_QUERY_LENGTH) {
      RECENT.put(query, tree.get());
    }
    return tree;
  }

  /** The query's plan with its types and casts, before optimizing; empty if DuckDB gives none. */
  Optional<SyntaxTree> plan(String query) {
    return serialize("json_serialize_plan", query).map(SyntaxTree::new);
  }

  private Optional<JsonNode> serialize(String function, String query) {
    String json =
        session
            .get()
            .strings(
                "SELECT "
                    + function
                    + "("
                    + string(query)
                    + ", skip_null := true, skip_empty := true)")
            .get(0);
    try {
      JsonNode parsed = JSON.readTree(json);
      return parsed.path("error").asBoolean() ? Optional.empty() : Optional.of(parsed);
    } catch (JsonProcessingException tooDeep) {
      return Optional.empty();
    }
  }

  /** What is wrong with the syntax of any statement, and where; empty if nothing is. */
  public Optional<String> syntaxError(Statement statement) {
    return session
        .get()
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
}
