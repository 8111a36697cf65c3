package io.tealrun.internal.formats;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardOpenOption.APPEND;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.tealrun.internal.util.Parallel;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.Writer;
import java.nio.file.Files;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * A JSON file whose every value has been looked at.
 *
 * @param input how to open it
 * @param parts those that threads can copy at once; none if it has to be copied in one go
 */
record JsonFile(
    InputFile file,
    TextInput input,
    Set<String> nullTexts,
    JsonLayout layout,
    List<FilePart> parts) {
  private static final int HEAD_BYTES = 1 << 16;

  /** A byte-order mark, or a carriage return that ends a line by itself. */
  private static final Pattern IRREGULAR = Pattern.compile("^\u00EF\u00BB\u00BF|\r[^\n]");

  /** Whether DuckDB finds the same records in it as it stands, given this layout. */
  boolean isReadAs(JsonLayout other) throws IOException {
    if (!input.isNative(file)
        || !nullTexts.isEmpty()
        || (layout == JsonLayout.ARRAY) != (other == JsonLayout.ARRAY)) {
      return false;
    }
    try (InputStream in = file.open(file.compression())) {
      return !IRREGULAR.matcher(new String(in.readNBytes(HEAD_BYTES), ISO_8859_1)).find();
    }
  }

  /** Copies its records to a file from which DuckDB reads them exactly, in this type and layout. */
  InputFile copy(JsonType type, JsonLayout other, FileRead read, int threads) throws IOException {
    if (parts.isEmpty() || layout == JsonLayout.ARRAY || other == JsonLayout.ARRAY) {
      return copy(input.open(file), type, other, read);
    }
    List<InputFile> pieces =
        Parallel.map(parts, threads, part -> copy(part.open(), type, other, read));
    try (OutputStream whole = Files.newOutputStream(pieces.get(0).path(), APPEND)) {
      for (InputFile piece : pieces.subList(1, pieces.size())) {
        Files.copy(piece.path(), whole);
        Files.delete(piece.path());
      }
    }
    return pieces.get(0);
  }

  private InputFile copy(InputStream text, JsonType type, JsonLayout other, FileRead read)
      throws IOException {
    try (JsonParser in = JsonSyntax.parser(text, nullTexts)) {
      InputFile copy = read.newCopy(file);
      try (JsonGenerator out = JsonSyntax.generator(Files.newOutputStream(copy.path()))) {
        if (layout == JsonLayout.ARRAY) {
          in.nextToken();
        }
        if (other == JsonLayout.ARRAY) {
          out.writeStartArray();
        }
        while (in.nextToken() != null && !in.hasToken(JsonToken.END_ARRAY)) {
          type.copy(in, out);
          out.writeRaw('\n');
        }
        if (other == JsonLayout.ARRAY) {
          out.writeEndArray();
        }
      }
      return copy;
    }
  }

  /**
   * Copies JSON Lines with each malformed line left blank, so that the others keep their numbers.
   *
   * @return how many those were; 0 if the file does not seem to be JSON Lines
   */
  static long copyValidLines(InputStream text, InputFile copy, JsonOptions options)
      throws IOException {
    long malformed = 0;
    boolean knownToBeLines = options.layout == JsonLayout.LINES;
    // In this charset each byte is a character, and so comes through unchanged.
    try (var in = new BufferedReader(new InputStreamReader(text, ISO_8859_1));
        Writer out = Files.newBufferedWriter(copy.path(), ISO_8859_1)) {
      for (String line = in.readLine(); line != null; line = in.readLine()) {
        if (JsonSyntax.isOneValue(line.getBytes(ISO_8859_1))) {
          out.write(line);
        } else if (!knownToBeLines && line.strip().matches("\\{|\\[.*")) {
          return 0;
        } else if (!line.isBlank()) {
          malformed++;
        }
        knownToBeLines |= !line.isBlank();
        out.write('\n');
      }
    }
    return malformed;
  }
}
