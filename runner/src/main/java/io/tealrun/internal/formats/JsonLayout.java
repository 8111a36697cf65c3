package io.tealrun.internal.formats;

/** How the records of a JSON file follow each other. */
enum JsonLayout {
  /** One on each line, which lets DuckDB read a file on several threads. */
  LINES("newline_delimited"),
  /** With any white space between and inside them. */
  SEQUENCE("unstructured"),
  /** As the elements of the file's one array. */
  ARRAY("array");

  /** As the option {@code format} spells it. */
  final String format;

  JsonLayout(String format) {
    this.format = format;
  }
}
