package io.tealrun.internal.storage;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/** The bytes of a local file, which the system can copy to another without Java's reading them. */
public record FileContent(Path source) implements Location.Content {
  @Override
  public void writeTo(OutputStream out) throws IOException {
    Files.copy(source, out);
  }

  /**
   * Unlike {@link Files#copy}, it leaves the target the permissions of any new file in its folder.
   */
  void copyTo(Path target) throws IOException {
    try (FileChannel in = FileChannel.open(source);
        FileChannel out = FileChannel.open(target, CREATE, TRUNCATE_EXISTING, WRITE)) {
      while (out.position() < in.size()) {
        in.transferTo(out.position(), Long.MAX_VALUE, out);
      }
    }
  }
}
