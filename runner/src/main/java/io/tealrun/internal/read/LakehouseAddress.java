package io.tealrun.internal.read;

import io.tealrun.TealrunException;
import io.tealrun.internal.storage.LocalLocation;
import java.net.URI;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** Which lakehouse a user means, and whether it may be written. */
public record LakehouseAddress(String workspace, String name, boolean writable) {
  private static final Pattern LOCAL_PATH =
      Pattern.compile("file:.*|\\.\\.?|(\\.{0,2}|[A-Za-z]:)[/\\\\].*");

  public LakehouseAddress {
    TableName.checked("lakehouse", name);
  }

  /** Works out where it is, without touching it. */
  LakehouseFolder folder() {
    if (!LOCAL_PATH.matcher(workspace).matches()) {
      throw new TealrunException(
          "Workspace '"
              + workspace
              + "' is not a local folder. Write a folder as ./"
              + workspace
              + ".");
    }
    return new LakehouseFolder(
        new LocalLocation(localPath(workspace).resolve(name + ".Lakehouse")));
  }

  static Path localPath(String text) {
    return text.startsWith("file:") ? Path.of(URI.create(text.replace(" ", "%20"))) : Path.of(text);
  }
}
