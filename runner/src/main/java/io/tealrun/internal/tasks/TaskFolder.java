package io.tealrun.internal.tasks;

import io.tealrun.TealrunException;
import io.tealrun.internal.storage.LocalLocation;
import java.net.URI;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Where task files are. Threads may share one; its maker closes it. */
public interface TaskFolder extends AutoCloseable {
  /**
   * The folder at a local path or an HTTP(S) URL. Reads nothing yet.
   *
   * @param authorization the value of the Authorization header for an HTTP folder
   * @param allowPlainHttp whether code may come unencrypted from another machine
   */
  static TaskFolder of(
      @Nullable String folder, @Nullable String authorization, boolean allowPlainHttp) {
    if (folder == null) {
      return fileName -> {
        throw new TealrunException(
            "A task folder is needed to read " + fileName + ". Pass sqlFolder when connecting.");
      };
    }
    if (folder.matches("(?is)https?://.*")) {
      return new HttpTaskFolder(folder, authorization, allowPlainHttp);
    }
    return new StoredTaskFolder(new LocalLocation(localPath(folder)));
  }

  /** Reads a file such as {@code sales.sql}. */
  TaskFile read(String fileName);

  @Override
  default void close() {}

  private static Path localPath(String folder) {
    boolean fileUrl = folder.startsWith("file:");
    if (!fileUrl && folder.matches("(?is)[a-z][a-z0-9+.-]+://.*")) {
      throw new TealrunException(
          "The task folder cannot be a "
              + folder.substring(0, folder.indexOf(':'))
              + " URL. Use a local path or an https URL.");
    }
    try {
      return fileUrl ? Path.of(URI.create(folder.replace(" ", "%20"))) : Path.of(folder);
    } catch (IllegalArgumentException e) {
      throw new TealrunException("The task folder is not a valid path: " + e.getMessage(), e);
    }
  }
}
