package io.tealrun.internal.delta;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tealrun.internal.storage.Location;
import io.tealrun.internal.util.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileAlreadyExistsException;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.schema.MessageType;

/**
 * Writes the checkpoint of one version, as a single Parquet file that appears whole or not at all.
 * Kernel's own writer is not used, because it keeps superseded removes and drops tombstones,
 * statistics and fields.
 */
final class CheckpointWriter {
  private static final Set<Action.Type> STATE =
      EnumSet.complementOf(EnumSet.of(Action.Type.CDC, Action.Type.SIDECAR));

  private final TableSnapshot snapshot;
  private final Location log;
  private final LogReplay replay;

  private long tombstonesAfter;
  private final long transactionsAfter;
  private long actions;
  private long files;

  /** {@code replay} must end at the snapshot's version. */
  CheckpointWriter(TableSnapshot snapshot, LogReplay replay) {
    this.snapshot = snapshot;
    this.log = snapshot.table().log();
    this.replay = replay;
    Retention retention = Retention.of(snapshot);
    long now = System.currentTimeMillis();
    tombstonesAfter = now - retention.files().toMillis();
    transactionsAfter =
        retention.transactions().map(time -> now - time.toMillis()).orElse(Long.MIN_VALUE);
  }

  /**
   * Writes the table's newest checkpoint, unless another writer has, and points readers to it.
   * Gives the file, if it was written here and the store described it.
   */
  Optional<Location.Entry> create() throws IOException {
    Optional<Location.Entry> written;
    try {
      written = file().create(this::writeTo, FolderIdentity.of(snapshot));
    } catch (FileAlreadyExistsException sameVersionByAnother) {
      return Optional.empty();
    }
    pointTo();
    return written;
  }

  /** Writes the checkpoint in place of any other, with no trace of a removed file. */
  void replaceWithoutTombstones() throws IOException {
    tombstonesAfter = Long.MAX_VALUE;
    replace();
    pointTo();
  }

  private void pointTo() throws IOException {
    ObjectNode pointer =
        Json.object()
            .put("version", snapshot.version())
            .put("size", actions)
            .put("numOfAddFiles", files);
    log.resolve("_last_checkpoint")
        .replace(out -> out.write((pointer + "\n").getBytes(UTF_8)), FolderIdentity.of(snapshot));
  }

  /** Writes an earlier checkpoint again. */
  void replace() throws IOException {
    file().replace(this::writeTo, FolderIdentity.of(snapshot));
  }

  Location file() {
    return log.resolve(LogListing.padded(snapshot.version()) + ".checkpoint.parquet");
  }

  private void writeTo(OutputStream out) throws IOException {
    actions = 0;
    files = 0;
    MessageType schema = CheckpointSchema.of(snapshot.definition());
    try (ParquetWriter<Group> parquet = CheckpointParquet.writer(out, schema)) {
      replay.forEach(
          STATE,
          action -> {
            if (isKept(action)) {
              prepare(action);
              parquet.write(JsonParquet.row(schema, action));
              actions++;
            }
          });
    }
  }

  private boolean isKept(Action action) {
    JsonNode body = action.body();
    return switch (action.type()) {
      case REMOVE -> body.path("deletionTimestamp").asLong() > tombstonesAfter;
      case TRANSACTION -> body.path("lastUpdated").asLong(Long.MAX_VALUE) > transactionsAfter;
      case DOMAIN_METADATA -> !body.path("removed").asBoolean();
      default -> true;
    };
  }

  private void prepare(Action action) {
    if (action.type() == Action.Type.REMOVE) {
      action.body().put("dataChange", false);
    } else if (action.type() == Action.Type.ADD) {
      action.body().put("dataChange", false);
      files++;
      if (CheckpointSchema.hasParsedValues(snapshot.definition())) {
        addParsedValues(action);
      }
    }
  }

  private void addParsedValues(Action add) {
    DataFile file = FileActions.dataFile(add);
    if (file.stats().isPresent()) {
      add.body().set(CheckpointSchema.PARSED_STATS, file.parsedStats());
    }
    ObjectNode values = add.body().putObject(CheckpointSchema.PARSED_PARTITION_VALUES);
    for (Field column : snapshot.definition().partitionFields()) {
      file.partitionValue(column).ifPresent(value -> values.put(column.physicalName(), value));
    }
  }
}
