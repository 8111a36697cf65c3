package io.tealrun.internal.files;

import static java.util.Objects.requireNonNull;

import io.tealrun.internal.storage.LocalLocation;
import io.tealrun.internal.storage.Location;
import io.tealrun.internal.util.Lists;
import io.tealrun.internal.util.Parallel;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.commons.io.function.IOFunction;

/**
 * Finds what DuckDB's wildcards match in a local folder. Unlike DuckDB's own {@code glob}, it gives
 * sizes and tags, and fails on a folder that it may not read.
 */
public final class LocalGlob {
  private static final String ANY_DEPTH = "**";

  /** So many paths are worth a thread's while. */
  private static final int BATCH = 1_000;

  /** Windows does not tell Java when a file last changed. */
  private static final boolean HAS_CHANGE_TIMES =
      FileSystems.getDefault().supportedFileAttributeViews().contains("unix");

  private LocalGlob() {}

  /** The files and folders that a pattern matches below a folder, whose own name is literal. */
  public static List<Location.Entry> expand(Path folder, String pattern) throws IOException {
    List<Path> paths = List.of(folder);
    String whole = ("/" + pattern).endsWith("/" + ANY_DEPTH) ? pattern + "/*" : pattern;
    for (String segment : whole.split("/", -1)) {
      List<Path> next = new ArrayList<>();
      for (Path path : paths) {
        if (segment.equals(ANY_DEPTH)) {
          addTree(path, next);
        } else if (RemoteGlob.hasWildcard(segment)) {
          Predicate<String> matcher = RemoteGlob.nameMatcher(segment);
          next.addAll(children(path, child -> matcher.test(String.valueOf(child.getFileName()))));
        } else if (Files.isDirectory(path) || path.equals(folder)) {
          next.add(path.resolve(segment));
        }
      }
      paths = segment.equals(ANY_DEPTH) ? next.stream().distinct().toList() : next;
    }
    return statusOfEach(paths);
  }

  private static List<Location.Entry> statusOfEach(List<Path> paths) throws IOException {
    List<List<Path>> batches = Lists.batches(paths, BATCH);
    IOFunction<List<Path>, List<Location.Entry>> present =
        batch -> {
          List<Location.Entry> entries = new ArrayList<>();
          for (Path path : batch) {
            status(path).ifPresent(entries::add);
          }
          return entries;
        };
    return Parallel.map(batches, Runtime.getRuntime().availableProcessors(), present).stream()
        .flatMap(List::stream)
        .toList();
  }

  /**
   * A file's status, whose tag is its modification time, a space, and the time at which it last
   * changed in any way. A program can set the first of these back, but not the second.
   */
  public static Optional<Location.Entry> status(Path path) throws IOException {
    try {
      Map<String, Object> found =
          Files.readAttributes(
              path, (HAS_CHANGE_TIMES ? "unix:ctime," : "") + "lastModifiedTime,size,isDirectory");
      Instant modified = ((FileTime) requireNonNull(found.get("lastModifiedTime"))).toInstant();
      Instant changed = found.get("ctime") instanceof FileTime time ? time.toInstant() : modified;
      return Optional.of(
          new Location.Entry(
              new LocalLocation(path),
              Boolean.TRUE.equals(found.get("isDirectory")),
              (Long) requireNonNull(found.get("size")),
              modified,
              text(modified) + " " + text(changed)));
    } catch (NoSuchFileException absent) {
      return Optional.empty();
    }
  }

  private static String text(Instant time) {
    return time.getEpochSecond() + ":" + time.getNano();
  }

  /** Follows no link, as one could lead in a circle. */
  private static void addTree(Path folder, List<Path> folders) throws IOException {
    folders.add(folder);
    for (Path child :
        children(folder, path -> Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS))) {
      addTree(child, folders);
    }
  }

  private static List<Path> children(Path folder, DirectoryStream.Filter<Path> wanted)
      throws IOException {
    List<Path> children = new ArrayList<>();
    try (DirectoryStream<Path> listing = Files.newDirectoryStream(folder, wanted)) {
      listing.forEach(children::add);
    } catch (NoSuchFileException | NotDirectoryException noFolder) {
      return List.of();
    } catch (DirectoryIteratorException e) {
      throw e.getCause();
    }
    return children;
  }
}
