package io.tealrun.internal.lineage;

import static java.util.Objects.requireNonNull;

import io.tealrun.internal.catalog.TableName;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which tasks must wait for which, so that any such order gives the tables that listed order gives.
 */
public final class TaskGraph {
  /**
   * Of the tasks that wait for more than this many, the first does so for the rest. Edges then stay
   * linear.
   */
  private static final int MAX_SHARED_WAITS = 32;

  /** Tasks that write one table and need not wait for one another, in listed order. */
  public record Siblings(List<Integer> tasks, int width, BooleanSupplier mayOverlap) {}

  /** The last task to write a table, or the last few if they are disjoint. */
  private static final class Writers {
    final List<Integer> tasks = new ArrayList<>();
    final Set<String> keys = new HashSet<>();
    final List<Integer> readers = new ArrayList<>();
    final @Nullable DisjointWrite first;
    final @Nullable Writers previous;

    Writers(@Nullable DisjointWrite first, @Nullable Writers previous) {
      this.first = first;
      this.previous = previous;
    }

    boolean admit(@Nullable DisjointWrite write, int barrier) {
      return write != null
          && first != null
          && readers.isEmpty()
          && tasks.get(0) > barrier
          && first.family().equals(write.family())
          && !keys.contains(write.key());
    }

    List<Integer> awaitedByReader() {
      return tasks.size() > MAX_SHARED_WAITS && !readers.isEmpty()
          ? List.of(readers.get(0))
          : tasks;
    }

    List<Integer> awaitedByWriter() {
      if (previous == null) {
        return List.of();
      } else if (!tasks.isEmpty()
          && previous.tasks.size() + previous.readers.size() > MAX_SHARED_WAITS) {
        return List.of(tasks.get(0));
      }
      return Stream.concat(previous.tasks.stream(), previous.readers.stream()).toList();
    }
  }

  private final List<List<Integer>> after = new ArrayList<>();

  /** For each task, those whose results it may use. Tasks share the inner lists. */
  private final List<List<List<Integer>>> feeds = new ArrayList<>();

  private final List<Integer> stages = new ArrayList<>();
  private final List<Siblings> siblings = new ArrayList<>();

  public TaskGraph(List<TaskLineage> tasks) {
    this(tasks, Map.of());
  }

  /**
   * Takes time in proportion to the number of reads and writes. {@code disjoint} is by position.
   */
  public TaskGraph(List<TaskLineage> tasks, Map<Integer, DisjointWrite> disjoint) {
    Map<TableName, Writers> last = new HashMap<>();
    Set<Integer> unawaited = new LinkedHashSet<>();
    int barrier = -1;
    for (int position = 0; position < tasks.size(); position++) {
      TaskLineage task = tasks.get(position);
      Set<Integer> waits = new TreeSet<>();
      List<List<Integer>> sources = new ArrayList<>();
      for (TableName table : task.reads()) {
        Writers writers = last.computeIfAbsent(table, unused -> new Writers(null, null));
        waits.addAll(writers.awaitedByReader());
        sources.add(writers.tasks);
      }
      for (TableName table : task.written()) {
        Writers writers = writersFor(last.get(table), disjoint.get(position), barrier);
        waits.addAll(writers.awaitedByWriter());
        if (writers.previous != null) {
          sources.add(writers.previous.tasks);
        }
        writers.tasks.add(position);
        last.put(table, writers);
      }
      if (task.unknown().isPresent()) {
        waits.addAll(unawaited);
        sources.add(List.copyOf(unawaited));
      }
      if (barrier >= 0) {
        sources.add(List.of(barrier));
        int latest = barrier;
        // Waiting for anything after the barrier is waiting for the barrier.
        if (waits.stream().noneMatch(earlier -> earlier > latest)) {
          waits.add(barrier);
        }
      }
      after.add(List.copyOf(waits));
      feeds.add(sources);
      stages.add(waits.stream().mapToInt(earlier -> stages.get(earlier) + 1).max().orElse(0));
      waits.forEach(unawaited::remove);
      unawaited.add(position);
      for (TableName table : task.reads()) {
        requireNonNull(last.get(table)).readers.add(position);
      }
      barrier = task.unknown().isPresent() ? position : barrier;
    }
  }

  /** The writers that a write joins: the table's last ones, or else new ones that follow them. */
  private Writers writersFor(@Nullable Writers last, @Nullable DisjointWrite write, int barrier) {
    Writers writers = last != null && last.admit(write, barrier) ? last : new Writers(write, last);
    if (write != null) {
      writers.keys.add(write.key());
      if (writers.keys.size() == 2) {
        siblings.add(
            new Siblings(
                Collections.unmodifiableList(writers.tasks), write.width(), write.mayOverlap()));
      }
    }
    return writers;
  }

  /**
   * The tasks that this one waits for directly: read after write, write after read, write after
   * write.
   */
  public List<Integer> after(int task) {
    return after.get(task);
  }

  public List<Siblings> siblings() {
    return List.copyOf(siblings);
  }

  /** How many tasks the longest chain before this one has. */
  public int stage(int task) {
    return stages.get(task);
  }

  /** These tasks, and all whose results they may use. */
  public BitSet upstream(BitSet tasks) {
    var found = (BitSet) tasks.clone();
    Set<List<Integer>> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    for (int task = found.length() - 1; task >= 0; task = found.previousSetBit(task - 1)) {
      for (List<Integer> sources : feeds.get(task)) {
        if (seen.add(sources)) {
          sources.forEach(found::set);
        }
      }
    }
    return found;
  }

  /** These tasks, and all that may use their results. */
  public BitSet downstream(BitSet tasks) {
    var found = (BitSet) tasks.clone();
    IdentityHashMap<List<Integer>, Boolean> reached = new IdentityHashMap<>();
    for (int task = 0; task < feeds.size(); task++) {
      for (List<Integer> sources : feeds.get(task)) {
        if (reached.computeIfAbsent(sources, all -> all.stream().anyMatch(found::get))) {
          found.set(task);
        }
      }
    }
    return found;
  }
}
