package io.tealrun.internal.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows and fields of a CSV file without making strings of them. Unlike DuckDB's reader it
 * takes any mix of line ends and rows of any width, and tells of a bad row rather than failing.
 */
final class CsvCursor implements Closeable {
  private static final int MAX_ROW_BYTES = 128 << 20;
  private static final int FIRST_READ = 1 << 13;
  private static final int FULL_READ = 1 << 18;

  /** A row that ends nearer than this to the end of the buffer may have been misjudged. */
  private static final int LOOKAHEAD = 8;

  private static final String BAD_QUOTE =
      "A field starts with a quote, and does not end with one. If quotes are plain text in this file, give the reader the option quote = ''; if a backslash escapes them, escape = '\\'.";

  private final InputFile file;
  private final InputStream in;
  private final CsvDialect dialect;
  private final byte[] delimiter;
  private final FieldStops stops;
  private final int comment;
  private final int quote;
  private final CharsetDecoder decoder = UTF_8.newDecoder();
  private CharBuffer decoded = CharBuffer.allocate(0);

  /** A line feed always follows the last byte, so that loops need not test for the end. */
  private byte[] buffer = new byte[FIRST_READ + FieldStops.BLOCK];

  private int position;
  private int limit;

  private boolean exhausted;

  private int[] starts = new int[16];
  private int[] ends = new int[16];
  private boolean[] quoted = new boolean[16];
  private int size;
  private long line;
  private long nextLine = 1;
  private int rowBreaks;
  private boolean ascii;
  private @Nullable String problem;
  private int lineEnds;
  private boolean unusual;
  private boolean rowLikeValues;

  CsvCursor(InputFile file, InputStream in, CsvDialect dialect) {
    this.file = file;
    this.in = in;
    this.dialect = dialect;
    this.delimiter = dialect.delimiter().getBytes(UTF_8);
    this.stops = new FieldStops(delimiter[0], dialect.comment());
    this.comment = dialect.comment();
    this.quote = dialect.quote();
  }

  /** Moves to the next row; false if there is none. */
  boolean next() throws IOException {
    while (!exhausted || position < limit) {
      int end = position < limit ? parseRow() : limit;
      if (exhausted || end + LOOKAHEAD <= limit) {
        finishRow(end);
        return true;
      }
      refill();
    }
    return false;
  }

  /** Gives the index of the row's line end. */
  private int parseRow() {
    byte[] bytes = buffer;

    int separator = delimiter.length == 1 ? delimiter[0] : CsvDialect.NONE;
    int i = position;
    size = 0;
    rowBreaks = 0;
    ascii = true;
    problem = null;
    while (true) {
      int start = i;
      if ((bytes[i] == '"' || bytes[i] == ' ' || bytes[i] == quote) && opensQuote(i)) {
        i = quotedField(i);
        if (problem != null) {
          // What follows may not have been read yet.
          return exhausted || i + LOOKAHEAD <= limit ? endOfLine(position) : limit;
        }
      } else {
        i = stops.next(i);
        while (bytes[i] != separator && !endsField(i)) {
          i = stops.next(i + 1);
        }
        addField(start, i, false);
      }
      if (bytes[i] == separator) {
        i++;
      } else if (bytes[i] == '\n' || bytes[i] == '\r') {
        return i;
      } else if (bytes[i] == comment) {
        unusual = true;
        return endOfLine(i);
      } else {
        i += delimiter.length;
      }
    }
  }

  private boolean endsField(int i) {
    byte at = buffer[i];
    if (at == delimiter[0]
        && (delimiter.length == 1
            || Arrays.equals(
                buffer,
                i,
                Math.min(limit, i + delimiter.length),
                delimiter,
                0,
                delimiter.length))) {
      return true;
    }
    ascii &= at >= 0;
    return at == '\n' || at == '\r' || at == comment;
  }

  private boolean opensQuote(int i) {
    int first = skipSpaces(i);
    boolean opens = buffer[first] == quote;
    unusual |= opens ? first > i || !dialect.isStandard() : buffer[first] == '"';
    return opens;
  }

  private int skipSpaces(int from) {
    int i = from;
    while (buffer[i] == ' ' && delimiter[0] != ' ') {
      i++;
    }
    return i;
  }

  /** Gives the index of what ends the field. */
  private int quotedField(int from) {
    int start = skipSpaces(from) + 1;
    int escape = dialect.escape();
    boolean broken = false;
    for (int i = start; i < limit; i++) {
      byte at = buffer[i];
      if (at == escape && i + 1 < limit && (buffer[i + 1] == quote || buffer[i + 1] == escape)) {
        i++;
      } else if (at == quote) {
        int after = skipSpaces(i + 1);
        if (endsField(after)) {
          unusual |= after > i + 1;
          addField(start, i, true);
          return after;
        } else if (!dialect.lenient()) {
          problem = BAD_QUOTE;
          return after;
        }
      } else if (at < ' ') {
        ascii &= at >= 0;
        broken |= at == '\n' || at == '\r';
        rowBreaks += at == '\n' ? 1 : 0;
        // DuckDB takes the first line break that it sees for the kind that ends rows.
        unusual |= nextLine == 1 && broken;
      } else if (broken && at == delimiter[0]) {
        rowLikeValues = true;
      }
    }
    problem = BAD_QUOTE;
    return limit;
  }

