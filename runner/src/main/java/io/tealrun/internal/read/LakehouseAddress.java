package io.tealrun.internal.read;

import io.tealrun.TealrunException;
import io.tealrun.internal.storage.Stores;
import java.util.regex.Pattern;

/** Which lakehouse a user means, and whether it may be written. */
public record LakehouseAddress(String workspace, String name, boolean writable) {
  private static final Pattern LOCAL_PATH =
      Pattern.compile("file:.*|\\.\\.?|(\\.{0,2}|[A-Za-z]:)[/\\\\].*");

  public LakehouseAddress {
    TableName.checked("lakehouse", name);
  }

  /** Works out where it is, without touching it. */
  LakehouseFolder folder(Stores stores) {
    if (!LOCAL_PATH.matcher(workspace).matches() && !Stores.isRemote(workspace)) {
      throw new TealrunException(
          "Workspace '"
              + workspace
              + "' is not a local folder. Write a folder as ./"
              + workspace
              + ".");
    }
    return new LakehouseFolder(stores.locate(workspace).resolve(name + ".Lakehouse"));
  }
}
