package io.tealrun.internal.scan;

import static io.tealrun.internal.sql.Quote.identifier;
import static io.tealrun.internal.sql.Quote.string;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.duckdb.Database;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.sql.Token;
import io.tealrun.internal.util.Json;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Learns from DuckDB's optimizer which filters reach each table. A table's view is put over an
 * empty Parquet file, and the statement is explained. The file has no statistics, so the plan holds
 * for any rows; and DuckDB has already pushed filters through views, CTEs and joins.
 */
public final class ScanProbe {
  private static final String COLUMN = "tealrun__column_";
  private static final Pattern COLUMN_NAME = Pattern.compile(COLUMN + "(\\d{1,9})");
  private static final Pattern SCAN = Pattern.compile("\"Function\"\\s*:");
  private static final Pattern TAG =
      Pattern.compile("(?m)^(?:optional: )?\\(tealrun__table = (\\d+)\\)$");

  /**
   * The filters of one read of a table, as the plan prints them.
   *
   * @param pushed the filters of the scan itself, a line each; none is volatile
   * @param above the filter that comes straight after it, or nothing
   */
  record Filters(String pushed, String above) {
    boolean isEmpty() {
      return pushed.isBlank() && above.isBlank();
    }
  }

  /**
   * One read of a table.
   *
   * @param columns the positions of the columns that it returns or filters by
   */
  record Scan(int tag, Filters filters, Set<Integer> columns) {}

  private final Path folder;
  private final Map<String, Path> files = new ConcurrentHashMap<>();

  /** Keeps its empty files in {@code folder}. Threads may share it. */
  public ScanProbe(Path folder) {
    this.folder = folder;
  }

  /** What the plan calls a table's column. */
  static String columnName(int position) {
    return COLUMN + position;
  }

  /** The position of the column that the plan calls so. */
  static OptionalInt columnPosition(Token name) {
    return name.isName() && name.unquoted().matches(COLUMN + "\\d+")
        ? OptionalInt.of(Integer.parseInt(name.unquoted().substring(COLUMN.length())))
        : OptionalInt.empty();
  }

  /** A query with the table's columns, whose scans the plan will show with this tag. */
  String standIn(Session session, TableScan scan, int tag) {
    List<Field> fields = scan.definition().schema().fields();
    String nulls =
        IntStream.range(0, fields.size())
            .mapToObj(i -> "NULL::" + fields.get(i).type().sql() + " AS " + columnName(i))
            .collect(joining(", "));
    Path file =
        files.computeIfAbsent(
            nulls,
            unused -> {
              Path made = folder.resolve(UUID.randomUUID() + ".parquet");
              session.execute(
                  "COPY (SELECT "
                      + nulls
                      + ", NULL::BIGINT AS "
                      + TableScan.FILE_NUMBER
                      + ", NULL::BIGINT AS "
                      + TableScan.ROW_POSITION
                      + ", NULL::INT AS tealrun__table LIMIT 0) TO "
                      + string(made.toString()));
              return made;
            });
    // In a lone file DuckDB looks for statistics, in time that is quadratic in the columns.
    String twice = SqlLists.files(List.of(file.toString(), file.toString()));
    return Stream.concat(
            IntStream.range(0, fields.size())
                .mapToObj(i -> columnName(i) + " AS " + identifier(fields.get(i).name())),
            scan.positionColumns().stream())
        .collect(
            joining(
                ", ",
                "SELECT ",
                " FROM read_parquet("
                    + twice
                    + ", hive_partitioning = false) WHERE tealrun__table = "
                    + tag));
  }

  /** Every scan of a stand-in; empty if one cannot be traced to its table. */
  static Optional<List<Scan>> scans(Session session, String statement) {
    List<String> plans =
        session.list(
            "EXPLAIN (FORMAT JSON) " + statement,
            row -> row.getString(1).equals("physical_plan") ? row.getString(2) : "");
    List<Scan> scans = new ArrayList<>();
    try {
      return plans.size() == 1
              && !plans.get(0).isEmpty()
              && collect(Json.parse(plans.get(0)), "", scans)
              && (scans.size() == SCAN.matcher(plans.get(0)).results().count()
                  || isOptimized(session))
          ? Optional.of(scans)
          : Optional.empty();
    } catch (UncheckedIOException tooDeep) {
      return Optional.empty();
    }
  }

  /** Otherwise the scan of a stand-in may show no tag, and so pass for that of a user's file. */
  private static boolean isOptimized(Session session) {
    return session
        .setting(
            "(current_setting('enable_optimizer') AND current_setting('disabled_optimizers') IN ('', '%s'))::VARCHAR"
                .formatted(Database.DISABLED_OPTIMIZERS))
        .equals("true");
  }

  private static boolean collect(JsonNode operators, String above, List<Scan> scans) {
    for (JsonNode operator : operators) {
      JsonNode info = operator.path("extra_info");
      if (info.has("Function") && info.toString().matches("(?s).*tealrun__(table|column_).*")) {
        String pushed = lines(info.path("Filters"));
        // The tag's filter was the first to arrive, but a user's string could spell one too.
        List<String> tags = TAG.matcher(pushed).results().map(found -> found.group(1)).toList();
        if (tags.size() != 1) {
          return false;
        }
        var filters = new Filters(TAG.matcher(pushed).replaceFirst(""), above);
        scans.add(new Scan(Integer.parseInt(tags.get(0)), filters, columns(info)));
      }
      if (!collect(
          operator.path("children"),
          operator.path("name").asText().equals("FILTER") ? lines(info.path("Expression")) : "",
          scans)) {
        return false;
      }
    }
    return true;
  }

  private static Set<Integer> columns(JsonNode scan) {
    return COLUMN_NAME
        .matcher(scan.toString())
        .results()
        .map(name -> Integer.valueOf(name.group(1)))
        .collect(toSet());
  }

  /** The plan prints a text of several lines as an array. */
  private static String lines(JsonNode text) {
    return text.isArray()
        ? text.valueStream().map(JsonNode::asText).collect(joining("\n"))
        : text.asText();
  }
}
