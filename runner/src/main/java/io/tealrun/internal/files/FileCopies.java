package io.tealrun.internal.files;

import io.tealrun.QueryException;
import io.tealrun.internal.formats.InputFile;
import io.tealrun.internal.storage.CacheLease;
import io.tealrun.internal.storage.Location;
import io.tealrun.internal.storage.Stores;
import io.tealrun.internal.storage.WebFile;
import io.tealrun.internal.util.Parallel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Lays out, in a new folder, the remote files that one call of a table function names. */
final class FileCopies {
  /** What the function wants of its files. */
  enum Need {
    CONTENT,
    NAMES,
    /** The unasked {@code filename} as a key of {@code USING}, where it cannot be made a URL. */
    JOIN_KEY,
    /** Their content, under other column names, by which a plan does not tell what is read. */
    RENAMED
  }

  /** Fills new copies, with all or part of what their files hold. */
  interface Download {
    void run(CacheLease lease, String subject, Map<Path, Location.Entry> files) throws IOException;
  }

  static final Download WHOLE = CacheLease::fetch;

  /** From this many files of one folder on, listing it beats asking for each. */
  private static final int WORTH_LISTING = 16;

  private static final Pattern SIGNATURE = Pattern.compile("(?i)\\?.*\\b(sig|x-amz-\\w+)=");

  private final Stores stores;
  private final CacheLease lease;
  private final Path root;
  private final Map<Path, Location.Entry> found = new ConcurrentHashMap<>();
  private final Map<Path, WebFile> onTheWeb = new HashMap<>();
  private final Map<Path, String> patterns = new HashMap<>();
  private final Map<String, Path> named = new HashMap<>();

  FileCopies(Stores stores, CacheLease lease, Path root) {
    this.stores = stores;
    this.lease = lease;
    this.root = root;
  }

  /** For each path, the local path or pattern to read in its place. */
  List<String> layOut(List<String> paths, Need need) throws IOException {
    if (need == Need.JOIN_KEY) {
      throw new QueryException(
          "USING (filename) on files at a URL needs the reader's option filename = true. Add it, or join with ON.");
    }
    List<String> local =
        paths.stream().map(path -> Stores.isRemote(path) ? place(path) : path).toList();
    findMatches();
    findNamed();
    if (need == Need.NAMES) {
      createEmpty();
    } else {
      download();
    }
    return local;
  }

  static boolean isOnTheWeb(String url) {
    return url.matches("(?is)https?:.*");
  }

  /** Copies, under a new folder, some of the files whose names were laid out. Local ones stay. */
  List<InputFile> fetch(List<InputFile> files, Path folder, Download download) throws IOException {
    List<InputFile> copies = new ArrayList<>();
    Map<Path, Location.Entry> wanted = new HashMap<>();
    for (InputFile file : files) {
      Location.Entry entry = found.get(file.path());
      if (entry == null) {
        copies.add(file);
      } else {
        Path link = folder.normalize().resolve(root.normalize().relativize(file.path()));
        wanted.put(link, entry);
        copies.add(new InputFile(link, file.name(), file.partitions()));
      }
    }
    download.run(lease, subject(wanted), wanted);
    return copies;
  }

  private static String subject(Map<Path, Location.Entry> files) {
    return files.size() == 1
        ? files.values().iterator().next().location().name()
        : files.size() + " files";
  }

  /** Patterns get a folder each, to match no other's files; so do URLs that may differ by query. */
  private String place(String url) {
    Path apart = root.resolve(String.valueOf(onTheWeb.size() + patterns.size()));
    if (isOnTheWeb(url) && stores.locate(url) instanceof WebFile file) {
      if (file.url().contains("*")) {
        throw new QueryException(
            file.url()
                + " has a wildcard, but a web server cannot be listed. Give a list of URLs.");
      }
      Path link = Mirror.path(apart, file.url());
      onTheWeb.put(link, file);
      return RelativePaths.escape(link.toString());
    } else if (SIGNATURE.matcher(url).find()) {
      throw new QueryException(
          url.substring(0, url.indexOf('?'))
              + " is followed by a signature, which only an https URL can carry.");
    } else if (RemoteGlob.hasWildcard(url)) {
      patterns.put(apart, url);
      return Mirror.pattern(apart, url);
    }
    return RelativePaths.escape(
        named.computeIfAbsent(url, unused -> Mirror.path(root.resolve("named"), url)).toString());
  }

  private void findMatches() throws IOException {
    Parallel.forEach(
        patterns.entrySet(),
        pattern ->
            RemoteGlob.expand(stores, pattern.getValue())
                .forEach(
                    match -> found.put(Mirror.path(pattern.getKey(), match.url()), match.entry())));
  }

  private void findNamed() throws IOException {
    List<String> crowded =
        named.keySet().stream()
            .collect(
                Collectors.groupingBy(
                    url -> url.substring(0, url.lastIndexOf('/')), Collectors.counting()))
            .entrySet()
            .stream()
            .filter(folder -> folder.getValue() >= WORTH_LISTING && folder.getKey().contains("://"))
            .map(Map.Entry::getKey)
            .toList();
    for (RemoteGlob.Match match : RemoteGlob.children(stores, crowded)) {
      Path link = named.get(match.url());
      if (link != null && !match.entry().isFolder()) {
        found.put(link, match.entry());
      }
    }
    Parallel.forEach(
        named.entrySet().stream().filter(file -> !found.containsKey(file.getValue())).toList(),
        file -> {
          Optional<Location.Entry> entry = stores.locate(file.getKey()).status();
          if (entry.isPresent() && entry.get().isFolder()) {
            Files.createDirectories(file.getValue());
          } else {
            entry.ifPresent(present -> found.put(file.getValue(), present));
          }
        });
  }

  private void createEmpty() throws IOException {
    for (Path link : Stream.concat(found.keySet().stream(), onTheWeb.keySet().stream()).toList()) {
      Location.Entry entry = found.get(link);
      if (entry != null && entry.isFolder()) {
        Files.createDirectories(link);
      } else {
        Files.createDirectories(Objects.requireNonNull(link.getParent()));
        Files.createFile(link);
      }
    }
  }

  private void download() throws IOException {
    Parallel.forEach(
        onTheWeb.entrySet(),
        file ->
            file.getValue()
                .describeOrCopy(file.getKey(), lease)
                .ifPresent(entry -> found.put(file.getKey(), entry)));
    found.values().removeIf(Location.Entry::isFolder);
    lease.fetch(subject(found), found);
    for (Map.Entry<Path, Location.Entry> file : found.entrySet()) {
      // read_text and read_blob report it.
      Files.setLastModifiedTime(file.getKey(), FileTime.from(file.getValue().modified()));
    }
  }
}
