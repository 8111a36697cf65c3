package io.tealrun.internal.files;

import io.tealrun.internal.formats.FileShape;
import io.tealrun.internal.formats.InputFile;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What a session's checked readers were given, and what they found in each file. */
public final class FilesSeen {
  private final Set<String> paths = new HashSet<>();
  private final Map<String, Boolean> hasRows = new HashMap<>();
  private final List<List<FileShape>> calls = new ArrayList<>();
  private long bytes;

  /** A column that one file has and another, read along with it, lacks. */
  public record Gap(String column, String having, String lacking) {}

  void notePaths(List<String> given) {
    paths.addAll(given);
  }

  public long bytes() {
    return bytes;
  }

  void noteCall(List<InputFile> files, Collection<FileShape> shapes) {
    bytes += files.stream().mapToLong(file -> file.path().toFile().length()).sum();
    shapes.forEach(shape -> hasRows.merge(shape.file(), shape.hasRows(), Boolean::logicalOr));
    calls.add(shapes.stream().filter(FileShape::hasRows).toList());
  }

  public boolean wasGiven(String path) {
    return paths.contains(path);
  }

  public boolean gaveNoRows(String file) {
    return !hasRows.getOrDefault(file, true);
  }

  /** Where a reader made up NULLs for a column, if it did. */
  public Optional<Gap> gapIn(String column) {
    for (List<FileShape> call : calls) {
      Map<Boolean, String> byHaving = new HashMap<>();
      for (FileShape shape : call) {
        byHaving.putIfAbsent(
            shape.columns().stream().anyMatch(column::equalsIgnoreCase), shape.file());
      }
      String having = byHaving.get(true);
      String lacking = byHaving.get(false);
      if (having != null && lacking != null) {
        return Optional.of(new Gap(column, having, lacking));
      }
    }
    return Optional.empty();
  }
}
