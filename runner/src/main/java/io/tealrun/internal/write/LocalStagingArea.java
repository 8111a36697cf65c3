package io.tealrun.internal.write;

import static java.util.Objects.requireNonNull;

import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.storage.LocalLocation;
import io.tealrun.internal.util.Parallel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Writes inside the table's own folder, so that placing a file is a rename. */
record LocalStagingArea(Path tableFolder, String id) implements StagingArea {
  @Override
  public Path newWorkFolder() throws IOException {
    // Only the table's folder has to survive a power cut, and a rival's failure may remove it while
    // empty.
    LocalLocation.createFolders(tableFolder);
    try {
      return Files.createDirectory(workFolder());
    } catch (NoSuchFileException tableFolderRemovedAsEmpty) {
      LocalLocation.createFolders(workFolder());
      return workFolder();
    }
  }

  private Path workFolder() {
    return tableFolder.resolve("_staging-" + id);
  }

  /**
   * Where names ignore case, {@code p=a} may be {@code p=A} already, and a vacuum compares paths.
   */
  @Override
  public String partitionFolder(String wanted) throws IOException {
    Path made =
        Files.createDirectories(tableFolder.resolve(wanted)).toRealPath(LinkOption.NOFOLLOW_LINKS);
    var spelled = new StringBuilder();
    made.subpath(made.getNameCount() - Path.of(wanted).getNameCount(), made.getNameCount())
        .forEach(name -> spelled.append(name).append('/'));
    return spelled.toString();
  }

  @Override
  public void place(Map<Path, DataFile> files) throws IOException {
    for (Map.Entry<Path, DataFile> file : files.entrySet()) {
      move(file.getKey(), pathOf(file.getValue()));
    }
  }

  @Override
  public void makeDurable(Collection<DataFile> files) throws IOException {
    List<Path> paths = files.stream().map(this::pathOf).toList();
    Parallel.forEach(paths, LocalLocation::force);
    Parallel.forEach(
        paths.stream().flatMap(this::foldersOf).distinct().toList(), LocalLocation::force);
  }

  private Path pathOf(DataFile file) {
    return file.locate(new LocalLocation(tableFolder)).localPath().orElseThrow();
  }

  private Stream<Path> foldersOf(Path file) {
    return Stream.iterate(
        file.getParent(),
        folder -> folder != null && folder.startsWith(tableFolder),
        Path::getParent);
  }

  private static void move(Path from, Path to) throws IOException {
    try {
      Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
    } catch (NoSuchFileException folderRemovedAsEmpty) {
      LocalLocation.createFolders(requireNonNull(to.getParent()));
      Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
    }
  }

  @Override
  public void clearWork() throws IOException {
    LocalLocation.deleteTree(workFolder());
  }
}
