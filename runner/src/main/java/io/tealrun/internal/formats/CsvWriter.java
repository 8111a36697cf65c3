package io.tealrun.internal.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;

/** Writes the CSV that DuckDB is told to expect: RFC 4180 in UTF-8, with line feeds. */
final class CsvWriter implements Closeable {
  private static final int BUFFER_BYTES = 1 << 16;

  private final OutputStream out;
  private final byte[] delimiter;
  private final ByteBuffer buffer = ByteBuffer.allocate(BUFFER_BYTES);
  private boolean inRow;

  CsvWriter(InputFile file, String delimiter) throws IOException {
    this.out = Files.newOutputStream(file.path());
    this.delimiter = delimiter.getBytes(UTF_8);
  }

  /** Writes a field, in quotes if it needs them. */
  void field(String text) throws IOException {
    byte[] bytes = text.getBytes(UTF_8);
    field(bytes, 0, bytes.length);
  }

  /** As {@link #field(String)}, for UTF-8. */
  void field(byte[] text, int from, int to) throws IOException {
    for (int i = from; i < to; i++) {
      if (text[i] == '"' || text[i] == '\n' || text[i] == '\r' || text[i] == delimiter[0]) {
        quotedField(new String(text, from, to - from, UTF_8));
        return;
      }
    }
    startField();
    write(text, from, to);
  }

  void quotedField(String text) throws IOException {
    startField();
    byte[] bytes = ('"' + text.replace("\"", "\"\"") + '"').getBytes(UTF_8);
    write(bytes, 0, bytes.length);
  }

  private void startField() throws IOException {
    if (inRow) {
      write(delimiter, 0, delimiter.length);
    }
    inRow = true;
  }

  void endRow() throws IOException {
    write(new byte[] {'\n'}, 0, 1);
    inRow = false;
  }

  /**
   * The JDK's buffered stream takes a lock for each call, which costs more than a field's bytes.
   */
  private void write(byte[] bytes, int from, int to) throws IOException {
    if (to - from <= buffer.remaining()) {
      buffer.put(bytes, from, to - from);
    } else {
      flush();
      out.write(bytes, from, to - from);
    }
  }

  private void flush() throws IOException {
    out.write(buffer.array(), 0, buffer.position());
    buffer.clear();
  }

  @Override
  public void close() throws IOException {
    try (out) {
      flush();
    }
  }
}
