package io.tealrun.internal.storage;

import static java.util.Objects.requireNonNull;

import io.tealrun.internal.storage.Location.Content;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.apache.commons.io.function.IOConsumer;

/**
 * A location that is read through a private local folder, and written in that folder alone. What
 * lies beneath is never changed, and nothing here outlasts a power cut.
 *
 * @param shows which files beneath are seen, by their names
 */
public record Overlay(Location beneath, LocalLocation layer, Predicate<String> shows)
    implements Location {
  public Overlay(Location beneath, Path layer) {
    this(beneath, new LocalLocation(layer), name -> true);
  }

  /** The file that is read. Folders are those beneath. */
  private Location top() {
    return Files.isRegularFile(layer.path()) ? layer : beneath;
  }

  @Override
  public Location resolve(String path) {
    return new Overlay(beneath.resolve(path), new LocalLocation(layer.path().resolve(path)), shows);
  }

  @Override
  public Location parent() {
    return new Overlay(beneath.parent(), new LocalLocation(layer.path().resolve("..")), shows);
  }

  @Override
  public boolean isShortcut() throws IOException {
    return beneath.isShortcut();
  }

  /** A file that a log names by its URI is only ever read. */
  @Override
  public Location at(URI absolute) {
    return beneath.at(absolute);
  }

  @Override
  public String name() {
    return beneath.name();
  }

  @Override
  public String url() {
    return top().url();
  }

  @Override
  public String identity() {
    return top().identity();
  }

  @Override
  public Optional<Path> localPath() {
    return top().localPath();
  }

  @Override
  public Optional<Entry> status() throws IOException {
    Optional<Entry> own = layer.status();
    return (own.isPresent() || !shows.test(name()) ? own : beneath.status())
        .map(found -> as(this, found));
  }

  @Override
  public List<Entry> listFrom(String firstName) throws IOException {
    Map<String, Entry> byName = new TreeMap<>();
    beneath.listFrom(firstName).forEach(entry -> byName.put(entry.location().name(), entry));
    byName.keySet().removeIf(shows.negate());
    layer.listFrom(firstName).forEach(entry -> byName.put(entry.location().name(), entry));
    return byName.values().stream()
        .map(entry -> as(resolve(entry.location().name()), entry))
        .toList();
  }

  private static Entry as(Location location, Entry entry) {
    return new Entry(location, entry.isFolder(), entry.size(), entry.modified(), entry.tag());
  }

  @Override
  public SeekableByteChannel open() throws IOException {
    return (shows.test(name()) ? top() : layer).open();
  }

  @Override
  public void download(Entry known, long offset, long length, OutputStream out) throws IOException {
    top().download(known, offset, length, out);
  }

  @Override
  public void create(Content content) throws IOException {
    if (status().isPresent()) {
      throw new FileAlreadyExistsException(url());
    }
    write(content, written -> Files.createLink(layer.path(), written));
  }

  @Override
  public void replace(Content content) throws IOException {
    write(content, written -> Files.move(written, layer.path(), StandardCopyOption.ATOMIC_MOVE));
  }

  private void write(Content content, IOConsumer<Path> naming) throws IOException {
    Path temporary =
        Files.createDirectories(requireNonNull(layer.path().getParent()))
            .resolve(TemporaryFiles.newName(name()));
    try {
      TemporaryFiles.write(content, temporary);
      naming.accept(temporary);
    } finally {
      Files.deleteIfExists(temporary);
    }
  }

  @Override
  public void delete() throws IOException {
    layer.delete();
  }
}
