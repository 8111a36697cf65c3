package io.tealrun;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A task that writes the result of a query to files. Made by {@link Task#export}. */
public final class ExportTask extends AbstractTask<ExportTask> {
  private static final Attribute<String> DESTINATION = new Attribute<>("destination");
  private static final Attribute<String> QUERY = new Attribute<>("query");
  private static final Attribute<ExportFormat> FORMAT = new Attribute<>("format");
  private static final Attribute<List<String>> PARTITION_BY =
      new Attribute<>("partitionBy", List.of());
  private static final Attribute<List<Check>> CHECKS = new Attribute<>("checks", List.of());
  private static final Attribute<Boolean> VERBATIM = new Attribute<>("verbatim", false);

  ExportTask(Map<Attribute<?>, Object> values) {
    super(values, ExportTask::new);
  }

  ExportTask to(String destination) {
    if (destination.isBlank()) {
      throw new InvalidPipelineException(
          name() + " needs a destination, such as Files/out/" + name() + ".csv.");
    }
    return with(DESTINATION, destination);
  }

  /** A file or folder: {@code Files/...}, a path or a URL, with any parameters. */
  public String destination() {
    return get(DESTINATION);
  }

  /** Runs this SQL in place of {@code <name>.sql}, and needs no task file. */
  public ExportTask query(String sql) {
    return with(QUERY, sql);
  }

  public Optional<String> query() {
    return stated(QUERY);
  }

  /** By default, the format is that of the destination's extension, or Parquet for a folder. */
  public ExportTask format(ExportFormat format) {
    return with(FORMAT, format);
  }

  public Optional<ExportFormat> format() {
    return stated(FORMAT);
  }

  /** Writes a folder such as {@code region=north} for each value of these columns. */
  public ExportTask partitionBy(String... columns) {
    return with(PARTITION_BY, List.of(columns));
  }

  public List<String> partitionColumns() {
    return get(PARTITION_BY);
  }

  /** Adds a check, which the rows must pass before any file is published. */
  public ExportTask check(Check check) {
    if (check.onFailure() == Check.OnFailure.QUARANTINE) {
      throw new InvalidPipelineException(
          "An export has no quarantine table. Use on_failure fail or warn, or export a table that quarantines.");
    }
    return withItem(CHECKS, check);
  }

  public List<Check> checks() {
    return get(CHECKS);
  }

  /** Puts no apostrophe before CSV text that a spreadsheet would run as a formula. */
  public ExportTask verbatim() {
    return with(VERBATIM, true);
  }

  public boolean isVerbatim() {
    return get(VERBATIM);
  }
}
