package io.tealrun.internal.result;

import io.tealrun.TableSummary;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** The values of a {@link TableSummary}. */
public record ImmutableTableSummary(
    String schema,
    String name,
    OptionalLong version,
    OptionalLong rows,
    OptionalLong files,
    OptionalLong bytes,
    List<String> partitionColumns,
    Optional<String> description,
    Map<String, String> columnComments,
    Optional<String> error)
    implements TableSummary {
  public ImmutableTableSummary {
    partitionColumns = List.copyOf(partitionColumns);
    columnComments = Collections.unmodifiableMap(new LinkedHashMap<>(columnComments));
  }
}
