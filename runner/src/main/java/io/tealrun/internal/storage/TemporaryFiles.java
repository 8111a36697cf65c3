package io.tealrun.internal.storage;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import java.util.regex.Pattern;
import org.apache.commons.io.function.IOConsumer;

/** Names and recognizes the files that hold content until it is published under its real name. */
public final class TemporaryFiles {
  private static final Pattern NAME =
      Pattern.compile("\\.[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\\.tmp");

  private TemporaryFiles() {}

  /** A name for a file beside its target, which Delta's readers take for hidden. */
  public static String newName() {
    return "." + UUID.randomUUID() + ".tmp";
  }

  /** Whether a file of that name is still being written, or was left behind by a crash. */
  public static boolean isTemporary(String name) {
    return NAME.matcher(name).matches();
  }

  /** Puts content in a private local file for a while, so that it can be read more than once. */
  public static void spool(Location.Content content, IOConsumer<Path> use) throws IOException {
    Path file = Files.createTempFile("tealrun-", ".tmp");
    try {
      write(content, file);
      use.accept(file);
    } finally {
      Files.deleteIfExists(file);
    }
  }

  static void write(Location.Content content, Path file) throws IOException {
    if (content instanceof FileContent local) {
      local.copyTo(file);
      return;
    }
    try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
      content.writeTo(out);
    }
  }
}
