package io.tealrun.internal.delta;

import io.tealrun.internal.storage.Location;
import io.tealrun.internal.util.Parallel;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.NoSuchFileException;
import java.time.Instant;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.regex.Pattern;
import org.apache.commons.io.channels.ByteArraySeekableByteChannel;

/**
 * One table's log, of which each file is downloaded once. A file is served from memory only under
 * the tag that the latest listing gave it. Every snapshot starts from a listing, so a table that
 * was deleted and remade never gets the old one's files. A local log is not cached. Threads may
 * share it.
 */
final class CachedLog {
  private static final Pattern VERSIONED = Pattern.compile("[0-9]{20}\\..+");
  private static final int VERSION_DIGITS = 20;
  private static final int READ_AHEAD = 16;

  private final Location folder;
  private final LogCache cache;
  private final NavigableMap<String, Location.Entry> known = new ConcurrentSkipListMap<>();

  CachedLog(Location folder, LogCache cache) {
    this.folder = folder;
    this.cache = cache;
  }

  Location folder() {
    return folder;
  }

  long retainedBytes() {
    return (long) HeapEstimate.LOG_FILE * known.size();
  }

  /** The file of that name. */
  LogFile file(String name) {
    return file(folder.resolve(name));
  }

  /** Any file of the table. One outside the log is left to the store. */
  LogFile file(Location file) {
    return new LogFile(file, () -> open(file));
  }

  /** Lists any folder of the table. */
  List<Location.Entry> listFrom(Location listed, String firstName) throws IOException {
    return isRemote() && listed.url().equals(folder.url())
        ? relist(firstName)
        : listed.listFrom(firstName);
  }

  /** One at a time, so that a slow answer cannot take the place of a later one. */
  private synchronized List<Location.Entry> relist(String firstName) throws IOException {
    List<Location.Entry> entries = folder.listFrom(firstName);
    known.clear();
    entries.stream()
        .filter(file -> VERSIONED.matcher(file.location().name()).matches())
        .forEach(file -> known.put(file.location().name(), file));
    return entries;
  }

  /**
   * Keeps a commit made here. If its name is known already, the store has to tell which is right.
   */
  synchronized void published(Location file, byte[] content) {
    var ours =
        new Location.Entry(
            file, false, content.length, Instant.now(), UUID.randomUUID().toString());
    if (isRemote() && known.remove(file.name()) == null && fits(ours)) {
      cache.put(ours, content);
      known.put(file.name(), ours);
    }
  }

  /** Leaves every file to the store until the next listing. */
  synchronized void forget() {
    known.clear();
  }

  private boolean isRemote() {
    return folder.localPath().isEmpty();
  }

  private SeekableByteChannel open(Location file) throws IOException {
    Location.Entry entry = known.get(file.name());
    if (entry == null || !entry.location().url().equals(file.url()) || !fits(entry)) {
      return file.open();
    }
    if (LogListing.isCommit(entry) && cache.get(entry).isEmpty()) {
      Parallel.forEach(commitsDownFrom(file.name()), this::prefetch);
    }
    return ByteArraySeekableByteChannel.wrap(content(entry));
  }

  /** Kernel reads commits one by one, from the newest down to the last checkpoint. */
  private List<Location.Entry> commitsDownFrom(String name) {
    NavigableMap<String, Location.Entry> older = known.headMap(name, true).descendingMap();
    String checkpointed =
        older.keySet().stream()
            .filter(other -> other.contains(".checkpoint."))
            .findFirst()
            .map(checkpoint -> checkpoint.substring(0, VERSION_DIGITS) + ".json")
            .orElse("");
    return older.headMap(checkpointed).values().stream()
        .filter(LogListing::isCommit)
        .limit(READ_AHEAD)
        .filter(file -> fits(file) && cache.get(file).isEmpty())
        .toList();
  }

  private void prefetch(Location.Entry file) throws IOException {
    try {
      content(file);
    } catch (NoSuchFileException cleaned) {
      // That matters only if Kernel goes on to ask for it.
    }
  }

  private byte[] content(Location.Entry file) throws IOException {
    Optional<byte[]> kept = cache.get(file);
    if (kept.isPresent()) {
      return kept.get();
    }
    // Under its tag, since another table may have taken the folder's name since the listing.
    var out = new ByteArrayOutputStream();
    file.location().download(file, 0, file.size(), out);
    byte[] content = out.toByteArray();
    cache.put(file, content);
    return content;
  }

  private static boolean fits(Location.Entry file) {
    return !file.tag().isEmpty() && file.size() <= LogCache.FILE_BYTES;
  }
}
