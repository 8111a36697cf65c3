package io.tealrun.internal.tasks;

import io.tealrun.TealrunException;
import io.tealrun.internal.storage.LocalLocation;
import io.tealrun.internal.storage.Location;
import io.tealrun.internal.storage.Stores;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Where task files are. Threads may share one; its maker closes it. */
public interface TaskFolder extends AutoCloseable {
  String CLASS_PATH = "classpath:";

  /** Of a connection that was given none. */
  TaskFolder NONE =
      fileName -> {
        throw new TealrunException(
            "A task folder is needed to read " + fileName + ". Pass sqlFolder when connecting.");
      };

  /** A folder in the lakehouse's Files. */
  Pattern IN_FILES = Pattern.compile("\\$(?:files_url|\\{files_url})([/\\\\].*|)");

  /**
   * The folder at a local path, at a URL, on the class path or under {@code $files_url}. Reads
   * nothing yet.
   *
   * @param authorization the value of the Authorization header for an HTTP folder
   * @param allowPlainHttp whether code may come unencrypted from another machine
   * @param locate finds a URL in its store
   * @param filesUrl where the lakehouse's Files is; empty without a lakehouse
   */
  static TaskFolder of(
      @Nullable String folder,
      @Nullable String authorization,
      boolean allowPlainHttp,
      Function<String, Location> locate,
      Supplier<Optional<String>> filesUrl) {
    if (folder == null) {
      return NONE;
    }
    if (folder.matches("(?is)https?://.*")) {
      return new HttpTaskFolder(folder, authorization, allowPlainHttp);
    }
    if (folder.startsWith(CLASS_PATH)) {
      return new ClassPathTaskFolder(
          folder.substring(CLASS_PATH.length()), ClassPathFiles.loader());
    }
    Matcher inFiles = IN_FILES.matcher(folder);
    if (inFiles.matches()) {
      String rest = inFiles.group(1).replace('\\', '/');
      return fileName -> {
        String files =
            filesUrl
                .get()
                .orElseThrow(
                    () ->
                        new TealrunException("The task folder " + folder + " needs a lakehouse."));
        return new StoredTaskFolder(locate.apply(files + rest)).read(fileName);
      };
    }
    if (Stores.isRemote(folder)) {
      return fileName -> new StoredTaskFolder(locate.apply(folder)).read(fileName);
    }
    return at(localPath(folder));
  }

  /** The folder at a path of any file system. */
  static TaskFolder at(Path folder) {
    return new StoredTaskFolder(new LocalLocation(folder));
  }

  /** Reads one local file, as a task's is read. */
  static TaskFile readLocal(Path file) {
    return at(file.toAbsolutePath().resolveSibling("")).read(String.valueOf(file.getFileName()));
  }

  /** Reads a file such as {@code sales.sql} or {@code staging/sales.sql}. */
  TaskFile read(String fileName);

  /** Whether that file is there and can be read. */
  default boolean has(String fileName) {
    try {
      TaskFile unused = read(fileName);
      return true;
    } catch (TealrunException unreadable) {
      return false;
    }
  }

  @Override
  default void close() {}

  private static Path localPath(String folder) {
    try {
      return Stores.localPath(folder);
    } catch (IllegalArgumentException e) {
      throw new TealrunException("The task folder is not a valid path: " + e.getMessage(), e);
    }
  }
}
