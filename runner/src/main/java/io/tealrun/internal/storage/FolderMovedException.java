package io.tealrun.internal.storage;

import java.io.IOException;

/** A file was not written, because its folder is no longer the one that it was meant for. */
public final class FolderMovedException extends IOException {
  public FolderMovedException(String message) {
    super(message);
  }
}
