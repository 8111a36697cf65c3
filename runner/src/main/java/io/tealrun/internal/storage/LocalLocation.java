package io.tealrun.internal.storage;

import static java.util.Objects.requireNonNull;

import io.tealrun.internal.storage.Location.Content;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOConsumer;

/** A location on this machine's file system. */
public record LocalLocation(Path path) implements Location {
  private static final boolean WINDOWS = File.separatorChar == '\\';

  public LocalLocation {
    path = path.toAbsolutePath().normalize();
  }

  @Override
  public Location resolve(String child) {
    return new LocalLocation(path.resolve(child));
  }

  @Override
  public Location at(URI absolute) {
    return "file".equalsIgnoreCase(absolute.getScheme())
        ? new LocalLocation(Path.of(absolute))
        : Location.super.at(absolute);
  }

  @Override
  public String name() {
    return String.valueOf(path.getFileName());
  }

  @Override
  public String url() {
    return WINDOWS ? path.toString().replace('\\', '/') : path.toString();
  }

  @Override
  public Optional<Path> localPath() {
    return Optional.of(path);
  }

  @Override
  public Optional<Entry> status() throws IOException {
    try {
      BasicFileAttributes found = Files.readAttributes(path, BasicFileAttributes.class);
      return Optional.of(
          new Entry(this, found.isDirectory(), found.size(), found.lastModifiedTime().toInstant()));
    } catch (NoSuchFileException absent) {
      return Optional.empty();
    }
  }

  @Override
  public List<Entry> listFrom(String firstName) throws IOException {
    return list(name -> name.compareTo(firstName) >= 0);
  }

  @Override
  public List<Entry> listStartingWith(String prefix) throws IOException {
    return list(name -> name.startsWith(prefix));
  }

  private List<Entry> list(Predicate<String> wanted) throws IOException {
    List<Entry> entries = new ArrayList<>();
    try (DirectoryStream<Path> children =
        Files.newDirectoryStream(path, child -> wanted.test(String.valueOf(child.getFileName())))) {
      for (Path child : children) {
        new LocalLocation(child).status().ifPresent(entries::add);
      }
    } catch (NoSuchFileException absent) {
      return List.of();
    }
    entries.sort(Comparator.comparing(entry -> entry.location().name()));
    return entries;
  }

  @Override
  public SeekableByteChannel open() throws IOException {
    return Files.newByteChannel(path);
  }

  @Override
  public void create(Content content) throws IOException {
    create(content, Precondition.NONE);
  }

  @Override
  public Optional<Entry> create(Content content, Precondition condition) throws IOException {
    // Unlike a rename, a hard link fails if the name is taken.
    return Optional.of(publish(content, condition, temporary -> Files.createLink(path, temporary)));
  }

  @Override
  public void replace(Content content) throws IOException {
    replace(content, Precondition.NONE);
  }

  @Override
  public void replace(Content content, Precondition condition) throws IOException {
    publish(
        content,
        condition,
        temporary -> Files.move(temporary, path, StandardCopyOption.ATOMIC_MOVE));
  }

  @Override
  public Optional<String> whyUnmovable() {
    return isLink()
        ? Optional.of(
            url()
                + " is a symbolic link. Remove or rename the link itself, or connect to the lakehouse that it leads to")
        : Optional.empty();
  }

  @Override
  public void moveFolderTo(Location destination) throws IOException {
    Path target = destination.localPath().orElseThrow();
    createFolders(requireNonNull(target.getParent()));
    Files.move(path, target, StandardCopyOption.ATOMIC_MOVE);
    force(target.getParent());
    force(requireNonNull(path.getParent()));
  }

  @Override
  public void delete() throws IOException {
    Files.deleteIfExists(path);
  }

  private Entry publish(Content content, Precondition condition, IOConsumer<Path> publisher)
      throws IOException {
    Path folder = requireNonNull(path.getParent());
    createFolders(folder);
    Path temporary = folder.resolve(TemporaryFiles.newName(name()));
    try {
      TemporaryFiles.write(content, temporary);
      force(temporary);
      BasicFileAttributes file = Files.readAttributes(temporary, BasicFileAttributes.class);
      // Opened beforehand, since the folder may be moved as soon as the file is in it.
      try (FileChannel names = WINDOWS ? null : FileChannel.open(folder)) {
        condition.check();
        publisher.accept(temporary);
        Files.deleteIfExists(temporary);
        if (names != null) {
          names.force(true);
        }
      }
      return new Entry(this, false, file.size(), file.lastModifiedTime().toInstant());
    } catch (IOException | RuntimeException | Error e) {
      Files.deleteIfExists(temporary);
      throw e;
    }
  }

  /** Makes a folder and its parents so that they survive a power cut. */
  public static void createFolders(Path folder) throws IOException {
    Path parent = folder.getParent();
    if (parent == null || Files.isDirectory(folder)) {
      return;
    }
    createFolders(parent);
    try {
      Files.createDirectories(folder);
    } catch (FileAlreadyExistsException notAFolder) {
      throw new FileSystemException(folder.toString(), null, "is a file, where a folder is needed");
    }
    force(parent);
  }

  /** Waits until a file's bytes, or a folder's names, are on disk. */
  public static void force(Path path) throws IOException {
    boolean folder = Files.isDirectory(path);
    if (folder && WINDOWS) {
      return; // Windows cannot open a folder, and journals its names anyway.
    }
    try (FileChannel channel =
        FileChannel.open(path, folder ? StandardOpenOption.READ : StandardOpenOption.WRITE)) {
      channel.force(true);
    }
  }

  /** Deletes a folder of ours and all that it holds, following no links. */
  public static void deleteTree(Path root) throws IOException {
    try (Stream<Path> tree = Files.walk(root)) {
      for (Path found : tree.sorted(Comparator.reverseOrder()).toList()) {
        Files.deleteIfExists(found);
      }
    } catch (NoSuchFileException alreadyGone) {
      // Nothing is left to delete.
    }
  }

  @Override
  public String toString() {
    return url();
  }
}
