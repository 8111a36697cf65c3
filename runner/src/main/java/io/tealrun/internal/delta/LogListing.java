package io.tealrun.internal.delta;

import io.delta.kernel.internal.checkpoints.CheckpointInstance;
import io.delta.kernel.internal.checkpoints.Checkpointer;
import io.delta.kernel.internal.util.FileNames;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import io.delta.kernel.utils.FileStatus;
import io.tealrun.internal.storage.Location;
import io.tealrun.internal.storage.Location.Entry;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The files of a table's log at one moment, and which of them have had their time. */
public final class LogListing {
  private static final String LOG = TableFileIo.ROOT + "/_delta_log/";
  private static final String SIDECARS = "_sidecars";
  private static final Pattern COMMIT = Pattern.compile("\\d{20}\\.json");
  private static final Pattern VERSIONED =
      Pattern.compile("\\d{20}\\.(json|crc|checkpoint\\..+|\\d{20}\\.compacted\\.json)");
  private static final StructType PATH = new StructType().add("path", StringType.STRING);

  private final TableSnapshot latest;
  private final DeltaTable table;
  private final List<Entry> files;

  public LogListing(TableSnapshot latest) {
    this.latest = latest;
    this.table = latest.table();
    this.files =
        table.reading(() -> table.log().list()).stream()
            .filter(file -> !file.isFolder() && VERSIONED.matcher(file.location().name()).matches())
            .filter(file -> version(file) <= latest.version())
            .toList();
  }

  /**
   * The version before the first that the log shows to be newer than {@code time}; -1 before any.
   */
  public long versionAt(Instant time) {
    return commits()
        .filter(commit -> commit.modified().isAfter(time))
        .mapToLong(commit -> version(commit) - 1)
        .min()
        .orElse(latest.version());
  }

  /** The paths of the files removed after {@code time} by commits that the log has lost. */
  public Set<String> tombstonesAfter(Instant time) {
    long first = commits().mapToLong(LogListing::version).min().orElse(0);
    Set<String> paths = new HashSet<>();
    if (first == 0 || versionAt(time) >= first) {
      return paths;
    }
    return table.reading(
        () -> {
          List<FileStatus> parts = new ArrayList<>();
          for (Entry checkpoint : checkpoints().toList()) {
            parts.add(status("", checkpoint));
          }
          for (Entry sidecar : sidecars()) {
            parts.add(status(SIDECARS + "/", sidecar));
          }
          for (FileStatus part : parts) {
            LogFiles.forEachAction(
                table,
                part,
                "remove",
                PATH.add("deletionTimestamp", LongType.LONG),
                remove -> {
                  if (remove.isNullAt(1) || Instant.ofEpochMilli(remove.getLong(1)).isAfter(time)) {
                    paths.add(remove.getString(0));
                  }
                });
          }
          return paths;
        });
  }

  /** The files that no version current since {@code time} needs in order to open, oldest first. */
  public List<Entry> expiredAt(Instant time) {
    return table.reading(
        () -> {
          long start = checkpointAtOrBefore(Math.min(versionAt(time), lastCheckpointPointer()));
          List<Entry> expired =
              new ArrayList<>(files.stream().filter(file -> version(file) < start).toList());
          if (!expired.isEmpty()) {
            // The checkpoint is about to be the only record of those commits, so it has to be
            // readable.
            TimeTravel.toVersion(latest, start).files();
          }
          List<Entry> old =
              sidecars().stream().filter(file -> file.modified().isBefore(time)).toList();
          if (!old.isEmpty()) {
            Set<String> used = sidecarsUsedFrom(start);
            old.stream()
                .filter(file -> !used.contains(file.location().name()))
                .forEach(expired::add);
          }
          return expired;
        });
  }

  /** The version of the newest complete checkpoint up to that one, or 0. */
  private long checkpointAtOrBefore(long version) {
    List<CheckpointInstance> all =
        checkpoints()
            .filter(file -> file.size() > 0 && version(file) <= version)
            .map(file -> new CheckpointInstance(LOG + file.location().name()))
            .toList();
    return Checkpointer.getLatestCompleteCheckpointFromList(all, CheckpointInstance.MAX_VALUE)
        .map(checkpoint -> checkpoint.version)
        .orElse(0L);
  }

  /** Readers start from the checkpoint that this names, even if it lags. */
  private long lastCheckpointPointer() {
    return new Checkpointer(latest.kernel().getLogPath())
        .readLastCheckpointFile(table.engine())
        .map(pointer -> pointer.version)
        .orElse(Long.MAX_VALUE);
  }

  private Set<String> sidecarsUsedFrom(long start) throws IOException {
    Set<String> names = new HashSet<>();
    for (Entry checkpoint : checkpoints().filter(file -> version(file) >= start).toList()) {
      LogFiles.forEachAction(
          table,
          status("", checkpoint),
          "sidecar",
          PATH,
          sidecar -> {
            String path = DataFile.decoded(sidecar.getString(0));
            names.add(path.substring(path.lastIndexOf('/') + 1));
          });
    }
    return names;
  }

  private List<Entry> sidecars() throws IOException {
    Location folder = table.log().resolve(SIDECARS);
    return folder.isLink()
        ? List.of()
        : folder.list().stream()
            .filter(file -> !file.isFolder() && file.location().name().endsWith(".parquet"))
            .toList();
  }

  private Stream<Entry> commits() {
    return files.stream().filter(file -> COMMIT.matcher(file.location().name()).matches());
  }

  private Stream<Entry> checkpoints() {
    return files.stream().filter(file -> FileNames.isCheckpointFile(LOG + file.location().name()));
  }

  private static FileStatus status(String folder, Entry file) {
    return FileStatus.of(
        LOG + folder + file.location().name(), file.size(), file.modified().toEpochMilli());
  }

  private static long version(Entry file) {
    return Long.parseLong(file.location().name().substring(0, 20));
  }
}
