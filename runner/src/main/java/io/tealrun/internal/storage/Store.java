package io.tealrun.internal.storage;

/** One connection's access to a kind of remote storage. Threads may share it. */
public interface Store extends AutoCloseable {
  /** The location at a URL, whose path is taken as it stands. Touches no storage. */
  Location locate(String url);

  @Override
  void close();
}
