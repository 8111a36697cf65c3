package io.tealrun.internal.files;

import io.tealrun.QueryException;
import io.tealrun.internal.storage.LocalLocation;
import io.tealrun.internal.storage.Location;
import io.tealrun.internal.storage.Stores;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/**
 * The destinations of the exports that a run has staged. They still hold their earlier files, so
 * the run may not read them. Threads may share it.
 */
public final class PendingFiles {
  /** For a run that publishes as it goes. Nothing is added to it. */
  public static final PendingFiles NONE = new PendingFiles();

  private record Destination(String task, Location location, boolean isFolder, List<String> path) {}

  private final List<Destination> destinations = new CopyOnWriteArrayList<>();

  public void add(String task, Location location, boolean isFolder) {
    destinations.add(new Destination(task, location, isFolder, segments(location)));
  }

  boolean isEmpty() {
    return destinations.isEmpty();
  }

  /** Throws if a file or folder is, holds or lies in a destination. */
  public void checkNotAt(Location location) {
    if (!isEmpty()) {
      check(segments(location), List.of());
    }
  }

  /** Throws if a path or URL, which may have wildcards, could stand for a file of a destination. */
  public void checkNotMatchedBy(String pattern, Stores stores) {
    if (isEmpty() || FileCopies.isOnTheWeb(pattern)) {
      return;
    }
    List<String> parts = List.of(pattern.split("/"));
    int literal = (int) parts.stream().takeWhile(RelativePaths::isLiteral).count();
    String start = RelativePaths.unescape(String.join("/", parts.subList(0, literal)));
    Location folder =
        Stores.isRemote(start)
            ? stores.locate(start)
            : new LocalLocation(
                Stores.localPath(start.isEmpty() && pattern.startsWith("/") ? "/" : start));
    check(
        segments(folder),
        parts.subList(literal, parts.size()).stream()
            .filter(part -> !part.isEmpty() && !part.equals("."))
            .toList());
  }

  private void check(List<String> start, List<String> wildcards) {
    for (Destination destination : destinations) {
      if (overlaps(destination, start, wildcards)) {
        throw new QueryException(
            "Cannot use %s in this run: the files that task %s exports there are not published yet. Read the table or query that it exports instead."
                .formatted(destination.location.url(), destination.task));
      }
    }
  }

  private static boolean overlaps(
      Destination destination, List<String> start, List<String> wildcards) {
    List<String> path = destination.path;
    int shared = Math.min(start.size(), path.size());
    if (!start.subList(0, shared).equals(path.subList(0, shared))) {
      return false;
    }
    List<String> rest = path.subList(shared, path.size());
    for (int i = 0; i < Math.min(rest.size(), wildcards.size()); i++) {
      if (wildcards.get(i).equals("**")) {
        return destination.isFolder
            || RemoteGlob.nameMatcher(wildcards.get(wildcards.size() - 1))
                .test(rest.get(rest.size() - 1));
      } else if (!RemoteGlob.nameMatcher(wildcards.get(i)).test(rest.get(i))) {
        return false;
      }
    }
    return wildcards.isEmpty()
        || (destination.isFolder
            ? wildcards.size() > rest.size()
            : wildcards.size() == rest.size());
  }

  private static List<String> segments(Location location) {
    Location real =
        location instanceof LocalLocation local
            ? new LocalLocation(withoutLinks(local.path().toAbsolutePath()))
            : location;
    return Stream.of(real.url().split("/")).filter(part -> !part.isEmpty()).toList();
  }

  private static Path withoutLinks(Path path) {
    try {
      return path.toRealPath();
    } catch (IOException absent) {
      Path parent = path.getParent();
      return parent == null ? path : withoutLinks(parent).resolve(path.getFileName()).normalize();
    }
  }
}
