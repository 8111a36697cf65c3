package io.tealrun.internal.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tealrun.QueryException;
import io.tealrun.TealrunException;
import io.tealrun.internal.sql.Names;
import io.tealrun.internal.util.Failures;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.Optional;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ReaderInputStream;

/** Opens text files as UTF-8, by the options {@code compression} and {@code encoding}. */
record TextInput(Optional<String> compression, Charset charset) {
  static final String NOT_UTF_8 =
      "The file is not UTF-8. Say what it is with the reader's option encoding, as in encoding = 'windows-1252' or 'UTF-16'.";

  static TextInput of(ReadOptions options) {
    Optional<String> compression =
        options
            .text("compression")
            .map(Names::fold)
            .filter(name -> !name.matches("auto(_detect)?|infer"));
    if (!compression.orElse("none").matches("gzip|zstd|none|uncompressed|")) {
      throw new QueryException("The option compression must be gzip, zstd or none.");
    }
    return new TextInput(
        compression, options.text("encoding").map(TextInput::charset).orElse(UTF_8));
  }

  private static Charset charset(String name) {
    try {
      return Charset.forName(name.replaceFirst("(?i)^latin-", "latin"));
    } catch (IllegalArgumentException e) {
      throw new QueryException(
          "Java knows no encoding called '"
              + name
              + "'. Use a name such as 'windows-1252' or 'UTF-16'.",
          e);
    }
  }

  /** Whether DuckDB, given neither option, reads the same bytes from the file. */
  boolean isNative(InputFile file) {
    return charset.equals(UTF_8)
        && compression.orElse(file.compression()).equals(file.compression());
  }

  /** Whether its text is its bytes, so that it can be read from any offset. */
  boolean isPlain(InputFile file) {
    return isNative(file) && file.compression().equals("none");
  }

  /** Its text without any byte-order mark. Bytes that the charset lacks are an IOException. */
  InputStream open(InputFile file) throws IOException {
    InputStream bytes = file.open(compression.orElse(file.compression()));
    if (!charset.equals(UTF_8)) {
      bytes =
          ReaderInputStream.builder()
              .setReader(new InputStreamReader(bytes, charset.newDecoder()))
              .setCharset(UTF_8)
              .get();
    }
    return BOMInputStream.builder().setInputStream(bytes).get();
  }

  /** The error for a file that could not be opened or decoded. */
  TealrunException unreadable(InputFile file, IOException cause) {
    return cause instanceof CharacterCodingException
        ? file.error(
            "The file is not " + charset.name() + ". Correct the reader's option encoding.")
        : Failures.ofIo("Cannot read " + file.name() + ": " + cause, cause);
  }
}
