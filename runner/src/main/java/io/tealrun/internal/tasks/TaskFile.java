package io.tealrun.internal.tasks;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tealrun.TealrunException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;

/**
 * The source of a task.
 *
 * @param name the file's name with its extension, for errors
 */
public record TaskFile(String name, String text) {
  static final int MAX_BYTES = 16 << 20;

  static TaskFile read(String name, String place, InputStream in) throws IOException {
    byte[] bytes = in.readNBytes(MAX_BYTES + 1);
    if (bytes.length > MAX_BYTES) {
      throw new TealrunException(
          "%s is over the limit of %s MiB for a task file. Keep data in a file of its own."
              .formatted(place, MAX_BYTES >> 20));
    }
    return decode(name, place, bytes);
  }

  /** Reads UTF-8, without its byte-order mark. {@code place} names the file in errors. */
  static TaskFile decode(String name, String place, byte[] bytes) {
    try {
      String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
      return new TaskFile(name, text.startsWith("\uFEFF") ? text.substring(1) : text);
    } catch (CharacterCodingException e) {
      throw new TealrunException(place + " is not UTF-8 text. Save it as UTF-8.", e);
    }
  }
}
