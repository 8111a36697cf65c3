package io.tealrun.internal.export;

import io.tealrun.TealrunException;
import io.tealrun.Transfer;
import io.tealrun.internal.storage.FileContent;
import io.tealrun.internal.storage.LocalLocation;
import io.tealrun.internal.storage.Location;
import io.tealrun.internal.storage.Transfers;
import io.tealrun.internal.util.Parallel;
import io.tealrun.internal.util.Threads;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;

/**
 * Puts staged files in the place of an earlier export's. The manifest lists a file from before it
 * is written until after it is deleted, so a repeat can finish whatever was cut short.
 */
final class ExportPublisher {
  private final ExportDestination destination;
  private final Map<String, Path> staged = new TreeMap<>();
  private final ExportManifest earlier;
  private final ExportManifest fresh = new ExportManifest();
  private final Set<String> present = ConcurrentHashMap.newKeySet();

  /** Changes nothing, and throws if publishing would touch a file that no export wrote. */
  ExportPublisher(ExportDestination destination, Path staging) throws IOException {
    this.destination = destination;
    this.earlier = ExportManifest.read(destination);
    try (Stream<Path> tree = Files.walk(staging)) {
      tree.filter(Files::isRegularFile)
          .forEach(
              file ->
                  staged.put(
                      staging.relativize(file).toString().replace(File.separatorChar, '/'), file));
    }

    Set<String> touched = new TreeSet<>(earlier.paths());
    touched.addAll(staged.keySet());
    Parallel.forEach(foldersOf(touched), this::requireFolder);
    Parallel.forEach(touched, this::requireOursOrAbsent);
  }

  /** Changes nothing more once {@code allowed} fails. */
  void publish(Location.Precondition allowed) throws IOException {
    // Local files are copied beside their places meanwhile.
    CompletableFuture<Void> listing =
        CompletableFuture.runAsync(
            () -> Uncheck.run(() -> listStaged(allowed)), job -> Threads.start("manifest", job));
    Location.Precondition listed =
        () -> {
          try {
            Threads.join(listing);
          } catch (UncheckedIOException e) {
            throw e.getCause();
          }
          allowed.check();
        };
    try {
      putAll(listed);
    } finally {
      listing.exceptionally(reported -> null).join();
    }
    listed.check();
    removeStale(allowed);
    fresh.write(destination, allowed);
  }

  private void listStaged(Location.Precondition allowed) throws IOException {
    for (Map.Entry<String, Path> file : staged.entrySet()) {
      fresh.add(file.getKey(), ExportManifest.digest(new LocalLocation(file.getValue())));
    }
    earlier.addAll(fresh);
    earlier.write(destination, allowed);
  }

  private void putAll(Location.Precondition listed) throws IOException {
    List<Transfers.Piece> files = new ArrayList<>();
    for (Map.Entry<String, Path> file : staged.entrySet()) {
      files.add(
          new Transfers.Piece(
              Files.size(file.getValue()), () -> put(file.getKey(), file.getValue(), listed)));
    }
    if (destination.parent().localPath().isPresent()) {
      Parallel.forEach(files, file -> file.work().run());
    } else {
      listed.check();
      destination.stores().transfers().run(Transfer.Direction.UPLOAD, destination.name(), files);
    }
  }

  private void requireFolder(String path) throws IOException {
    Location folder = at(path);
    // The user chose the destination itself, so that may be a link.
    if ((folder.isLink() && !path.equals(destination.name()))
        || folder.status().filter(found -> !found.isFolder()).isPresent()) {
      throw new TealrunException(
          folder.url()
              + " is a file or a link, where a folder is needed. Move it, or choose another destination.");
    }
  }

  private void requireOursOrAbsent(String path) throws IOException {
    Optional<Location.Entry> found = at(path).status();
    if (at(path).isLink() || (found.isPresent() && !earlier.wrote(path, found.get()))) {
      throw new TealrunException(
          at(path).url()
              + " is in the way: no export to this destination wrote it, or it has been changed since. Move it, or choose another destination.");
    }
    found.ifPresent(unused -> present.add(path));
  }

  private void put(String path, Path source, Location.Precondition listed) throws IOException {
    Location file = at(path);
    var content = new FileContent(source);
    if (present.contains(path)) {
      file.replace(content, listed);
    } else {
      file.create(content, listed);
    }
    file.status().ifPresent(written -> fresh.add(path, written.tag()));
  }

  private void removeStale(Location.Precondition allowed) throws IOException {
    List<String> stale =
        earlier.paths().stream().filter(path -> !staged.containsKey(path)).toList();
    Parallel.forEach(
        stale.stream().filter(present::contains).toList(),
        path -> {
          allowed.check();
          at(path).delete();
        });
    Set<String> folders = foldersOf(stale);
    folders.removeAll(foldersOf(staged.keySet()));
    for (String folder : folders) {
      if (at(folder).list().isEmpty()) {
        at(folder).delete();
      }
    }
  }

  /** The folders that lead to these files, each before its parent. */
  private static Set<String> foldersOf(Collection<String> paths) {
    Set<String> folders = new TreeSet<>(Comparator.reverseOrder());
    for (String path : paths) {
      for (int end = path.indexOf('/'); end >= 0; end = path.indexOf('/', end + 1)) {
        folders.add(path.substring(0, end));
      }
    }
    return folders;
  }

  private Location at(String path) {
    return destination.parent().resolve(path);
  }
}
