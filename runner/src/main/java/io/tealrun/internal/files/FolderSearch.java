package io.tealrun.internal.files;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Queue;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Finds the Hive folders that a statement's filters leave. DuckDB's plan says how many files a scan
 * reads but not which, and prints its filters only roughly. So the folders are halved, by one key
 * after another, and each half is counted; a half is dropped only if DuckDB reads none of it.
 */
final class FolderSearch {
  /** Bounds the work. What is undecided by then is kept. */
  private static final int COUNTS_FOR_A_KEY = 48;

  /** Puts numbers in order, so that a range of them is in one piece. */
  private static final Comparator<String> NATURAL =
      Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder());

  /** Groups of folders, of which the scans make so many reads. */
  private record Part(List<List<List<String>>> groups, int reads) {
    List<List<String>> folders() {
      return flat(groups);
    }
  }

  private final Function<List<List<String>>, OptionalInt> count;
  private final int scans;

  /**
   * @param count how many reads the scans make of some folders, if that can be told
   */
  FolderSearch(Function<List<List<String>>, OptionalInt> count, int scans) {
    this.count = count;
    this.scans = scans;
  }

  /** Those of the folders, all of one depth, that may be read, given the reads of them all. */
  List<List<String>> among(List<List<String>> folders, int reads) {
    List<List<String>> left = folders;
    for (int key : keysByFewestValues(folders)) {
      left = narrow(new Part(grouped(left, folder -> folder.get(key)), reads));
    }
    // An OR across keys leaves combinations that no one key rules out.
    return folders.get(0).size() == 1
        ? left
        : narrow(new Part(left.stream().map(List::of).toList(), reads));
  }

  private static List<Integer> keysByFewestValues(List<List<String>> folders) {
    return IntStream.range(0, folders.get(0).size())
        .boxed()
        .sorted(
            Comparator.comparing(
                key -> folders.stream().map(folder -> folder.get(key)).distinct().count()))
        .toList();
  }

  private static List<List<List<String>>> grouped(
      List<List<String>> folders, Function<List<String>, String> value) {
    Map<String, List<List<String>>> groups = new TreeMap<>(NATURAL);
    for (List<String> folder : folders) {
      groups.computeIfAbsent(value.apply(folder), unused -> new ArrayList<>()).add(folder);
    }
    return List.copyOf(groups.values());
  }

  private List<List<String>> narrow(Part whole) {
    List<List<String>> kept = new ArrayList<>();
    Queue<Part> undecided = new ArrayDeque<>(List.of(whole));
    int counts = 0;
    while (!undecided.isEmpty()) {
      Part part = undecided.remove();
      if (part.reads() == 0) {
        continue;
      }
      int size = part.groups().size();
      List<List<List<String>>> first = part.groups().subList(0, size / 2);
      boolean worthHalving = size > 1 && part.reads() < part.folders().size() * scans;
      OptionalInt reads =
          worthHalving && counts++ < COUNTS_FOR_A_KEY
              ? count.apply(flat(first))
              : OptionalInt.empty();
      if (reads.isEmpty()) {
        kept.addAll(part.folders());
      } else {
        undecided.add(new Part(first, reads.getAsInt()));
        undecided.add(
            new Part(part.groups().subList(size / 2, size), part.reads() - reads.getAsInt()));
      }
    }
    return kept;
  }

  private static List<List<String>> flat(List<List<List<String>>> groups) {
    return groups.stream().flatMap(Collection::stream).toList();
  }
}
