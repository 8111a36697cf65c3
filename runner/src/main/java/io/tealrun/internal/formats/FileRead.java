package io.tealrun.internal.formats;

import io.tealrun.internal.duckdb.Session;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;

/**
 * One call of a reader, with its wildcards expanded and its remote files at hand.
 *
 * @param function the reader that the user called, in lower case
 * @param files none only if the option allow_empty permits it
 * @param notes takes a sentence on what was skipped or assumed, which must quote no value
 * @param shapes takes what each file turned out to hold
 */
public record FileRead(
    String function,
    List<InputFile> files,
    ReadOptions options,
    TargetTypes targetTypes,
    Session session,
    Copies copies,
    Consumer<String> notes,
    Consumer<FileShape> shapes) {
  /** Makes room for files that stand in for others until the session ends. Threads may share it. */
  public interface Copies {
    /** A file that does not exist yet, has the original's Hive folders, and goes by this name. */
    InputFile newCopy(InputFile original, String name) throws IOException;
  }

  /** As many as DuckDB uses. */
  int threads() {
    return Integer.parseInt(session.setting("current_setting('threads')"));
  }

  InputFile newCopy(InputFile original) throws IOException {
    return copies.newCopy(original, original.name());
  }

  /** The same call for one of its files, with no notes taken. */
  public FileRead quietlyOf(InputFile file) {
    return new FileRead(
        function, List.of(file), options, targetTypes, session, copies, note -> {}, shape -> {});
  }

  FileRead with(List<InputFile> otherFiles, ReadOptions otherOptions) {
    return new FileRead(
        function, otherFiles, otherOptions, targetTypes, session, copies, notes, shapes);
  }
}
