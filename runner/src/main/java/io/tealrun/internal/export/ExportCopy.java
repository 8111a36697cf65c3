package io.tealrun.internal.export;

import io.tealrun.Column;
import io.tealrun.ExportFormat;
import io.tealrun.ExportTask;
import io.tealrun.QueryException;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.sql.Quote;
import io.tealrun.internal.util.Failures;
import io.tealrun.internal.write.RowChecks;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Copies an export's rows to local files, laid out as they will be at the destination. */
final class ExportCopy {
  private final Session session;
  private final ExportDestination destination;
  private final boolean defuses;
  private final List<Column> partitions;
  private final List<Column> stored;

  /** Throws if the task's options do not fit these columns. */
  ExportCopy(
      Session session, ExportTask task, ExportDestination destination, List<Column> columns) {
    this.session = session;
    this.destination = destination;
    this.defuses = destination.format() == ExportFormat.CSV && !task.isVerbatim();
    this.partitions =
        task.partitionColumns().stream()
            .map(name -> RowChecks.column(columns, "partition_by", name))
            .distinct()
            .toList();
    this.stored = columns.stream().filter(column -> !partitions.contains(column)).toList();
    if (stored.isEmpty()) {
      throw new QueryException(
          "partition_by names every column. Leave at least one for the files.");
    }
  }

  /**
   * Writes a query's rows as the destination's file or folder in {@code staging}, and counts them.
   */
  long write(Path staging, String query) {
    Path target = staging.resolve(destination.name());
    if (partitions.isEmpty()) {
      return copy(query, destination.isFolder() ? onlyFileIn(target) : target, List.of());
    }
    long rows = copy(query, target, partitions);
    if (rows == 0) {
      // There is still one file, at the depth where readers' wildcards look.
      for (Column key : partitions) {
        target =
            target.resolve(
                evaluate("url_encode(" + Quote.string(key.name()) + ")")
                    + "=__HIVE_DEFAULT_PARTITION__");
      }
      copy("FROM (" + query + "\n) LIMIT 0", onlyFileIn(target), List.of());
    }
    return rows;
  }

  private Path onlyFileIn(Path folder) {
    try {
      return Files.createDirectories(folder).resolve("data_0." + extension());
    } catch (IOException e) {
      throw Failures.ofIo("Cannot make " + folder + ": " + e, e);
    }
  }

  private String extension() {
    return destination.format().name().toLowerCase(Locale.ROOT);
  }

  /** The query stays on the first line, so that errors point at the user's. */
  private long copy(String query, Path target, List<Column> keys) {
    List<String> select =
        new ArrayList<>(
            stored.stream().map(column -> value(column) + " AS " + heading(column)).toList());
    List<String> options = new ArrayList<>(List.of(formatOptions()));
    if (!keys.isEmpty()) {
      List<String> names = keys.stream().map(column -> Quote.identifier(column.name())).toList();
      select.addAll(names);
      options.add("PARTITION_BY (" + String.join(", ", names) + ")");
      options.add("FILE_EXTENSION " + Quote.string(extension()));
    }
    options.add("RETURN_FILES");
    return session
        .list(
            "COPY (FROM (%s\n) SELECT %s) TO %s (%s)"
                .formatted(
                    query,
                    String.join(", ", select),
                    Quote.string(target.toString()),
                    String.join(", ", options)),
            row -> row.getLong(1))
        .get(0);
  }

  private String value(Column column) {
    return defuses && ExportValues.isText(column)
        ? ExportValues.defused(Quote.identifier(column.name()))
        : ExportValues.exact(column, destination.format());
  }

  private String heading(Column column) {
    return Quote.identifier(
        defuses && !Character.isLetter(column.name().charAt(0))
            ? evaluate(ExportValues.defused(Quote.string(column.name())))
            : column.name());
  }

  private String formatOptions() {
    return switch (destination.format()) {
      case PARQUET -> "FORMAT parquet";
      case JSON -> "FORMAT json, ARRAY true";
      case JSONL -> "FORMAT json";
      case CSV -> {
        // Some spreadsheets also split unquoted text at semicolons and tabs.
        String text =
            stored.stream()
                .filter(ExportValues::isText)
                .map(this::heading)
                .collect(Collectors.joining(", "));
        yield "FORMAT csv, HEADER true" + (text.isEmpty() ? "" : ", FORCE_QUOTE (" + text + ")");
      }
    };
  }

  private String evaluate(String expression) {
    return session.strings("SELECT " + expression).get(0);
  }
}
