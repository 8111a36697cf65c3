package io.tealrun.internal.storage;

import io.tealrun.internal.util.Digest;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.LongUnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOFunction;

/**
 * Local copies of remote files, or of parts of them, shared by a user's processes.
 *
 * <p>An entry is a folder with a sparse {@code data} file and an empty file named for each range
 * that has reached the disk in full. Queries read through hard links of their own, so evicting an
 * entry never disturbs them.
 *
 * <p>The entries are listed only when a {@link CacheTally} says that they may be over the limit.
 */
public final class FileCache {
  /** Where the cache is, and how many bytes it keeps once its users have finished. */
  public record Settings(Path folder, long maxBytes) {
    public static Settings defaults() {
      Path base =
          Stream.of("XDG_CACHE_HOME", "LOCALAPPDATA")
              .map(System::getenv)
              .filter(value -> value != null && !value.isBlank())
              .findFirst()
              .map(Path::of)
              .orElseGet(() -> Path.of(System.getProperty("user.home"), ".cache"));
      return new Settings(base.resolve("tealrun"), 10_000_000_000L);
    }
  }

  private static final Pattern RANGE = Pattern.compile("(\\d+)-(\\d+)");
  private static final String DATA = "data";

  /** File locks keep out other processes only. */
  private static final Object IN_THIS_PROCESS = new Object();

  private final Settings settings;
  private final Transfers transfers;
  private final Path entries;

  FileCache(Settings settings, Transfers transfers) {
    this.settings = settings;
    this.transfers = transfers;
    this.entries = settings.folder().resolve("entries");
  }

  /** Starts using the cache. The caller closes the lease. */
  public CacheLease lease() {
    return new CacheLease(this, transfers);
  }

