package io.tealrun.internal.catalog;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.sql.Token;
import io.tealrun.internal.util.Digest;
import io.tealrun.internal.util.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The definition of a view that is kept in a lakehouse. It says what each name in the query meant
 * to its author, so that it needs nothing of its reader's connection.
 *
 * @param sql the query, with its paths made absolute
 * @param columns the names that take the place of those of the query's first columns
 */
public record StoredView(String sql, List<String> columns, List<Source> sources) {
  /**
   * A table or view that the query reads.
   *
   * @param spelling its dotted name in the query
   * @param lakehouse the URL of its lakehouse; empty for the one that holds the view
   */
  public record Source(
      List<String> spelling, Optional<String> lakehouse, String schema, String table) {}

  /** The query of the view of that name, for errors to point at. */
  public Statement query(TableName name) {
    return new Statement("view " + name, 1, sql);
  }

  /** The same for definitions that differ only in comments and layout. */
  public String digest() {
    String tokens =
        new Statement("view", 1, sql).tokens().stream().map(Token::text).collect(joining(" "));
    return Digest.of(Json.print(new StoredView(tokens, columns, sources).toJson()));
  }

  ObjectNode toJson() {
    ObjectNode json = Json.object().put("sql", sql);
    columns.forEach(json.putArray("columns")::add);
    ArrayNode entries = json.putArray("sources");
    for (Source source : sources) {
      ObjectNode entry = entries.addObject();
      source.spelling().forEach(entry.putArray("spelling")::add);
      source.lakehouse().ifPresent(url -> entry.put("lakehouse", url));
      entry.put("schema", source.schema()).put("table", source.table());
    }
    return json;
  }

  static StoredView fromJson(JsonNode json) throws IOException {
    List<Source> sources = new ArrayList<>();
    for (JsonNode entry : json.path("sources")) {
      sources.add(
          new Source(
              texts(entry.path("spelling")),
              Optional.ofNullable(entry.path("lakehouse").textValue()),
              text(entry, "schema"),
              text(entry, "table")));
    }
    return new StoredView(text(json, "sql"), texts(json.path("columns")), List.copyOf(sources));
  }

  private static String text(JsonNode json, String field) throws IOException {
    if (!json.path(field).isTextual()) {
      throw new IOException("it has no " + field);
    }
    return json.path(field).asText();
  }

  private static List<String> texts(JsonNode list) {
    return list.valueStream().map(JsonNode::asText).toList();
  }
}
