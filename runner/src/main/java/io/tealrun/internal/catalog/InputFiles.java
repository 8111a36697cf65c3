package io.tealrun.internal.catalog;

import static io.tealrun.internal.sql.Quote.string;

import io.tealrun.TealrunException;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.files.RelativePaths;
import io.tealrun.internal.files.RemoteGlob;
import io.tealrun.internal.storage.LocalLocation;
import io.tealrun.internal.storage.Location;
import io.tealrun.internal.storage.Stores;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Describes the files that paths and wildcards stand for, without reading any. */
public record InputFiles(Sessions sessions, Optional<Path> baseFolder) {
  /** A text that changes when one of the files appears, disappears or is written. */
  public String describe(List<String> patterns) {
    var text = new StringBuilder();
    for (String pattern : patterns) {
      try {
        for (Location.Entry file : Stores.isRemote(pattern) ? remote(pattern) : local(pattern)) {
          describe(file, text);
        }
      } catch (IOException e) {
        throw new TealrunException("Cannot list its files: " + e.getMessage(), e);
      }
      text.append('\n');
    }
    return text.toString();
  }

  private void describe(Location.Entry entry, StringBuilder text) throws IOException {
    if (entry.isFolder()) {
      for (Location.Entry child : entry.location().list()) {
        describe(child, text);
      }
    } else {
      // Another machine may have the same folder elsewhere.
      String name =
          baseFolder
              .map(base -> entry.location().url().replace(new LocalLocation(base).url(), ""))
              .orElse(entry.location().url());
      text.append(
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
