package io.tealrun.internal.files;

import io.tealrun.internal.storage.LocalLocation;
import io.tealrun.internal.storage.Location;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * Finds what DuckDB's wildcards match in a local folder. Unlike DuckDB's own {@code glob}, it gives
 * sizes and times, and fails on a folder that it may not read.
 */
public final class LocalGlob {
  private static final String ANY_DEPTH = "**";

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
    List<Location.Entry> entries = new ArrayList<>();
    for (Path path : paths) {
      new LocalLocation(path).status().ifPresent(entries::add);
    }
    return entries;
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
