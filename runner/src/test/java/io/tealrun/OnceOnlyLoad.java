package io.tealrun;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The ways in which a task loads a row only once, however often it runs. */
enum OnceOnlyLoad {
  BATCH,
  NEW_FILES,
  CHANGES;

  /** Makes a source of one row with one column, and gives a task that appends it to table t. */
  Task of(TestLake lake, String column, String type, int value) throws IOException {
    String select = "SELECT %1$s::%2$s AS %1$s FROM ".formatted(column, type);
    lake.overwrite("source", "SELECT %s AS %s".formatted(value, column));
    Path file = Files.writeString(lake.folder().resolve("in.csv"), column + "\n" + value + "\n");
    SqlTask append = Task.sql("t", Mode.APPEND);
    return switch (this) {
      case BATCH -> append.query(select + "source").batchId("b");
      case NEW_FILES -> append.query(select + "read_csv($new_files)").newFiles(file.toString());
      case CHANGES -> append.query(select + "changes('source')");
    };
  }
}
