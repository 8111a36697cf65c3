package io.tealrun.internal.storage;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * A file or folder in some store, which need not exist. Immutable. Absence is only ever reported
 * when the store says so: any other trouble is an {@link IOException}.
 */
public interface Location {
  String NO_ATOMIC_MOVE =
      "its store cannot move a folder in one step. Use TRUNCATE or CREATE OR REPLACE TABLE, or stop all writers and move the folder with the store's own tools";

  /** The location at a relative path with {@code /} separators. */
  Location resolve(String path);

  /**
   * The location that an absolute URI names. By default that must lie within this folder, so that a
   * table's log can send neither credentials to another host nor a reader to this machine's files.
   */
  default Location at(URI absolute) {
    String url = absolute.getScheme() + "://" + absolute.getAuthority() + absolute.getPath();
    if (!url.startsWith(url() + "/")) {
      throw new IllegalArgumentException(url + " is outside " + url());
    }
    return resolve(url.substring(url().length() + 1));
  }

  /** The last path segment. */
  String name();

  /** The path or URL as users' SQL would spell it, free of secrets. */
  String url();

  /** Its address as Hadoop's file systems take it, and so Spark. */
  default URI uri() throws IOException {
    return localPath().orElseThrow().toUri();
  }

  /** The path on this machine, if that is where this is. */
  default Optional<Path> localPath() {
    return Optional.empty();
  }

  /** Whether this is a symbolic link, which may lead anywhere. */
  default boolean isLink() {
    return localPath().filter(Files::isSymbolicLink).isPresent();
  }

  /** The folder that holds it. */
  default Location parent() {
    return resolve("..");
  }

  /** Whether this is a OneLake shortcut, through which a write changes another item. */
  default boolean isShortcut() throws IOException {
    return false;
  }

  Optional<Entry> status() throws IOException;

  /** This folder's direct children by name; none if it is absent. */
  default List<Entry> list() throws IOException {
    return listFrom("");
  }

  /** As {@link #list}, leaving out the names that sort before {@code firstName}. */
  List<Entry> listFrom(String firstName) throws IOException;

  /** As {@link #list}, with only the names that start like this. */
  default List<Entry> listStartingWith(String prefix) throws IOException {
    return listFrom(prefix).stream()
        .filter(entry -> entry.location().name().startsWith(prefix))
        .toList();
  }

  /** Opens a file for reading, or throws {@link NoSuchFileException}. */
  SeekableByteChannel open() throws IOException;

  /**
   * Writes a whole file durably, making its folders. Of several writers one wins, and the others
   * get {@link FileAlreadyExistsException}.
   *
   * @throws InDoubtException if the file could yet appear; after any other error it is there or
   *     never will be
   */
  void create(Content content) throws IOException;

  /** As {@link #create}, but takes the place of an existing file. */
  void replace(Content content) throws IOException;

  /**
   * As {@link #create(Content)}, if a condition holds. Where folders can move, it is checked while
   * the content waits in the folder, so the file appears in the folder that was checked or nowhere.
   *
   * @return the new file, if the store told of it without being asked
   */
  default Optional<Entry> create(Content content, Precondition condition) throws IOException {
    condition.check();
    create(content);
    return Optional.empty();
  }

  /** As {@link #create(Content, Precondition)}, but takes the place of an existing file. */
  default void replace(Content content, Precondition condition) throws IOException {
    condition.check();
    replace(content);
  }

  /** Throws if, in this folder, {@link #create} is found to take the place of an existing file. */
  default void checkCreateIsExclusive() throws IOException {}

  /** Why a table cannot safely be moved to, from or with this folder, and what to do instead. */
  default Optional<String> whyUnmovable() throws IOException {
    return Optional.of(NO_ATOMIC_MOVE);
  }

  /**
   * Moves this folder in one step, making the parents of its destination. Fails if that holds
   * anything.
   *
   * @throws InDoubtException if it could yet move; after any other error it has or never will
   */
  default void moveFolderTo(Location destination) throws IOException {
    throw new IOException(NO_ATOMIC_MOVE);
  }

  /** Deletes a file or an empty folder, if it exists. */
  void delete() throws IOException;

  /**
   * Copies {@code length} bytes from {@code offset} on, each exactly once. Fails if the file no
   * longer has the tag of {@code known}, which also spares a store from asking for its size.
   */
  default void download(Entry known, long offset, long length, OutputStream out)
      throws IOException {
    try (SeekableByteChannel in = open()) {
      out.write(Channels.newInputStream(in.position(offset)).readNBytes(Math.toIntExact(length)));
    }
  }

  /**
   * Stores a local file under a name that nobody else uses or reads yet, so it need not be atomic.
   */
  default void upload(Path source) throws IOException {
    create(out -> Files.copy(source, out));
  }

  /** Tells this from every other location, also where two endpoints serve the same URL. */
  default String identity() {
    return url();
  }

  default byte[] readAllBytes() throws IOException {
    try (InputStream in = Channels.newInputStream(open())) {
      return in.readAllBytes();
    }
  }

  /**
   * What a store knows of a file or folder.
   *
   * @param tag changes whenever the content does, as an ETag; empty if unknown
   */
  record Entry(Location location, boolean isFolder, long size, Instant modified, String tag) {
    public Entry(Location location, boolean isFolder, long size, Instant modified) {
      this(location, isFolder, size, modified, "");
    }
  }

  /** Throws if a file may not be published. */
  @FunctionalInterface
  interface Precondition {
    Precondition NONE = () -> {};

    void check() throws IOException;
  }

  /** Produces a file's bytes. If it throws, no file appears. */
  @FunctionalInterface
  interface Content {
    void writeTo(OutputStream out) throws IOException;
  }
}
