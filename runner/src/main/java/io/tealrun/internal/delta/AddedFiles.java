package io.tealrun.internal.delta;

import io.tealrun.StorageException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds out whether the files that a commit would add to a table are still in its folder. */
final class AddedFiles {
  private AddedFiles() {}

  /** Looks up the data files, change files, deletion vectors and task state, one by one. */
  static Optional<String> firstMissing(DeltaTable table, Change change, long baseVersion)
      throws IOException {
    for (String path : pathsIn(change, baseVersion)) {
      if (table.location().resolve(path).status().isEmpty()) {
        return Optional.of(path);
      }
    }
    return Optional.empty();
  }

  private static List<String> pathsIn(Change change, long baseVersion) {
    return Stream.concat(
            Stream.concat(change.added().stream(), change.changeFiles().stream())
                .flatMap(file -> DeletionVectorFile.pathsOf(file).stream())
                .filter(path -> !DataFile.isAbsolute(path))
                .distinct()
                .map(DataFile::decoded),
            Batches.statesIn(change.transactions())
                .filter(state -> state.version() > baseVersion)
                .map(StateFile::path))
        .toList();
  }

  static String whyMissing(String path) {
    return "its file %s is gone, as after a vacuum or when a copy has taken the place of its folder. Run the task again."
        .formatted(path);
  }

  static StorageException missingFailure(DeltaTable table, String path) {
    return new StorageException(
        "Cannot write table " + table.name() + ": " + whyMissing(path),
        new NoSuchFileException(path));
  }
}
