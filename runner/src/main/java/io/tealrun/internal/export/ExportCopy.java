package io.tealrun.internal.export;

import io.tealrun.Column;
import io.tealrun.ExportFormat;
import io.tealrun.ExportTask;
import io.tealrun.QueryException;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.sql.Quote;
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

  /** Writes the destination's file or folder into {@code staging}. */
  void write(Path staging, long rows) throws IOException {
    Path target = staging.resolve(destination.name());
    String extension = destination.format().name().toLowerCase(Locale.ROOT);
    List<String> select =
        new ArrayList<>(
            stored.stream().map(column -> value(column) + " AS " + heading(column)).toList());
    List<String> options = new ArrayList<>(List.of(formatOptions()));
    if (rows > 0 && !partitions.isEmpty()) {
      List<String> keys =
          partitions.stream().map(column -> Quote.identifier(column.name())).toList();
      select.addAll(keys);
      options.add("PARTITION_BY (" + String.join(", ", keys) + ")");
      options.add("FILE_EXTENSION " + Quote.string(extension));
    } else if (destination.isFolder()) {
      // With no rows there is still one file, at the depth where readers' wildcards look.
      for (Column key : partitions) {
        String folder = evaluate("url_encode(" + Quote.string(key.name()) + ")");
        target = target.resolve(folder + "=__HIVE_DEFAULT_PARTITION__");
      }
      target = Files.createDirectories(target).resolve("data_0." + extension);
    }
    session.execute(
        "COPY (SELECT %s FROM %s) TO %s (%s)"
            .formatted(
                String.join(", ", select),
                RowChecks.RESULT,
                Quote.string(target.toString()),
                String.join(", ", options)));
  }

  private String value(Column column) {
    return defuses && ExportValues.isText(column)
        ? ExportValues.defused(Quote.identifier(column.name()))
        : ExportValues.exact(column, destination.format());
  }

  private String heading(Column column) {
    return Quote.identifier(
        defuses ? evaluate(ExportValues.defused(Quote.string(column.name()))) : column.name());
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
