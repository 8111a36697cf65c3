package io.tealrun;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A task that writes the result of a query to files. Made by {@link Task#export}.
 *
 * @param destination a file or folder: {@code Files/...}, a path or a URL, with any parameters
 * @param query the SQL; if empty, that of {@code <name>.sql}
 * @param format if empty, that of the destination's extension, or Parquet for a folder
 * @param isVerbatim whether CSV text is left as it is, even if a spreadsheet would run it
 */
public record ExportTask(
    String name,
    String destination,
    Optional<String> query,
    Optional<ExportFormat> format,
    List<String> partitionColumns,
    List<Check> checks,
    boolean isVerbatim,
    Map<String, @Nullable Object> params,
    Optional<Duration> timeout)
    implements Task {
  public ExportTask {
    TaskValues.checkName(name);
    if (destination.isBlank()) {
      throw new TealrunException(
          name + " needs a destination, such as Files/out/" + name + ".csv.");
    }
    partitionColumns = List.copyOf(partitionColumns);
    checks = List.copyOf(checks);
    params = TaskValues.copyOf(params);
    timeout.ifPresent(TaskValues::checkTimeout);
  }

  /** Runs this SQL, and needs no task file. */
  public ExportTask query(String sql) {
    return new ExportTask(
        name,
        destination,
        Optional.of(sql),
        format,
        partitionColumns,
        checks,
        isVerbatim,
        params,
        timeout);
  }

  public ExportTask format(ExportFormat chosen) {
    return new ExportTask(
        name,
        destination,
        query,
        Optional.of(chosen),
        partitionColumns,
        checks,
        isVerbatim,
        params,
        timeout);
  }

  /** Writes a folder such as {@code region=north} for each value of these columns. */
  public ExportTask partitionBy(String... columns) {
    return new ExportTask(
        name, destination, query, format, List.of(columns), checks, isVerbatim, params, timeout);
  }

  /** Adds a check, which the rows must pass before any file is published. */
  public ExportTask check(Check check) {
    List<Check> more = Stream.concat(checks.stream(), Stream.of(check)).toList();
    return new ExportTask(
        name, destination, query, format, partitionColumns, more, isVerbatim, params, timeout);
  }

  /** Puts no apostrophe before CSV text that a spreadsheet would run as a formula. */
  public ExportTask verbatim() {
    return new ExportTask(
        name, destination, query, format, partitionColumns, checks, true, params, timeout);
  }

  /** Gives {@code $name} a value for this task. */
  public ExportTask param(String name, @Nullable Object value) {
    return new ExportTask(
        this.name,
        destination,
        query,
        format,
        partitionColumns,
        checks,
        isVerbatim,
        TaskValues.with(params, name, value),
        timeout);
  }

  @Override
  public ExportTask timeout(Duration limit) {
    return new ExportTask(
        name,
        destination,
        query,
        format,
        partitionColumns,
        checks,
        isVerbatim,
        params,
        Optional.of(limit));
  }
}
