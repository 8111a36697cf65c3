package io.tealrun.internal.result;

import io.tealrun.TableSummary;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** The {@link TableSummary} of a stored view. */
public record ViewSummary(String schema, String name) implements TableSummary {
  @Override
  public boolean isView() {
    return true;
  }

  @Override
  public OptionalLong version() {
    return OptionalLong.empty();
  }

  @Override
  public OptionalLong rows() {
    return OptionalLong.empty();
  }

  @Override
  public OptionalLong files() {
    return OptionalLong.empty();
  }

  @Override
  public OptionalLong bytes() {
    return OptionalLong.empty();
  }

  @Override
  public List<String> partitionColumns() {
    return List.of();
  }

  @Override
  public Optional<String> error() {
    return Optional.empty();
  }

  @Override
  public Optional<String> description() {
    return Optional.empty();
  }

  @Override
  public Map<String, String> columnComments() {
    return Map.of();
  }
}
