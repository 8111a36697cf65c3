package io.tealrun.internal.delta;

import io.delta.kernel.defaults.engine.fileio.FileIO;
import io.delta.kernel.defaults.engine.fileio.InputFile;
import io.delta.kernel.defaults.engine.fileio.OutputFile;
import io.delta.kernel.internal.fs.Path;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import io.tealrun.internal.storage.Location;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * Lets Kernel read one table's folder under a made-up root. Kernel's path handling then never meets
 * the odd characters of a real folder name. Only a deletion vector or sidecar that the log names by
 * an absolute URI lies elsewhere.
 *
 * @param listed told of each file that Kernel lists
 */
record TableFileIo(Location table, CachedLog log, Consumer<Location.Entry> listed)
    implements FileIO {
  static final String ROOT = "tealrun:/table";
  private static final String LOG = "_delta_log";
  private static final Pattern DIGIT = Pattern.compile("[\\p{Nd}&&[^0-9]]");

  /** The place that Kernel means by a path. */
  Location locate(String path) {
    if (!path.startsWith(ROOT + "/")) {
      return table.at(new Path(path).toUri());
    }
    String relative = path.substring(ROOT.length() + 1);
    if (relative.equals(LOG)) {
      return log.folder();
    }
    return relative.startsWith(LOG + "/")
        ? log.folder().resolve(asciiDigits(relative.substring(LOG.length() + 1)))
        : table.resolve(relative);
  }

  /** Kernel spells versions with the digits of the JVM's locale. */
  private static String asciiDigits(String name) {
    return DIGIT
        .matcher(name)
        .replaceAll(digit -> String.valueOf(Character.digit(digit.group().codePointAt(0), 10)));
  }

  @Override
  public CloseableIterator<FileStatus> listFrom(String path) throws IOException {
    String folder = path.substring(0, path.lastIndexOf('/'));
    List<Location.Entry> entries =
        log.listFrom(locate(folder), asciiDigits(path.substring(folder.length() + 1)));
    entries.forEach(listed);
    return Utils.toCloseableIterator(
        entries.stream()
            .map(entry -> status(folder + "/" + entry.location().name(), entry))
            .iterator());
  }

  @Override
  public FileStatus getFileStatus(String path) throws IOException {

    return status(path, locate(path).status().orElseThrow(() -> new FileNotFoundException(path)));
  }

  private static FileStatus status(String path, Location.Entry entry) {
    return FileStatus.of(path, entry.size(), entry.modified().toEpochMilli());
  }

  @Override
  public String resolvePath(String path) {
    return path;
  }

  /** Writing a file makes its folders. */
  @Override
  public boolean mkdirs(String path) {
    return true;
  }

  @Override
  public InputFile newInputFile(String path, long size) {
    return new KernelInput(path, log.file(locate(path)), size);
  }

  @Override
  public OutputFile newOutputFile(String path) {
    throw new UnsupportedOperationException("Commits and checkpoints are published by tealrun");
  }

  /** Kernel would expire old commits by itself; here only an explicit vacuum removes history. */
  @Override
  public boolean delete(String path) {
    return false;
  }

  @Override
  public Optional<String> getConf(String key) {
    return Optional.empty();
  }

  @Override
  public void copyFileAtomically(String source, String target, boolean overwrite) {
    throw new UnsupportedOperationException("Only catalog-managed tables copy commits");
  }
}
