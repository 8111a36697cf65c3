package io.tealrun;

/** The kinds of file that an {@link ExportTask} writes. */
public enum ExportFormat {
  PARQUET,
  /** With a header. NULL is an empty field, and empty text is {@code ""}. */
  CSV,
  /** One array of objects. */
  JSON,
  /** One object a line. */
  JSONL
}
