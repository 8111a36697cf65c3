package io.tealrun;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.file.PathUtils;

/** A folder of pipelines, and the lakehouse that tealrun 0.1.0 wrote with them. */
final class ReleasedLake {
  private static final Path ARCHIVE = Path.of("src/test/resources/released/0.1.0.zip");

  private ReleasedLake() {}

  static void unpack(Path folder) throws IOException {
    copy("/", folder);
  }

  static void copyTable(String table, Path folder) throws IOException {
    copy("/lake/lh.Lakehouse/Tables/dbo/" + table, folder);
  }

  private static void copy(String path, Path folder) throws IOException {
    try (FileSystem archive = FileSystems.newFileSystem(ARCHIVE)) {
      PathUtils.copyDirectory(archive.getPath(path), Files.createDirectories(folder));
    }
  }
}
