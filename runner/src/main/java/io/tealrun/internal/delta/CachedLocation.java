package io.tealrun.internal.delta;

import io.tealrun.internal.storage.Location;
import java.io.IOException;
import java.net.URI;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** A place in a remote table as Kernel sees it, with the log listed and read through a cache. */
record CachedLocation(Location stored, RemoteLog log) implements Location {
  @Override
  public Location resolve(String path) {
    return new CachedLocation(stored.resolve(path), log);
  }

  @Override
  public Location at(URI absolute) {
    return stored.at(absolute);
  }

  @Override
  public List<Entry> listFrom(String firstName) throws IOException {
    return log.isAt(stored) ? log.listFrom(firstName) : stored.listFrom(firstName);
  }

  @Override
  public SeekableByteChannel open() throws IOException {
    return log.open(stored);
  }

  @Override
  public String name() {
    return stored.name();
  }

  @Override
  public String url() {
    return stored.url();
  }

  @Override
  public Optional<Path> localPath() {
    return stored.localPath();
  }

  @Override
  public Optional<Entry> status() throws IOException {
    return stored.status();
  }

  @Override
  public void create(Content content) throws IOException {
    stored.create(content);
  }

  @Override
  public void replace(Content content) throws IOException {
    stored.replace(content);
  }

  @Override
  public void delete() throws IOException {
    stored.delete();
  }
}
