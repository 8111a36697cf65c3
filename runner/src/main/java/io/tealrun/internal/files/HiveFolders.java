package io.tealrun.internal.files;

import static java.util.stream.Collectors.toSet;

import io.tealrun.internal.formats.InputFile;
import io.tealrun.internal.sql.Names;
import java.util.HashSet;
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

  private static final Pattern NOT_IN_A_VALUE = Pattern.compile("[^\\w-]+");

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
    for (String part : SEPARATOR.split(pattern, -1)) {
      seen += PARTITION.matcher(part).matches() ? 1 : 0;
      if (part.contains(UNSPELLED_EQUALS) || part.matches("(?is).*\\.(Lakehouse|Warehouse)")) {
        unspelled = seen;
      }
    }
    return folders.subList(Math.min(unspelled, folders.size()), folders.size());
  }

  /** Whether all the files have the same keys, in one order. */
  static boolean haveOneLayout(List<InputFile> files) {
    return files.stream().map(file -> keysInOrder(file.partitions())).distinct().count() == 1;
  }

  /** The last of the folders of which the most values are words of the statement. */
  static List<String> likeliest(List<List<String>> folders, String statement) {
    Set<String> words = new HashSet<>(List.of(NOT_IN_A_VALUE.split(statement, -1)));
    List<String> best = List.of();
    long most = 0;
    for (List<String> folder : folders) {
      long named =
          folder.stream()
              .filter(part -> words.contains(part.substring(part.indexOf('=') + 1)))
              .count();
      if (named >= most) {
        best = folder;
        most = named;
      }
    }
    return best;
  }

  static List<String> keysInOrder(List<String> folders) {
    return folders.stream().map(folder -> folder.substring(0, folder.indexOf('='))).toList();
  }

  static Set<String> keys(InputFile file) {
    return keysInOrder(file.partitions()).stream().map(Names::fold).collect(toSet());
  }
}
