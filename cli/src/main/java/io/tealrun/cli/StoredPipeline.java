package io.tealrun.cli;

import io.tealrun.InvalidPipelineException;
import io.tealrun.LakehouseFiles;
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

  private final Path folder = Files.createTempDirectory("tealrun-pipeline");
  private final Path zip = folder.resolve("pipeline.zip");
  private final FileSystem copies = FileSystems.newFileSystem(zip, Map.of("create", "true"));

  StoredPipeline() throws IOException {}

  /** Gives the copy of the pipeline file. */
  Path fetch(LakehouseFiles files, Path file) throws IOException {
    String name = file.normalize().toString().replace('\\', '/').replaceFirst("^/?(Files/)?", "");
    if (!files.exists(name)) {
      throw new InvalidPipelineException("The lakehouse has no Files/" + name + ".");
    }
    for (String path : files.list(name.substring(0, Math.max(0, name.lastIndexOf('/'))))) {
      if (path.equals(name) || CODE.matcher(path).matches()) {
        Path copy = copies.getPath("/Files", path);
        Files.createDirectories(copy.resolveSibling(""));
        try (InputStream in = files.open(path)) {
          Files.copy(in, copy);
        }
      }
    }
    return copies.getPath("/Files", name);
  }

  @Override
  public void close() throws IOException {
    copies.close();
    Files.delete(zip);
    Files.delete(folder);
  }
}
