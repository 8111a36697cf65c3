package io.tealrun.internal.source;

import io.tealrun.TealrunException;

/** A Java value cannot be stored in its column. The message continues one that names the row. */
final class BadValueException extends TealrunException {
  BadValueException(String path, String problem) {
    super((path.isEmpty() ? "" : ", column " + path) + ": " + problem);
  }

  static BadValueException conflict(Shape shape, Object value) {
    return new BadValueException(
        shape.path(),
        "a %s does not fit the %s of earlier values. Use one type."
            .formatted(value.getClass().getTypeName(), shape.type(null)));
  }
}
