package io.tealrun.internal.write;

import io.tealrun.internal.storage.LocalLocation;
import io.tealrun.internal.storage.Stores;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/**
 * Spells local paths without links to folders, so that a file has one path however it is reached.
 */
final class FolderLinks {
  private final Map<String, String> realFolders = new HashMap<>();

  /** Resolves what comes before the last slash. A remote URL stays as it is. */
  String resolve(String url) throws IOException {
    if (url.isEmpty() || Stores.isRemote(url)) {
      return url;
    }
    String folder = url.substring(0, url.lastIndexOf('/') + 1);
    String real = realFolders.get(folder);
    if (real == null) {
      Path path = Stores.localPath(folder);
      real = Files.exists(path) ? new LocalLocation(path.toRealPath()).url() + "/" : folder;
      realFolders.put(folder, real);
    }
    return real + url.substring(folder.length());
  }
}
