package io.tealrun.internal.catalog;

import static io.tealrun.internal.sql.Quote.string;

import io.tealrun.TealrunException;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.files.LocalGlob;
import io.tealrun.internal.files.RelativePaths;
import io.tealrun.internal.files.RemoteGlob;
import io.tealrun.internal.storage.LocalLocation;
import io.tealrun.internal.storage.Location;
import io.tealrun.internal.storage.Stores;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import org.apache.commons.io.IOUtils;

/**
 * Describes the files that paths and wildcards stand for, so that a later run can tell whether they
 * have changed.
 */
public final class InputFiles {
  private static final int BUFFER_BYTES = 1 << 18;

  private final Sessions sessions;
  private final Optional<Path> baseFolder;
  private final StringBuilder listing = new StringBuilder();
  private final Map<Path, Long> localSizes = new LinkedHashMap<>();

  /** Lists the files, and reads none. */
  public InputFiles(Sessions sessions, Optional<Path> baseFolder, List<String> patterns) {
    this.sessions = sessions;
    this.baseFolder = baseFolder;
    for (String pattern : patterns) {
      try {
        for (Location.Entry file : Stores.isRemote(pattern) ? remote(pattern) : local(pattern)) {
          add(file);
        }
      } catch (IOException e) {
        throw new TealrunException("Cannot list its files: " + e.getMessage(), e);
      }
      listing.append('\n');
    }
  }

  /** Their names and sizes, with their tags or modification times. */
  public String listing() {
    return listing.toString();
  }

  /**
   * A checksum of the local files, whose times a program can set back; empty if there are none,
   * they have more bytes than that, or one cannot be read.
   */
  public Optional<String> checksum(long maxBytes) {
    if (localSizes.isEmpty()
        || localSizes.values().stream().mapToLong(size -> size).sum() > maxBytes) {
      return Optional.empty();
    }
    var checksum = new CRC32C();
    var buffer = new byte[BUFFER_BYTES];
    for (Path file : localSizes.keySet()) {
      try (var in = new CheckedInputStream(Files.newInputStream(file), checksum)) {
        IOUtils.copyLarge(in, OutputStream.nullOutputStream(), buffer);
      } catch (IOException unreadable) {
        return Optional.empty(); // The task may need only its name.
      }
    }
    return Optional.of(Long.toHexString(checksum.getValue()));
  }

  /**
   * When the local files last changed in any way, which also copying them or changing their
   * permissions alters.
   */
  public String changeTimes() {
    var times = new StringBuilder();
    for (Path file : localSizes.keySet()) {
      try {
        LocalGlob.status(file).ifPresent(status -> times.append(status.tag()).append('\n'));
      } catch (IOException e) {
        throw new TealrunException("Cannot list its files: " + e, e);
      }
    }
    return times.toString();
  }

  private void add(Location.Entry entry) throws IOException {
    if (entry.isFolder()) {
      for (Location.Entry child : entry.location().list()) {
        add(child);
      }
    } else {
      // Another machine may have the same folder elsewhere.
      String name =
          baseFolder
              .map(base -> entry.location().url().replace(new LocalLocation(base).url(), ""))
              .orElse(entry.location().url());
      entry
          .location()
          .localPath()
          .filter(Files::isRegularFile)
          .ifPresent(file -> localSizes.put(file, entry.size()));
      listing.append(
          List.of(name, entry.size(), entry.tag().isEmpty() ? entry.modified() : entry.tag()));
    }
  }

  private List<Location.Entry> remote(String pattern) throws IOException {
    Stores stores = sessions.lakehouse().stores();
    if (pattern.regionMatches(true, 0, "http", 0, "http".length())) {
      throw new TealrunException(
          "it is on a web server, whose dates and tags need not follow the content");
    }
    return RemoteGlob.hasWildcard(pattern)
        ? RemoteGlob.expand(stores, pattern).stream()
            .sorted(Comparator.comparing(RemoteGlob.Match::url))
            .map(RemoteGlob.Match::entry)
            .toList()
        : stores.locate(pattern).status().stream().toList();
  }

  private List<Location.Entry> local(String pattern) throws IOException {
    String glob = baseFolder.map(base -> RelativePaths.pattern(pattern, base)).orElse(pattern);
    List<String> matches;
    try (Session session = sessions.database().session()) {
      matches = session.strings("FROM glob(" + string(glob) + ") ORDER BY 1 ASC");
    }
    List<Location.Entry> found = new ArrayList<>();
    // A reader takes a folder for the files in it, which glob does not.
    for (String path : matches.isEmpty() ? List.of(pattern) : matches) {
      sessions
          .lakehouse()
          .locate(path, matches.isEmpty() ? baseFolder : Optional.empty())
          .status()
          .ifPresent(found::add);
    }
    return found;
  }
}
