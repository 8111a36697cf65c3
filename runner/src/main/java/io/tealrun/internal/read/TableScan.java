package io.tealrun.internal.read;

import static io.tealrun.internal.sql.Quote.identifier;
import static io.tealrun.internal.sql.Quote.string;
import static java.util.stream.Collectors.joining;

import io.tealrun.TealrunException;
import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.DeltaType;
import io.tealrun.internal.delta.DeltaType.ArrayOf;
import io.tealrun.internal.delta.DeltaType.MapOf;
import io.tealrun.internal.delta.DeltaType.Struct;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.duckdb.Session;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The query that reads some of a snapshot's files as rows of its table. */
public final class TableScan {
  private TableScan() {}

  public static String sql(Session session, TableSnapshot snapshot, List<DataFile> files) {
    TableDefinition definition = snapshot.definition();
    refuse(snapshot, "partitions", !definition.partitionColumns().isEmpty());
    refuse(snapshot, "column mapping by id", definition.mapping() == TableDefinition.Mapping.ID);
    refuse(
        snapshot,
        "deletion vectors",
        files.stream().anyMatch(file -> file.deletionVector().isPresent()));
    if (files.isEmpty()) {
      return definition.schema().fields().stream()
          .map(field -> "NULL::" + field.type().sql() + " AS " + identifier(field.name()))
          .collect(joining(", ", "SELECT ", " LIMIT 0"));
    }
    // As plain text a path would be a glob, and its folders would become columns.
    String paths =
        files.stream()
            .map(
                file ->
                    "{filename: " + string(file.locate(snapshot.table().location()).url()) + "}")
            .collect(joining(", "));
    return "FROM read_parquet(["
        + paths
        + "], hive_partitioning = false, schema = "
        + children(definition.schema()).orElseThrow()
        + ")";
  }

  private static Optional<String> children(DeltaType type) {
    Stream<String> entries;
    if (type instanceof Struct struct) {
      entries =
          struct.fields().stream()
              .map(field -> entry(field.physicalName(), field.name(), field.type()));
    } else if (type instanceof ArrayOf array) {
      entries = Stream.of(entry("list", "element", array.element()));
    } else if (type instanceof MapOf map) {
      entries = Stream.of(entry("key", "key", map.key()), entry("value", "value", map.value()));
    } else {
      return Optional.empty();
    }
    return Optional.of(entries.collect(joining(", ", "MAP {", "}")));
  }

  private static String entry(String physicalName, String name, DeltaType type) {
    return string(physicalName)
        + ": {name: "
        + string(name)
        + ", type: "
        + string(type.sql())
        + ", default_value: NULL"
        + children(type).map(children -> ", children: " + children).orElse("")
        + "}";
  }

  private static void refuse(TableSnapshot snapshot, String feature, boolean used) {
    if (used) {
      throw new TealrunException(
          "Table "
              + snapshot.table().name()
              + " uses "
              + feature
              + ", which tealrun does not read yet.");
    }
  }
}
