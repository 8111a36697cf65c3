package io.tealrun;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/**
 * Sorts the tables that statements write into stages, in time proportional to their reads and
 * writes.
 */
final class TableStages {
  /** Writes to one table with no reader in between. */
  private static final class Build {
    final String table;
    int stage;
    boolean read;

    Build(String table) {
      this.table = table;
    }
  }

  private TableStages() {}

  static List<Set<String>> of(List<Lineage.Entry> statements) {
    List<Build> builds = new ArrayList<>();
    Map<String, Build> latest = new HashMap<>();
    Map<String, Integer> freeFrom = new HashMap<>();
    int floor = 0;
    int end = 0;
    for (Lineage.Entry statement : statements) {
      if (statement.unknown().isPresent()) {
        floor = end;
        latest.clear();
      }
      if (statement.target().isEmpty()) {
        continue;
      }
      String table = statement.target().get();
      Build build = latest.get(table);
      if (build == null || build.read) {
        build = new Build(table);
        builds.add(build);
        latest.put(table, build);
      }
      build.stage = Math.max(build.stage, Math.max(floor, freeFrom.getOrDefault(table, 0)));
      List<String> others =
          statement.sources().stream().filter(source -> !source.equals(table)).toList();
      for (Build source : others.stream().map(latest::get).filter(Objects::nonNull).toList()) {
        source.read = true;
        build.stage = Math.max(build.stage, source.stage + 1);
      }
      for (String source : others) {
        freeFrom.merge(source, build.stage + 1, Math::max);
      }
      end = Math.max(end, build.stage + 1);
      if (statement.unknown().isPresent()) {
        floor = end;
        build.read = true;
      }
    }
    Map<Integer, Set<String>> stages = new TreeMap<>();
    builds.forEach(
        build ->
            stages.computeIfAbsent(build.stage, unused -> new LinkedHashSet<>()).add(build.table));
    return stages.values().stream().map(Collections::unmodifiableSet).toList();
  }
}
