package io.tealrun.cli;

import static java.util.Objects.requireNonNull;

import io.tealrun.InvalidPipelineException;
import io.tealrun.LakehouseFiles;
import io.tealrun.StorageException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * A copy of a pipeline that is kept in a lakehouse's Files, with the task files and pipelines in
 * its folder. It is a zip file, so that no relative path can lead data into a copy that is then
 * deleted.
 */
final class StoredPipeline implements AutoCloseable {
  private static final Pattern CODE = Pattern.compile("(?i).*\\.(ya?ml|sql|java)");

  private final Path zip;
  private final FileSystem copies;

  StoredPipeline() {
    try {
      zip = Files.createTempDirectory("tealrun-pipeline").resolve("pipeline.zip");
      copies = FileSystems.newFileSystem(zip, Map.of("create", "true"));
    } catch (IOException e) {
      throw new StorageException("Cannot write to the temporary folder: " + e, e);
    }
  }

  /** Gives the copy of the pipeline file. */
  Path fetch(LakehouseFiles files, Path file) {
    String name = file.normalize().toString().replace('\\', '/').replaceFirst("^/?(Files/)?", "");
    if (!files.exists(name)) {
      throw new InvalidPipelineException("The lakehouse has no Files/" + name + ".");
    }
    for (String path : files.list(name.substring(0, Math.max(0, name.lastIndexOf('/'))))) {
      if (path.equals(name) || CODE.matcher(path).matches()) {
        Path copy = copies.getPath("/Files", path);
        try (InputStream in = files.open(path)) {
          Files.createDirectories(copy.resolveSibling(""));
          Files.copy(in, copy);
        } catch (IOException e) {
          throw new StorageException("Cannot fetch Files/" + path + ": " + e, e);
        }
      }
    }
    return copies.getPath("/Files", name);
  }

  @Override
  public void close() throws IOException {
    copies.close();
    Files.delete(zip);
    Files.delete(requireNonNull(zip.getParent()));
  }
}
