package io.tealrun.internal.formats;

import java.io.IOException;
import java.util.List;

/**
 * One format of file. It looks at every row of every file, and then tells one of DuckDB's readers
 * how to read them exactly, or fails. A file that the reader would get wrong is copied to one that
 * it gets right.
 */
public interface FileFormat {
  /** The reader that DuckDB runs. */
  String reader();

  /** The options of that reader to which every {@link ReadPlan} gives a value. */
  List<String> plannedOptions();

  /** Whether an option that the user gave is for the reader too, and not for the plan alone. */
  boolean passesOn(String option);

  /** The endings of its files' names, in lower case and without the dot. */
  List<String> extensions();

  /** Whether its rows have a column {@code filename} of their own, with the user's path or URL. */
  default boolean namesItsFiles() {
    return false;
  }

  /** Throws if it needs a module that is not on the class path. */
  default void checkInstalled() {}

  ReadPlan plan(FileRead read) throws IOException;
}
