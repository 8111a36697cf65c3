package io.tealrun.internal.delta;

import io.delta.kernel.utils.FileStatus;
import io.tealrun.internal.storage.Location;
import java.io.IOException;

/**
 * A snapshot, with what its last commit file was known by.
 *
 * @param tag the store's tag for that file; empty if it has none
 */
record TaggedSnapshot(TableSnapshot snapshot, String tag) {
  /** Two look-ups instead of a listing. The second notices a table that was deleted and remade. */
  boolean isLatest() throws IOException {
    DeltaTable table = snapshot.table();
    return table.commitFile(snapshot.version() + 1).status().isEmpty()
        && table.commitFile(snapshot.version()).status().filter(this::isSameFile).isPresent();
  }

  /** Size and time alone can match by chance where a store counts in whole seconds. */
  private boolean isSameFile(Location.Entry now) {
    FileStatus then = snapshot.kernel().getLogSegment().getDeltaFileAtEndVersion();
    return now.size() == then.getSize()
        && now.modified().toEpochMilli() == then.getModificationTime()
        && (tag.isEmpty() || now.tag().isEmpty() || unquoted(tag).equals(unquoted(now.tag())));
  }

  /** A header quotes a tag, and a listing may not. */
  private static String unquoted(String tag) {
    return tag.replace("\"", "");
  }
}
