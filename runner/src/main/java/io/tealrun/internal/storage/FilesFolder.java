package io.tealrun.internal.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.tealrun.LakehouseFiles;
import io.tealrun.TealrunException;
import io.tealrun.internal.storage.Location.Content;
import io.tealrun.internal.storage.Location.Entry;
import io.tealrun.internal.util.Failures;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.commons.io.function.IOSupplier;

/** A lakehouse's Files folder, in any store. */
public final class FilesFolder implements LakehouseFiles {
  private static final Pattern ABSOLUTE = Pattern.compile("/|[A-Za-z]:|[A-Za-z][\\w+.-]*://");

  /** Holds tealrun's own files, and is left out of listings. */
  public static final String OWN_FOLDER = ".tealrun";

  /** Holds dropped tables in OneLake, and is passed over by wildcards. */
  public static final String DROPPED_FOLDER = OWN_FOLDER + "/dropped";

  private final Location root;
  private final Writing writing;
  private final String refusal;
  private final Consumer<Location> check;

  private enum Writing {
    REFUSED,
    NEW_FILES,
    OVERWRITING
  }

  public FilesFolder(Location root) {
    this(root, Writing.NEW_FILES, "", location -> {});
  }

  private FilesFolder(Location root, Writing writing, String refusal, Consumer<Location> check) {
    this.refusal = refusal;
    this.check = check;
    this.root = root;
    this.writing = writing;
  }

  /** The same folder, refusing every write for that reason. */
  public LakehouseFiles readOnly(String reason) {
    return new FilesFolder(root, Writing.REFUSED, reason, check);
  }

  /** The same folder, where {@code beforeUse} may refuse each path. */
  public FilesFolder checking(Consumer<Location> beforeUse) {
    return new FilesFolder(root, writing, refusal, beforeUse);
  }

  @Override
  public List<String> list(String folder) {
    String prefix = normalize(folder);
    return attempt(
        "list",
        folder,
        () -> {
          Optional<Entry> top = locate(folder).status();
          return top.isEmpty() ? List.of() : List.copyOf(filesUnder(top.get(), prefix).keySet());
        });
  }

  @Override
  public boolean exists(String path) {
    return attempt("look for", path, () -> locate(path).status().isPresent());
  }

  @Override
  public InputStream open(String path) {
    return attempt(
        "read",
        path,
        () -> {
          if (existing(locate(path)).isFolder()) {
            throw new IOException("it is a folder");
          }
          return Channels.newInputStream(locate(path).open());
        });
  }

  @Override
  public byte[] read(String path) {
    return attempt("read", path, () -> locate(path).readAllBytes());
  }

  @Override
  public String readString(String path) {
    String text =
        attempt(
            "read", path, () -> UTF_8.newDecoder().decode(ByteBuffer.wrap(read(path))).toString());
    return text.startsWith("\uFEFF") ? text.substring(1) : text;
  }

  @Override
  public void write(String path, byte[] content) {
    attempt("write", path, () -> put(locate(path), out -> out.write(content)));
  }

  @Override
  public void writeString(String path, String content) {
    write(path, content.getBytes(UTF_8));
  }

  @Override
  public void copyIn(Path source, String path) {
    attempt("copy " + source + " to", path, () -> copy(new LocalLocation(source), locate(path)));
  }

  @Override
  public void copyOut(String path, Path target) {
    attempt("copy out", path, () -> copy(locate(path), new LocalLocation(target)));
  }

  @Override
  public LakehouseFiles overwriting() {
    return writing == Writing.REFUSED
        ? this
        : new FilesFolder(root, Writing.OVERWRITING, refusal, check);
  }

  /** Looks for clashes first, so that a refused copy of a folder copies nothing. */
  private Location copy(Location from, Location to) throws IOException {
    Map<Location, Location> sources = new LinkedHashMap<>();
    for (var file : filesUnder(existing(from), "").entrySet()) {
      Location target = file.getKey().isEmpty() ? to : to.resolve(file.getKey());
      requireWritable(target);
      sources.put(target, file.getValue());
    }
    for (var copy : sources.entrySet()) {
      try (InputStream in = Channels.newInputStream(copy.getValue().open())) {
        put(copy.getKey(), in::transferTo);
      }
    }
    return to;
  }

  private Location put(Location file, Content content) throws IOException {
    requireWritable(file);
    if (writing == Writing.OVERWRITING) {
      file.replace(content);
    } else {
      file.create(content);
    }
    return file;
  }

  private void requireWritable(Location file) throws IOException {
    if (writing == Writing.REFUSED && (file.url() + "/").startsWith(root.url() + "/")) {
      throw new IOException(refusal);
    }
    Optional<Entry> found = file.status();
    if (file.equals(root) || found.filter(Entry::isFolder).isPresent()) {
      throw new IOException(file.url() + " is a folder; add the file's name");
    } else if (found.isPresent() && writing != Writing.OVERWRITING) {
      throw new FileAlreadyExistsException(file.url());
    }
  }

  private static Entry existing(Location location) throws IOException {
    return location.status().orElseThrow(() -> new NoSuchFileException(location.url()));
  }

  /** The files at or under an entry, sorted by their paths, which start with {@code path}. */
  private static Map<String, Location> filesUnder(Entry entry, String path) throws IOException {
    if (!entry.isFolder()) {
      return Map.of(path, entry.location());
    }
    Map<String, Location> files = new TreeMap<>();
    for (Entry child : entry.location().list()) {
      String name = child.location().name();
      if (!TemporaryFiles.isTemporary(name) && !name.equals(OWN_FOLDER)) {
        files.putAll(filesUnder(child, path.isEmpty() ? name : path + "/" + name));
      }
    }
    return files;
  }

  private Location locate(String path) {
    String relative = normalize(path);
    Location location = relative.isEmpty() ? root : root.resolve(relative);
    check.accept(location);
    return location;
  }

  private static String normalize(String path) {
    List<String> segments = List.of(path.split("/", -1));
    if (segments.contains("..")
        || ABSOLUTE.matcher(path).lookingAt()
        || path.contains("\\")
        || path.contains("\0")) {
      throw new TealrunException(
          "'"
              + path
              + "' is not a path inside Files. Use a relative path with / and without '..', such as in/orders.csv.");
    }
    return segments.stream()
        .filter(name -> !name.isEmpty() && !name.equals("."))
        .collect(joining("/"));
  }

  private static <T> T attempt(String verb, String path, IOSupplier<T> operation) {
    try {
      return operation.get();
    } catch (IOException e) {
      throw Failures.ofIo("Cannot " + verb + " Files/" + path + ": " + reason(e) + ".", e);
    }
  }

  private static String reason(IOException e) {
    if (e instanceof FileAlreadyExistsException exists) {
      return exists.getFile() + " exists already. Use overwriting() to replace it";
    } else if (e instanceof NoSuchFileException absent) {
      return absent.getFile() + " does not exist";
    } else if (e instanceof AccessDeniedException denied) {
      return "access to " + denied.getFile() + " is denied";
    } else if (e instanceof CharacterCodingException) {
      return "it is not UTF-8 text. Use read() for its bytes";
    }
    return requireNonNullElse(e.getMessage(), e.toString());
  }
}
