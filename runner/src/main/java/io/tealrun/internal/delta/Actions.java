package io.tealrun.internal.delta;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.delta.kernel.data.Row;
import io.delta.kernel.defaults.internal.data.DefaultJsonRow;
import io.delta.kernel.internal.actions.AddFile;
import io.delta.kernel.internal.actions.SingleAction;
import io.delta.kernel.internal.util.VectorUtils;
import java.util.stream.Stream;

/** Turns data files into Kernel's add and remove actions, and back. */
final class Actions {
  private Actions() {}

  static DataFile dataFile(Row addAction) {
    var add = new AddFile(addAction);
    return new DataFile(
        add.getPath(),
        VectorUtils.toJavaMap(add.getPartitionValues()),
        add.getSize(),
        add.getModificationTime(),
        add.getStatsJson(),
        add.getDeletionVector()
            .map(
                vector ->
                    new DataFile.DeletionVector(
                        vector.getStorageType(),
                        vector.getPathOrInlineDv(),
                        vector.getOffset(),
                        vector.getSizeInBytes(),
                        vector.getCardinality())),
        add.getBaseRowId(),
        add.getDefaultRowCommitVersion());
  }

  static Stream<Row> of(Change change) {
    long now = System.currentTimeMillis();
    Stream<Row> removes =
        change.removed().stream()
            .map(
                file ->
                    action(
                        "remove",
                        describe(file, change)
                            .put("deletionTimestamp", now)
                            .put("extendedFileMetadata", true)));
    Stream<Row> adds =
        change.added().stream()
            .map(
                file ->
                    action(
                        "add",
                        describe(file, change)
                            .put("modificationTime", file.modificationTime())
                            .put("stats", file.stats().orElse(null))));
    // Without lastUpdated, no retention setting ever expires them.
    Stream<Row> transactions =
        change.transactions().entrySet().stream()
            .map(
                entry ->
                    action(
                        "txn",
                        Json.object()
                            .put("appId", entry.getKey())
                            .put("version", entry.getValue())));
    return Stream.concat(transactions, Stream.concat(removes, adds));
  }

  /**
   * What add and remove share. Path and deletion vector are a file's identity, so both are exact.
   */
  private static ObjectNode describe(DataFile file, Change change) {
    ObjectNode node =
        Json.object()
            .put("path", file.path())
            .put("size", file.size())
            .put("dataChange", change.changesData());
    file.partitionValues().forEach(node.putObject("partitionValues")::put);
    file.baseRowId().ifPresent(id -> node.put("baseRowId", id));
    file.defaultRowCommitVersion()
        .ifPresent(version -> node.put("defaultRowCommitVersion", version));
    file.deletionVector()
        .ifPresent(
            vector ->
                node.putObject("deletionVector")
                    .put("storageType", vector.storageType())
                    .put("pathOrInlineDv", vector.pathOrInlineDv())
                    .put("offset", vector.offset().orElse(null))
                    .put("sizeInBytes", vector.sizeInBytes())
                    .put("cardinality", vector.cardinality()));
    return node;
  }

  private static Row action(String kind, ObjectNode body) {
    return new DefaultJsonRow(Json.object().set(kind, body), SingleAction.FULL_SCHEMA);
  }
}
