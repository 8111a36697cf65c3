package io.tealrun.internal.scan;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.duckdb.Session;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Finds the files whose dates and timestamps are in the {@link HybridCalendar}, as Spark does. */
final class FileCalendars {
  private static final String KEYS =
      """
      SELECT file_name, key::VARCHAR, value::VARCHAR FROM parquet_kv_metadata(?)
      WHERE key IN ('org.apache.spark.version', 'org.apache.spark.timeZone',
        'org.apache.spark.legacyDateTime', 'org.apache.spark.legacyINT96')
      """;
  private static final Pattern AFTER_1900 = Pattern.compile("(19(?!00)|[2-9]\\d)\\d\\d-");

  private FileCalendars() {}

  /**
   * Whether the calendar could matter. For most files the log's statistics rule that out, which
   * spares a look at the footer, and leaves filters free to skip row groups.
   */
  static boolean mayHoldOldDates(DataFile file, ParquetNode schema) {
    return hasTemporal(schema) && !allRecent(schema, file.parsedStats());
  }

  private static boolean hasTemporal(ParquetNode node) {
    return node.isTemporal() || node.children().stream().anyMatch(FileCalendars::hasTemporal);
  }

  private static boolean allRecent(ParquetNode schema, JsonNode stats) {
    return allRecent(
        schema, stats.path("minValues"), stats.path("nullCount"), stats.path("numRecords"));
  }

  private static boolean allRecent(ParquetNode node, JsonNode min, JsonNode nulls, JsonNode rows) {
    if (node.isTemporal()) {
      return AFTER_1900.matcher(min.asText()).lookingAt()
          || (nulls.isNumber() && nulls.equals(rows));
    }
    return node.children().stream()
        .allMatch(
            child -> allRecent(child, min.path(child.name()), nulls.path(child.name()), rows));
  }

  /**
   * The schemas of those files, by path, whose footers have any of Spark's keys, with calendars.
   */
  static Map<String, ParquetNode> read(Session session, Map<String, ParquetNode> schemas) {
    if (schemas.isEmpty()) {
      return Map.of();
    }
    Map<String, Map<String, String>> footers = new HashMap<>();
    String query = KEYS.replace("?", SqlLists.files(schemas.keySet()));
    for (List<String> entry :
        session.list(
            query,
            row ->
                List.of(
                    row.getString(1),
                    row.getString(2),
                    requireNonNullElse(row.getString(3), "")))) {
      footers
          .computeIfAbsent(entry.get(0), unused -> new HashMap<>())
          .put(entry.get(1), entry.get(2));
    }
    Map<String, ParquetNode> marked = new HashMap<>();
    footers.forEach(
        (path, keys) ->
            marked.put(
                path,
                requireNonNull(schemas.get(path)).withCalendars(leaf -> calendar(leaf, keys))));
    return marked;
  }

  private static Optional<HybridCalendar> calendar(ParquetNode leaf, Map<String, String> keys) {
    String version = keys.getOrDefault("org.apache.spark.version", "");
    boolean hybrid =
        leaf.int96()
            ? keys.containsKey("org.apache.spark.legacyINT96")
                || version.matches("([12]|3\\.0)\\..*")
            : keys.containsKey("org.apache.spark.legacyDateTime") || version.matches("[12]\\..*");
    return hybrid
        ? Optional.of(
            new HybridCalendar(Optional.ofNullable(keys.get("org.apache.spark.timeZone"))))
        : Optional.empty();
  }
}
