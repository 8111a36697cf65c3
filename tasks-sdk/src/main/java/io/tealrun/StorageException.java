package io.tealrun;

import org.jspecify.annotations.Nullable;

/** A store could not be reached, refused, or holds a damaged table. Trying again may help. */
public final class StorageException extends TealrunException {
  public StorageException(String message) {
    super(message);
  }

  public StorageException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }

  @Override
  public StorageException withMessage(String message, @Nullable Throwable cause) {
    return new StorageException(message, cause);
  }
}
