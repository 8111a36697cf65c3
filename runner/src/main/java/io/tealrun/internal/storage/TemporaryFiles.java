package io.tealrun.internal.storage;

import io.tealrun.internal.util.Digest;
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

  /**
   * A name for a file beside its target, which Delta's readers take for hidden. It is shaped like a
   * UUID, whose first group tells the target.
   */
  public static String newName(String target) {
    String prefix = prefixFor(target);
    return prefix + ("." + UUID.randomUUID()).substring(prefix.length()) + ".tmp";
  }

  private static String prefixFor(String target) {
    return "." + Digest.of(target).substring(0, 8);
  }

  /** Deletes those that are on their way to one name in a folder, so that they never get there. */
  public static void deleteFor(Location folder, String target) throws IOException {
    for (Location.Entry entry : folder.listStartingWith(prefixFor(target))) {
      if (isTemporary(entry.location().name())) {
        entry.location().delete();
      }
    }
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