  /** Makes a folder for one lease, which names its process so that others can clear up after it. */
  Path newLeaseFolder() throws IOException {
    Path leases = settings.folder().resolve("leases");
    for (Path folder : List.of(entries, leases)) {
      if (folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
        Files.createDirectories(
            folder,
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
      } else {
        Files.createDirectories(folder);
      }
    }
    return Files.createTempDirectory(leases, ProcessHandle.current().pid() + "-");
  }

  /** Links {@code link} to the copy of a file, and tells which of its bytes are there. */
  List<ByteRange> open(Location.Entry file, Path link) throws IOException {
    return locked(
        tally -> {
          Path entry = entry(file);
          Path data = entry.resolve(DATA);
          if (Files.notExists(data) || Files.size(data) != file.size()) {
            LocalLocation.deleteTree(entry);
            Files.createDirectory(entry);
            try (var sparse = new RandomAccessFile(data.toFile(), "rw")) {
              sparse.setLength(file.size());
            }
          }
          Files.createLink(link, data);
          Files.setLastModifiedTime(entry, FileTime.from(Instant.now()));
          return ranges(entry);
        });
  }

  /** Records a range that was written through {@code link}, unless the entry is evicted by now. */
  void filled(Location.Entry file, Path link, ByteRange range) throws IOException {
    LocalLocation.force(link);
    locked(
        tally -> {
          Path entry = entry(file);
          if (Files.exists(entry.resolve(DATA)) && Files.isSameFile(entry.resolve(DATA), link)) {
            tally.add(range.length());
            Files.write(entry.resolve(range.start() + "-" + range.end()), new byte[0]);
          }
          return entry;
        });
  }

  /** Keeps a local file as the copy of a remote one. It must be on the cache's disk. */
  void adopt(Location.Entry file, Path local) throws IOException {
    locked(tally -> Files.createLink(Files.createDirectories(entry(file)).resolve(DATA), local));
    filled(file, local, ByteRange.all(file));
  }

  /** Fails unless that many more bytes fit on the disk, after evicting what it takes. */
  void reserve(long bytes) throws IOException {
    long lacking = bytes - Files.getFileStore(entries).getUsableSpace();
    if (lacking > 0) {
      locked(
          tally -> {
            deleteAbandonedLeases();
            return evict(tally, held -> held - lacking);
          });
      long free = Files.getFileStore(entries).getUsableSpace();
      if (free < bytes) {
        throw new IOException(
            String.format(
                Locale.ROOT,
                "it needs %,d MB on the disk of %s, which has %,d MB free. Free some space, or put the cache elsewhere with cacheFolder or cache_folder.",
                bytes / 1_000_000,
                settings.folder(),
                free / 1_000_000));
      }
    }
  }

  /** Brings the cache within its limit, with a tenth to spare so that this is seldom needed. */
  void trim() throws IOException {
    long limit = settings.maxBytes();
    locked(
        tally -> {
          deleteAbandonedLeases();
          return tally.isWithin(limit) ? limit : evict(tally, held -> limit - limit / 10);
        });
  }

  /** Evicts the least recently used entries, and returns how many bytes are left. */
  private long evict(CacheTally tally, LongUnaryOperator targetGivenHeld) throws IOException {
    List<Location.Entry> oldestFirst = new ArrayList<>(new LocalLocation(entries).list());
    oldestFirst.sort(Comparator.comparing(Location.Entry::modified));
    Map<Path, Long> sizes = new LinkedHashMap<>();
    for (Location.Entry entry : oldestFirst) {
      Path folder = entry.location().localPath().orElseThrow();
      sizes.put(folder, bytesHeld(ranges(folder)));
    }
    long held = sizes.values().stream().mapToLong(Long::longValue).sum();
    long target = targetGivenHeld.applyAsLong(held);
    for (Map.Entry<Path, Long> entry : sizes.entrySet()) {
      if (held > target) {
        // The data goes first: ranges without data are ignored, if this process dies in between.
        Files.deleteIfExists(entry.getKey().resolve(DATA));
        LocalLocation.deleteTree(entry.getKey());
        held -= entry.getValue();
      }
    }
    tally.set(held);
    return held;
  }

  private static long bytesHeld(List<ByteRange> ranges) {
    var all = new ByteRange(0, Long.MAX_VALUE);
    return all.length() - all.minus(ranges).stream().mapToLong(ByteRange::length).sum();
  }

  /** The age guards against a process that lives, but in a container whose ids are not ours. */
  private void deleteAbandonedLeases() throws IOException {
    for (Location.Entry lease : new LocalLocation(settings.folder().resolve("leases")).list()) {
      Matcher owner = RANGE.matcher(lease.location().name());
      if (owner.matches()
          && ProcessHandle.of(Long.parseLong(owner.group(1))).isEmpty()
          && lease.modified().isBefore(Instant.now().minus(Duration.ofHours(12)))) {
        LocalLocation.deleteTree(lease.location().localPath().orElseThrow());
      }
    }
  }

  private static List<ByteRange> ranges(Path entry) throws IOException {
    try (Stream<Path> names = Files.list(entry)) {
      return names
          .map(path -> RANGE.matcher(String.valueOf(path.getFileName())))
          .filter(Matcher::matches)
          .map(
              range ->
                  new ByteRange(Long.parseLong(range.group(1)), Long.parseLong(range.group(2))))
          .toList();
    }
  }

  private Path entry(Location.Entry file) {
    String identity =
        String.join(
            "\n",
            file.location().identity(),
            String.valueOf(file.size()),
            String.valueOf(file.modified().toEpochMilli()),
            file.tag());
    return entries.resolve(Digest.of(identity));
  }

  private <T> T locked(IOFunction<CacheTally, T> work) throws IOException {
    synchronized (IN_THIS_PROCESS) {
      try (FileChannel lockFile =
          FileChannel.open(
              settings.folder().resolve("lock"),
              StandardOpenOption.CREATE,
              StandardOpenOption.READ,
              StandardOpenOption.WRITE)) {
        FileLock unused = lockFile.lock(); // Closing the channel releases it.
        return work.apply(new CacheTally(lockFile));
      }
    }
  }
}
