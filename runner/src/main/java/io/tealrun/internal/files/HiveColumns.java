package io.tealrun.internal.files;

import static java.util.stream.Collectors.toSet;

import io.tealrun.QueryException;
import io.tealrun.internal.formats.FileFormat;
import io.tealrun.internal.formats.FileRead;
import io.tealrun.internal.formats.HiveTypes;
import io.tealrun.internal.formats.InputFile;
import io.tealrun.internal.formats.ParquetFormat;
import io.tealrun.internal.formats.ReadPlan;
import io.tealrun.internal.sql.Names;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * The columns that the Hive folders of one call add.
 *
 * @param added whether there are any
 * @param ownKeys the keys, in lower case, that add none because the files hold such a column
 * @param textKeys the keys, in lower case, whose values DuckDB must not take for numbers or dates
 * @param numberKeys the keys, in lower case, whose values such as 01 go to a column of numbers
 */
record HiveColumns(
    boolean added, Set<String> ownKeys, Set<String> textKeys, Set<String> numberKeys) {
  /** {@code listed} are all the files of the call, of which the plan may cover only some. */
  static HiveColumns of(FileRead read, FileFormat format, ReadPlan plan, List<InputFile> listed)
      throws IOException {
    Optional<Boolean> stated = read.options().flag(CheckedCalls.HIVE);
    boolean typed = read.options().values().has(HiveTypes.OPTION);
    if (stated.isPresent() || typed) {
      return of(stated.orElse(true), Set.of(), read, listed);
    } else if (read.options().values().has("schema")) {
      // DuckDB's option schema leaves no room for Hive columns.
      return of(false, Set.of(), read, listed);
    }
    Set<String> keys = new TreeSet<>();
    plan.files().forEach(file -> keys.addAll(HiveFolders.keys(file)));
    Set<String> own = new HashSet<>(keys);
    own.retainAll(names(plan));
    if (!own.isEmpty() && read.files().size() > 1 && !ParquetFormat.hasOneSchema(format, plan)) {
      for (InputFile file : read.files()) {
        checkHolds(own, file, namesIn(file, read, format), plan);
      }
    }
    keys.removeAll(own);
    keys.forEach(key -> checkShared(key, plan.files()));
    return of(!keys.isEmpty(), own, read, listed);
  }

  private static HiveColumns of(
      boolean added, Set<String> own, FileRead read, List<InputFile> listed) {
    List<InputFile> files = added ? listed : List.of();
    return new HiveColumns(
        added, own, HiveTypes.textKeys(read, files), HiveTypes.numberKeys(read, files));
  }

  /** DuckDB would leave out every key's column. */
  private static void checkShared(String key, List<InputFile> files) {
    Map<Boolean, InputFile> byHaving = new HashMap<>();
    files.forEach(file -> byHaving.putIfAbsent(HiveFolders.keys(file).contains(key), file));
    InputFile having = byHaving.get(true);
    InputFile lacking = byHaving.get(false);
    if (having != null && lacking != null) {
      throw new QueryException(
          "%s is in a folder of the key %s, and %s is not. Read each layout of folders with a pattern of its own, or add hive_partitioning = false and take the values from filename."
              .formatted(having.name(), key, lacking.name()));
    }
  }

  private static void checkHolds(Set<String> own, InputFile file, Set<String> held, ReadPlan plan) {
    for (String key : own) {
      // A file that is empty or has no header names none of the columns.
      if (!held.contains(key)
          && HiveFolders.keys(file).contains(key)
          && !Collections.disjoint(held, names(plan))) {
        throw new QueryException(
            "%s: Column %s is only in this file's folder name, but other files hold it themselves. Add hive_partitioning = true to take it from the folders, or hive_partitioning = false to take it from the files."
                .formatted(file.name(), key));
      }
    }
  }

  private static Set<String> namesIn(InputFile file, FileRead read, FileFormat format)
      throws IOException {
    try {
      return names(format.plan(read.quietlyOf(file)));
    } catch (QueryException needsTheOtherFiles) {
      return Set.of();
    }
  }

  private static Set<String> names(ReadPlan plan) {
    return plan.columns().stream().map(column -> Names.fold(column.name())).collect(toSet());
  }

  /** A file's folders as DuckDB is to see them. */
  List<String> among(List<String> folders) {
    return folders.stream()
        .filter(folder -> !ownKeys.contains(key(folder)))
        .map(
            folder ->
                numberKeys.contains(key(folder)) ? folder.replaceFirst("=0+(?=\\d)", "=") : folder)
        .map(folder -> textKeys.contains(key(folder)) ? asText(folder) : folder)
        .toList();
  }

  private static String key(String folder) {
    return Names.fold(folder.substring(0, folder.indexOf('=')));
  }

  /** DuckDB guesses a type before it decodes a value, so one that starts with an escape is text. */
  private static String asText(String folder) {
    int start = folder.indexOf('=') + 1;
    if (start == folder.length()
        || folder.charAt(start) > 'z'
        || "%_".indexOf(folder.charAt(start)) >= 0) {
      return folder;
    }
    return "%s%%%02X%s"
        .formatted(
            folder.substring(0, start), (int) folder.charAt(start), folder.substring(start + 1));
  }
}
