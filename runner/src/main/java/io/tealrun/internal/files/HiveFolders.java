package io.tealrun.internal.files;

import static java.util.stream.Collectors.toSet;

import io.tealrun.internal.formats.InputFile;
import io.tealrun.internal.formats.ReadPlan;
import io.tealrun.internal.sql.Names;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Tells which folders of a path are Hive partitions: those that the user has spelled out, and not
 * those that the pipeline or the lakehouse happens to be kept under.
 */
final class HiveFolders {
  /** How a pattern spells the equals sign of a folder that was put before the user's path. */
  static final String UNSPELLED_EQUALS = "[=]";

  private static final Pattern SEPARATOR = Pattern.compile("[/\\\\]");
  private static final Pattern PARTITION = Pattern.compile("[^=?\\n]+=[^=?\\n]*");

  private HiveFolders() {}

  /** The folders of a file that DuckDB would take for partitions. */
  static List<String> all(String file) {
    List<String> parts = List.of(SEPARATOR.split(file, -1));
    return parts.subList(0, parts.size() - 1).stream()
        .filter(PARTITION.asMatchPredicate())
        .toList();
  }

  /** Those of them that count, given the pattern that found the file. */
  static List<String> spelledOut(String file, String pattern) {
    List<String> folders = all(file);
    int unspelled = 0;
    int seen = 0;
    for (String part : SEPARATOR.split(pattern)) {
      seen += PARTITION.matcher(part).matches() ? 1 : 0;
      if (part.contains(UNSPELLED_EQUALS) || part.matches("(?is).*\\.(Lakehouse|Warehouse)")) {
        unspelled = seen;
      }
    }
    return folders.subList(Math.min(unspelled, folders.size()), folders.size());
  }

  /** Whether all the files have the same keys, of which one is not a column that they hold. */
  static boolean addColumns(ReadPlan plan) {
    Set<Set<String>> keys = plan.files().stream().map(HiveFolders::keys).collect(toSet());
    Set<String> columns =
        plan.columns().stream().map(column -> Names.fold(column.name())).collect(toSet());
    return keys.size() == 1 && !columns.containsAll(keys.iterator().next());
  }

  private static Set<String> keys(InputFile file) {
    return file.partitions().stream()
        .map(folder -> Names.fold(folder.substring(0, folder.indexOf('='))))
        .collect(toSet());
  }
}
