package io.tealrun.internal.lineage;

import io.tealrun.internal.catalog.TableName;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Which tasks must wait for which, so that any such order gives the tables that listed order gives.
 */
public final class TaskGraph {
  private final List<List<Integer>> after = new ArrayList<>();
  private final List<Set<Integer>> feeds = new ArrayList<>();
  private final List<Integer> stages = new ArrayList<>();

  /** Takes time in proportion to the number of reads and writes. */
  public TaskGraph(List<TaskLineage> tasks) {
    Map<TableName, Integer> lastWriter = new HashMap<>();
    Map<TableName, List<Integer>> readersSince = new HashMap<>();
    Set<Integer> unawaited = new HashSet<>();
    int barrier = -1;
    for (int position = 0; position < tasks.size(); position++) {
      TaskLineage task = tasks.get(position);
      Set<Integer> writers = new TreeSet<>();
      Stream.concat(task.reads().stream(), task.writes().stream())
          .map(lastWriter::get)
          .filter(Objects::nonNull)
          .forEach(writers::add);
      Set<Integer> waits = new TreeSet<>(writers);
      task.writes().map(readersSince::remove).ifPresent(waits::addAll);
      if (task.unknown().isPresent()) {
        waits.addAll(unawaited);
        writers.addAll(unawaited);
      }
      if (barrier >= 0) {
        writers.add(barrier);
        int last = barrier;
        // Waiting for anything after the barrier is waiting for the barrier.
        if (waits.stream().noneMatch(earlier -> earlier > last)) {
          waits.add(barrier);
        }
      }
      after.add(List.copyOf(waits));
      feeds.add(writers);
      stages.add(waits.stream().mapToInt(earlier -> stages.get(earlier) + 1).max().orElse(0));
      waits.forEach(unawaited::remove);
      unawaited.add(position);
      for (TableName table : task.reads()) {
        readersSince.computeIfAbsent(table, unused -> new ArrayList<>()).add(position);
      }
      if (task.writes().isPresent()) {
        lastWriter.put(task.writes().get(), position);
      }
      barrier = task.unknown().isPresent() ? position : barrier;
    }
  }

  /**
   * The tasks that this one waits for directly: read after write, write after read, write after
   * write.
   */
  public List<Integer> after(int task) {
    return after.get(task);
  }

  /** How many tasks the longest chain before this one has. */
  public int stage(int task) {
    return stages.get(task);
  }

  /** These tasks, and all whose results they may use. */
  public BitSet upstream(BitSet tasks) {
    var found = (BitSet) tasks.clone();
    for (int task = found.length() - 1; task >= 0; task = found.previousSetBit(task - 1)) {
      feeds.get(task).forEach(found::set);
    }
    return found;
  }

  /** These tasks, and all that may use their results. */
  public BitSet downstream(BitSet tasks) {
    var found = (BitSet) tasks.clone();
    for (int task = 0; task < feeds.size(); task++) {
      if (feeds.get(task).stream().anyMatch(found::get)) {
        found.set(task);
      }
    }
    return found;
  }
}
