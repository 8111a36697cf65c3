package io.tealrun.internal.tasks;

import io.tealrun.TealrunException;
import io.tealrun.internal.sql.Suggestions;
import io.tealrun.internal.storage.Location;
import io.tealrun.internal.util.Failures;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.util.List;

/** Task files in a folder that can be listed. */
record StoredTaskFolder(Location folder) implements TaskFolder {
  @Override
  public TaskFile read(String fileName) {
    Location file = folder.resolve(fileName);
    try {
      if (file.status().isEmpty()) {
        throw missing(fileName);
      }
      try (InputStream in = Channels.newInputStream(file.open())) {
        return TaskFile.read(fileName, file.url(), in);
      }
    } catch (IOException e) {
      throw Failures.ofIo("Cannot read the task file " + file.url() + ": " + e, e);
    }
  }

  private TealrunException missing(String fileName) throws IOException {
    if (folder.status().isEmpty()) {
      return new TealrunException(
          "Cannot read " + fileName + ": the task folder " + folder.url() + " does not exist.");
    }
    String subfolder = fileName.substring(0, fileName.lastIndexOf('/') + 1);
    List<String> names =
        (subfolder.isEmpty() ? folder : folder.resolve(subfolder))
            .list().stream().map(entry -> subfolder + entry.location().name()).toList();
    return new TealrunException(
        "There is no "
            + fileName
            + " in "
            + folder.url()
            + "."
            + Suggestions.didYouMean(fileName, names));
  }
}
