package io.tealrun.internal.result;

import io.tealrun.ChangedRows;
import io.tealrun.TableDifference;
import io.tealrun.TealrunException;
import java.util.List;
import java.util.Optional;

/** The values of a {@link TableDifference}. */
public record ImmutableTableDifference(
    String name,
    TableDifference.Kind kind,
    List<String> schemaChanges,
    Optional<ChangedRows> rows,
    List<String> key,
    Optional<String> examples,
    Optional<TealrunException> problem)
    implements TableDifference {
  public ImmutableTableDifference {
    schemaChanges = List.copyOf(schemaChanges);
    key = List.copyOf(key);
  }

  public static TableDifference withoutRows(
      String name, Kind kind, List<String> schemaChanges, Optional<TealrunException> problem) {
    return new ImmutableTableDifference(
        name, kind, schemaChanges, Optional.empty(), List.of(), Optional.empty(), problem);
  }
}