  private int endOfLine(int from) {
    int i = from;
    while (buffer[i] != '\n' && buffer[i] != '\r') {
      i++;
    }
    return i;
  }

  private void addField(int start, int end, boolean inQuotes) {
    if (size == starts.length) {
      starts = Arrays.copyOf(starts, size * 2);
      ends = Arrays.copyOf(ends, size * 2);
      quoted = Arrays.copyOf(quoted, size * 2);
    }
    starts[size] = start;
    ends[size] = end;
    quoted[size++] = inQuotes;
  }

  private void finishRow(int end) {
    line = nextLine;
    nextLine += problem == null ? rowBreaks + 1 : 1;
    if (!ascii && problem == null && !isUtf8(position, end)) {
      problem = TextInput.NOT_UTF_8;
    }
    position = Math.min(end + 1, limit);
    if (end < limit) {
      boolean both = buffer[end] == '\r' && position < limit && buffer[position] == '\n';
      position += both ? 1 : 0;
      lineEnds |= both ? 1 : buffer[end] == '\n' ? 2 : 3;
    }
  }

  private boolean isUtf8(int from, int to) {
    if (decoded.capacity() < to - from) {
      decoded = CharBuffer.allocate(2 * (to - from));
    }
    return !decoder
        .reset()
        .decode(ByteBuffer.wrap(buffer, from, to - from), decoded.clear(), true)
        .isError();
  }

  private void refill() throws IOException {
    if (Thread.currentThread().isInterrupted()) {
      throw new InterruptedIOException("the thread was interrupted");
    }
    int kept = limit - position;
    if (kept >= MAX_ROW_BYTES) {
      throw file.error(
          nextLine,
          "The row is over 128 MiB long, the limit. A quote in it may never be closed: see the reader's option quote.");
    }
    int room = buffer.length - FieldStops.BLOCK;
    boolean grow = kept > room / 2 || (limit > 0 && room < FULL_READ);
    byte[] target = grow ? new byte[2 * room + FieldStops.BLOCK] : buffer;
    System.arraycopy(buffer, position, target, 0, kept);
    buffer = target;
    stops.searchIn(buffer);

    position = 0;
    limit = kept + in.readNBytes(buffer, kept, buffer.length - FieldStops.BLOCK - kept);
    exhausted = limit < buffer.length - FieldStops.BLOCK;
    buffer[limit] = '\n';
  }

  /** Passes over lines, whatever quotes they have. */
  void skipLines(long count) throws IOException {
    while (nextLine <= count && (!exhausted || position < limit)) {
      int end = position < limit ? endOfLine(position) : limit;
      if (exhausted || end + LOOKAHEAD <= limit) {
        rowBreaks = 0;
        ascii = true;
        finishRow(end);
      } else {
        refill();
      }
    }
  }

  /** Why the row's fields cannot be told, or null if they can. */
  @Nullable String problem() {
    return problem;
  }

  /** The line on which the row starts. */
  long line() {
    return line;
  }

  /** How many lines the rows so far take. */
  long linesRead() {
    return nextLine - 1;
  }

  /** 1 if all lines have ended in CRLF, 2 if all in LF, and 3 otherwise. */
  int lineEnds() {
    return lineEnds;
  }

  /** Whether any row has had comments or quotes that DuckDB is not told of, or might misread. */
  boolean isUnusual() {
    return unusual;
  }

  /** Whether a value has had a line that could pass for a row to a reader that starts there. */
  boolean hasRowLikeValues() {
    return rowLikeValues;
  }

  int size() {
    return size;
  }

  /** Holds the row, with any escapes, until the next one is read. */
  byte[] bytes() {
    return buffer;
  }

  /** Eight of those bytes, the first as the lowest. */
  long word(int offset) {
    return stops.word(offset);
  }

  int start(int field) {
    return starts[field];
  }

  int end(int field) {
    return ends[field];
  }

  boolean isQuoted(int field) {
    return quoted[field];
  }

  /** Whether the fields from this one on hold nothing but spaces. A lone {@code ""} is a value. */
  boolean isBlankFrom(int first) {
    for (int field = first; field < size; field++) {
      for (int i = starts[field]; i < ends[field]; i++) {
        if (buffer[i] != ' ' && buffer[i] != '\t') {
          return false;
        }
      }
    }
    return size > 1 || !quoted[0];
  }

  String text(int field) {
    String text = new String(buffer, starts[field], ends[field] - starts[field], UTF_8);
    if (!quoted[field]
        || dialect.escape() == CsvDialect.NONE
        || text.indexOf(dialect.escape()) < 0) {
      return text;
    }
    var plain = new StringBuilder(text.length());
    int i = 0;
    while (i < text.length()) {
      boolean escapes =
          text.charAt(i) == dialect.escape()
              && i + 1 < text.length()
              && (text.charAt(i + 1) == dialect.quote() || text.charAt(i + 1) == dialect.escape());
      i += escapes ? 1 : 0;
      plain.append(text.charAt(i++));
    }
    return plain.toString();
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
