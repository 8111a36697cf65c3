package io.tealrun;

import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * A table at its newest version, as its log describes it.
 *
 * @param version empty, like the other numbers, if the table cannot be opened
 * @param rows also empty if the table's writer did not record them for every file
 * @param error why the table cannot be opened
 */
public record TableSummary(
    String schema,
    String name,
    OptionalLong version,
    OptionalLong rows,
    OptionalLong files,
    OptionalLong bytes,
    List<String> partitionColumns,
    Optional<String> error) {
  public TableSummary {
    partitionColumns = List.copyOf(partitionColumns);
  }
}
