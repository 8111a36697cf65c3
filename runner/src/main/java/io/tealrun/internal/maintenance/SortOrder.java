package io.tealrun.internal.maintenance;

import static java.util.stream.Collectors.joining;

import io.tealrun.TealrunException;
import io.tealrun.internal.delta.ColumnPath;
import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.DeltaType;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.sql.Suggestions;
import io.tealrun.internal.util.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The columns by which a compaction sorts rows. Its files get tags that name the order and the
 * compaction, so that the next one can tell what is sorted already.
 */
record SortOrder(List<ColumnPath> columns) {
  static final SortOrder NONE = new SortOrder(List.of());

  private static final String ORDER_TAG = "tealrun.sortedBy";
  private static final String RUN_TAG = "tealrun.sortRun";

  /** The order by these columns, or if there are none by the table's clustering columns. */
  static SortOrder of(String table, TableDefinition definition, List<String> names) {
    List<ColumnPath> all = ColumnPath.allIn(definition.schema()).toList();
    List<ColumnPath> clustering =
        definition.clusteringColumns().stream()
            .flatMap(path -> all.stream().filter(column -> column.isAt(path)).limit(1))
            .toList();
    List<ColumnPath> named = new ArrayList<>();
    for (String name : names) {
      ColumnPath column =
          all.stream()
              .filter(each -> each.name().equalsIgnoreCase(name))
              .findFirst()
              .orElseThrow(
                  () ->
                      refusal(
                          table,
                          "It has no column "
                              + name
                              + "."
                              + Suggestions.didYouMean(
                                  name, all.stream().map(ColumnPath::name).toList())));
      if (definition.partitionFields().contains(column.field())
          && column.physicalPath().size() == 1) {
        throw refusal(
            table, name + " is a partition column, so each file has one value of it already.");
      } else if (column.type().isNested()) {
        throw refusal(table, name + " is a struct, list or map, by which no filter skips rows.");
      } else if (named.contains(column)) {
        throw refusal(table, name + " is named twice.");
      }
      named.add(column);
    }
    if (!named.isEmpty() && !clustering.isEmpty() && !named.equals(clustering)) {
      throw refusal(
          table,
          "It is clustered by "
              + clustering.stream().map(ColumnPath::name).collect(joining(", "))
              + ". Optimize it without naming columns.");
    }
    return new SortOrder(named.isEmpty() ? clustering : named);
  }

  private static TealrunException refusal(String table, String reason) {
    return new TealrunException("Cannot sort table " + table + ". " + reason);
  }

  /** Whether this or another engine has put the file's rows in an order worth keeping. */
  static boolean isOrdered(DataFile file) {
    return file.tags().containsKey(ORDER_TAG) || file.clusteringProvider().isPresent();
  }

  /** The compaction that wrote the file in this order, if one did. */
  Optional<String> runOf(DataFile file) {
    return key().equals(file.tags().get(ORDER_TAG))
        ? Optional.ofNullable(file.tags().get(RUN_TAG))
        : Optional.empty();
  }

  /** The files of one compaction, with their tags. */
  List<DataFile> tagged(List<DataFile> files) {
    if (columns.isEmpty()) {
      return files;
    }
    Map<String, @Nullable String> tags =
        Map.of(ORDER_TAG, key(), RUN_TAG, UUID.randomUUID().toString());
    return files.stream()
        .map(
            file ->
                new DataFile(
                    file.path(),
                    file.partitionValues(),
                    file.size(),
                    file.modificationTime(),
                    file.stats(),
                    file.deletionVector(),
                    file.baseRowId(),
                    file.defaultRowCommitVersion(),
                    tags,
                    file.clusteringProvider()))
        .toList();
  }

  /** By physical names, which outlast a renaming. */
  private String key() {
    return Json.print(columns.stream().map(ColumnPath::physicalPath).toList());
  }

  /** For the table's history. */
  Map<String, String> notes() {
    return columns.isEmpty()
        ? Map.of()
        : Map.of("sortBy", Json.print(columns.stream().map(ColumnPath::name).toList()));
  }

  /** As a writer takes them: a field of a struct is that struct with no other field. */
  List<Field> fields() {
    return columns.stream().map(column -> only(column.physicalPath(), column.type())).toList();
  }

  private static Field only(List<String> path, DeltaType leaf) {
    return Field.of(
        path.get(0),
        path.size() == 1
            ? leaf
            : new DeltaType.Struct(List.of(only(path.subList(1, path.size()), leaf))));
  }
}
