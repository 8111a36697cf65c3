package io.tealrun.internal.scan;

import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.util.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Function;

/**
 * A column or group in a Parquet file's own schema.
 *
 * @param leafType the type that DuckDB reads it as, if that is a variant or has no parts
 * @param int96 whether it is a timestamp in Parquet's oldest form
 * @param calendar the calendar of its dates or timestamps, if that is not today's
 */
record ParquetNode(
    String name,
    OptionalInt id,
    boolean repeated,
    String leafType,
    boolean int96,
    Optional<HybridCalendar> calendar,
    List<ParquetNode> children) {
  private static final String SCHEMAS =
      """
      SELECT to_json(nodes), to_json(list(file)) FROM (
        SELECT file_name COLLATE "binary" AS file, list({
          name: name COLLATE "binary", id: field_id, children: num_children, repeated: repetition_type = 'REPEATED',
          leafType: if(num_children > 0 AND duckdb_type <> 'VARIANT', '', duckdb_type),
          int96: type = 'INT96'
        } ORDER BY column_id ASC) AS nodes
        FROM parquet_schema(?) GROUP BY file)
      GROUP BY nodes
      """;

  /** The root of each file's schema, by path. */
  static Map<String, ParquetNode> read(Session session, List<String> paths) {
    Map<String, ParquetNode> roots = new HashMap<>();
    for (List<String> row :
        session.list(
            SCHEMAS.replace("?", SqlLists.files(paths)),
            row -> List.of(row.getString(1), row.getString(2)))) {
      ParquetNode root = parse(Json.parse(row.get(0)).iterator());
      Json.parse(row.get(1)).forEach(path -> roots.put(path.asText(), root));
    }
    return roots;
  }

  private static ParquetNode parse(Iterator<JsonNode> depthFirst) {
    JsonNode node = depthFirst.next();
    List<ParquetNode> children = new ArrayList<>();
    while (children.size() < node.path("children").asInt()) {
      children.add(parse(depthFirst));
    }
    return new ParquetNode(
        node.path("name").asText(),
        node.hasNonNull("id") ? OptionalInt.of(node.path("id").asInt()) : OptionalInt.empty(),
        node.path("repeated").asBoolean(),
        node.path("leafType").asText(),
        node.path("int96").asBoolean(),
        Optional.empty(),
        children);
  }

  boolean isTemporal() {
    return leafType.equals("DATE") || leafType.startsWith("TIMESTAMP");
  }

  /** This node with a calendar for each date or timestamp in it. */
  ParquetNode withCalendars(Function<ParquetNode, Optional<HybridCalendar>> ofLeaf) {
    return new ParquetNode(
        name,
        id,
        repeated,
        leafType,
        int96,
        isTemporal() ? ofLeaf.apply(this) : Optional.empty(),
        children.stream().map(child -> child.withCalendars(ofLeaf)).toList());
  }

  /** Whether DuckDB reads this as a timestamp without a time zone, as it does INT96. */
  boolean isWallClock() {
    return Set.of("TIMESTAMP", "TIMESTAMP_MS", "TIMESTAMP_NS").contains(leafType);
  }

  boolean isInstant() {
    return leafType.equals("TIMESTAMP WITH TIME ZONE");
  }

  /** How many digits its numbers may have after the point. */
  int decimalPlaces() {
    if (leafType.startsWith("DECIMAL(")) {
      return Integer.parseInt(leafType.substring(leafType.indexOf(',') + 1, leafType.indexOf(')')));
    }
    return leafType.equals("FLOAT") || leafType.equals("DOUBLE") ? Integer.MAX_VALUE : 0;
  }

  /** The part of a list that repeats, which in a list of one level is the list itself. */
  ParquetNode repeatedLevel() {
    return children.size() == 1 && children.get(0).repeated ? children.get(0) : this;
  }

  /** A list's element, by Parquet's rules for lists of one, two and three levels. */
  ParquetNode element() {
    ParquetNode level = repeatedLevel();
    boolean wrapsElement =
        !level.equals(this)
            && level.children.size() == 1
            && !level.name.equals("array")
            && !level.name.endsWith("_tuple");
    return wrapsElement ? level.children.get(0) : level;
  }

  /** A map's key and value. */
  List<ParquetNode> entry() {
    return children.isEmpty() ? List.of() : children.get(0).children;
  }
}
