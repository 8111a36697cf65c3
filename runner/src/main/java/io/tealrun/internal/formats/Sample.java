package io.tealrun.internal.formats;

import io.tealrun.QueryException;

/** A value that a file has, for a message to point at. */
record Sample(InputFile file, long line, String text) {
  private static final int SHOWN = 60;

  /** The start of a sentence. Reports know its wording, by which they leave the value out. */
  String describe(String column) {
    String shown = text.length() > SHOWN ? text.substring(0, SHOWN) + "…" : text;
    return file.place(line) + ": Column " + column + " has the value «" + shown + "»";
  }

  QueryException error(String column, String rest) {
    return new QueryException(describe(column) + rest);
  }

  Sample movedBy(long lines) {
    return new Sample(file, line + lines, text);
  }
}
