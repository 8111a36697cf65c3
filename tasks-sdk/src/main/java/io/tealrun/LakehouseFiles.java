package io.tealrun;

import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;

/**
 * A lakehouse's {@code Files} folder. Paths are relative to it, use {@code /}, and cannot leave it.
 * A written file appears whole or not at all. Threads may share this.
 */
public interface LakehouseFiles {
  /** The paths of all files at any depth under a folder, sorted. Empty if the folder is absent. */
  List<String> list(String folder);

  boolean exists(String path);

  /** Opens a file. The caller closes the stream. */
  InputStream open(String path);

  byte[] read(String path);

  /** Reads a UTF-8 file. */
  String readString(String path);

  /** Writes a file, failing if it exists. */
  void write(String path, byte[] content);

  /** Writes a UTF-8 file, failing if it exists. */
  void writeString(String path, String content);

  /** Copies a local file or folder in, failing if a file exists. */
  void copyIn(Path source, String path);

  /** Copies a file or folder out, failing if a local file exists. */
  void copyOut(String path, Path target);

  /** The same folder, with writes and copies that replace existing files. */
  LakehouseFiles overwriting();
}
