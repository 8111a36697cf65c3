package io.tealrun.cli;

import io.tealrun.SqlScript;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.Optional;
import org.jline.reader.impl.history.DefaultHistory;

/** Earlier input, less any that may hold a credential. */
final class ShellHistory extends DefaultHistory {
  @Override
  public void add(Instant time, String input) {
    if (!SqlScript.mayHoldCredential(input)) {
      super.add(time, input);
    }
  }

  /** Where to keep history. The folder is what is private, because JLine replaces the file. */
  static Optional<Path> privateFile(Host host) {
    Path home = Path.of(host.variable("HOME").orElseGet(() -> System.getProperty("user.home")));
    Path folder =
        host.variable("XDG_STATE_HOME")
            .map(Path::of)
            .orElse(home.resolve(".local/state"))
            .resolve("tealrun");
    try {
      Files.createDirectories(folder);
      if (folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
      }
      return Optional.of(folder.resolve("history"));
    } catch (IOException e) {
      host.warn("History will not be saved: " + e);
      return Optional.empty();
    }
  }
}
