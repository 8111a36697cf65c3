package io.tealrun.internal.delta;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.delta.kernel.commit.CommitMetadata;
import io.delta.kernel.commit.CommitResponse;
import io.delta.kernel.commit.Committer;
import io.delta.kernel.data.Row;
import io.delta.kernel.defaults.internal.json.JsonUtils;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.internal.actions.AddFile;
import io.delta.kernel.internal.actions.SingleAction;
import io.delta.kernel.internal.files.ParsedPublishedDeltaData;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import io.tealrun.TealrunException;
import io.tealrun.internal.storage.FolderMovedException;
import io.tealrun.internal.storage.InDoubtException;
import io.tealrun.internal.storage.Location;
import io.tealrun.internal.util.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Publishes Kernel's actions as a commit file, with our note, and learns whether that worked. */
final class LogCommitter implements Committer {
  /** What a failure means for the staged files. */
  enum State {
    NOT_WRITTEN,
    LOST_RACE,
    MAY_BE_WRITTEN
  }

  private final DeltaTable table;
  private final Optional<TableSnapshot> base;
  private final Change change;
  private State state = State.NOT_WRITTEN;
  private String tag = "";

  LogCommitter(DeltaTable table, Optional<TableSnapshot> base, Change change) {
    this.base = base;
    this.table = table;
    this.change = change;
  }

  State state() {
    return state;
  }

  /** The store's tag for the published file; empty if unknown. */
  String tag() {
    return tag;
  }

  @Override
  public CommitResponse commit(
      Engine engine, CloseableIterator<Row> actions, CommitMetadata metadata) {
    // Kernel's first action is its commitInfo, which holds an id that no other commit has.
    var text = new StringBuilder(annotated(actions.next())).append('\n');
    lines(actions).forEach(line -> text.append(line).append('\n'));
    try {
      Location file = table.commitFile(metadata.getVersion());
      byte[] content = text.toString().getBytes(UTF_8);
      Optional<Location.Entry> published = publish(file, content);
      table.cachedLog().published(file, content);
      // Kernel would spell the version in the digits of the JVM's locale.
      String path = metadata.getDeltaLogDirPath() + "/" + file.name();
      return new CommitResponse(
          ParsedPublishedDeltaData.forFileStatus(
              FileStatus.of(path, content.length, committedAt(file, published).toEpochMilli())));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * The commit stands whatever happens here. A wrong time only makes the next look reload the log.
   */
  private Instant committedAt(Location file, Optional<Location.Entry> published) {
    try {
      Optional<Location.Entry> entry = published.isPresent() ? published : file.status();
      tag = entry.map(Location.Entry::tag).orElse("");
      return entry.map(Location.Entry::modified).orElseGet(Instant::now);
    } catch (IOException | TealrunException e) {
      return Instant.now();
    }
  }

  /**
   * Kernel's actions and those that it was not given. Two things are put right: it drops the fields
   * of an add that it does not know, and it assigns row ids even while that is suspended.
   */
  private List<String> lines(Iterator<Row> actions) {
    boolean assignsRowIds = !change.definition().enables(TableProperties.ROW_TRACKING_SUSPENDED);
    Iterator<DataFile> added = change.added().iterator();
    List<String> lines = new ArrayList<>();
    List<String> adds = new ArrayList<>();
    while (actions.hasNext()) {
      Row action = actions.next();
      if (!action.isNullAt(SingleAction.ADD_FILE_ORDINAL)) {
        ObjectNode add = FileActions.add(added.next(), change.changesData()).body();
        if (assignsRowIds) {
          var assigned = new AddFile(action.getStruct(SingleAction.ADD_FILE_ORDINAL));
          assigned.getBaseRowId().ifPresent(id -> add.put("baseRowId", id));
          assigned
              .getDefaultRowCommitVersion()
              .ifPresent(version -> add.put("defaultRowCommitVersion", version));
        }
        adds.add(Json.print(Map.of("add", add)));
      } else if (assignsRowIds
          || action.isNullAt(SingleAction.FULL_SCHEMA.indexOf("domainMetadata"))) {
        lines.add(JsonUtils.rowToJson(action));
      }
    }
    long now = System.currentTimeMillis();
    for (DataFile file : change.removed()) {
      lines.add(
          Json.print(Map.of("remove", FileActions.remove(file, change.changesData(), now).body())));
    }
    lines.addAll(adds);
    change
        .changeFiles()
        .forEach(file -> lines.add(Json.print(Map.of("cdc", FileActions.changeFile(file)))));
    return lines;
  }

  private String annotated(Row commitInfo) {
    CommitNote note = change.note();
    JsonNode action = Json.parse(JsonUtils.rowToJson(commitInfo));
    ObjectNode info =
        ((ObjectNode) action.required("commitInfo"))
            .put("operation", note.operation().label())
            .put("isBlindAppend", note.blindAppend());
    info.set("operationParameters", Json.tree(new TreeMap<>(note.parameters())));
    ObjectNode metrics = info.putObject("operationMetrics");
    new TreeMap<>(note.metrics()).forEach((name, count) -> metrics.put(name, count.toString()));
    return Json.print(action);
  }

  private Optional<Location.Entry> publish(Location file, byte[] content) throws IOException {
    Location.Precondition sameFolder =
        base.map(snapshot -> FolderIdentity.ofCommit(snapshot, change))
            .orElseGet(() -> FolderIdentity.ofNewTable(table, change));
    try {
      return file.create(
          out -> out.write(content),
          () -> {
            sameFolder.check();
            state = State.MAY_BE_WRITTEN;
          });
    } catch (FolderMovedException | NoSuchFileException moved) {
      state = State.LOST_RACE;
      table.tidyAfterMove();
      throw moved;
    } catch (IOException failure) {
      if (state == State.MAY_BE_WRITTEN && wasWritten(file, content, failure)) {
        return Optional.empty();
      }
      throw failure;
    }
  }

  /** The error may have come after the write, so only the file itself can tell. */
  private boolean wasWritten(Location file, byte[] content, IOException failure)
      throws IOException {
    boolean taken = file.status().isPresent();
    if (taken && Arrays.equals(file.readAllBytes(), content)) {
      return true;
    } else if (!(failure instanceof InDoubtException)) {
      boolean beaten = taken || failure instanceof FileAlreadyExistsException;
      state = beaten ? State.LOST_RACE : State.NOT_WRITTEN;
    } else if (taken && base.isPresent() && FolderIdentity.isInPlace(base.get())) {
      state = State.LOST_RACE; // In another table's log, that file would prove nothing.
    }
    return false;
  }
}
