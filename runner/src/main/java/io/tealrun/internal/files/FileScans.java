package io.tealrun.internal.files;

import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.internal.duckdb.DuckException;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.sql.Names;
import io.tealrun.internal.util.Json;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The scans of files in DuckDB's plan for a statement. The plan does not name the files, so a scan
 * is taken for that of a call unless its reader or one of its columns rules that out.
 */
record FileScans(List<JsonNode> scans) {
  private static final Pattern WORD = Pattern.compile("\\w+");
  private static final Pattern ON_PATHS = Pattern.compile("(?i)filename|file_index|tealrun");
  private static final Set<String> ADDED_COLUMNS =
      Set.of("filename", "file_index", "file_row_number", "ordinality", "rowid", "empty", "json");

  /** Empty if the statement has no plan that tells. */
  static Optional<FileScans> in(Session session, String statement) {
    try {
      List<String> plans =
          session.list(
              "EXPLAIN (FORMAT JSON) " + statement,
              row -> row.getString(1).equals("physical_plan") ? row.getString(2) : "");
      if (plans.size() != 1 || plans.get(0).isEmpty()) {
        return Optional.empty();
      }
      List<JsonNode> scans = new ArrayList<>(Json.parse(plans.get(0)).findParents("Function"));
      scans.removeIf(scan -> scan.path("Filters").toString().contains("(tealrun__table = "));
      return Optional.of(new FileScans(scans));
    } catch (DuckException | UncheckedIOException failsAgainWhenItRunsOrIsTooDeep) {
      return Optional.empty();
    }
  }

  /** Those that could be of a call of this reader with these columns, in lower case. */
  FileScans of(String reader, Set<String> columns) {
    Predicate<String> foreign =
        name ->
            WORD.matcher(name).matches()
                && !columns.contains(name)
                && !ADDED_COLUMNS.contains(name);
    return new FileScans(
        scans.stream()
            .filter(scan -> scan.path("Function").asText().equalsIgnoreCase(reader))
            .filter(scan -> texts(scan.path("Projections")).map(Names::fold).noneMatch(foreign))
            .toList());
  }

  /** How many files they read between them; empty unless each skips some by their folders alone. */
  OptionalInt filesRead() {
    int files = 0;
    for (JsonNode scan : scans) {
      if (!scan.has("Scanning Files")
          || ON_PATHS.matcher(scan.path("File Filters").toString()).find()) {
        return OptionalInt.empty();
      }
      files += Integer.parseInt(scan.get("Scanning Files").asText().split("/", -1)[0]);
    }
    return OptionalInt.of(files);
  }

  /** Tells of a column whether they may return it or filter by it. */
  Predicate<String> usedColumns() {
    Set<String> words = new HashSet<>();
    for (JsonNode scan : scans) {
      Stream.concat(texts(scan.path("Projections")), texts(scan.path("Filters")))
          .forEach(text -> words(text).forEach(words::add));
    }
    // By words, so that it does not matter how the plan quotes a name.
    return column -> words(column).allMatch(words::contains);
  }

  private static Stream<String> words(String text) {
    return WORD.matcher(Names.fold(text)).results().map(word -> word.group());
  }

  /** The plan prints a text of several lines as an array. */
  private static Stream<String> texts(JsonNode lines) {
    return lines.isArray() ? lines.valueStream().map(JsonNode::asText) : Stream.of(lines.asText());
  }
}
