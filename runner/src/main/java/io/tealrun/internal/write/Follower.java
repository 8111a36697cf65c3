package io.tealrun.internal.write;

import io.tealrun.QueryException;
import io.tealrun.WriteOptions;
import io.tealrun.internal.write.OffsetState.Offset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * A task that reads {@code changes}, as its run knows it. Offsets go by a task's name, so this
 * tells a task that has been renamed, which must not start from all rows again, from one that is
 * new.
 *
 * @param author whose {@link #notes} may say which it is
 * @param sql all its SQL, if that is known beforehand
 * @param pipeline its pipeline's name, if it has one and no earlier step can alter what the SQL
 *     means
 * @param isListed whether the pipeline has a task of a name that may take changes into the table
 * @param successorsOf the pipeline's tasks that name a task under {@code renamed_from}
 */
public record Follower(
    Author author,
    Optional<String> sql,
    Optional<String> pipeline,
    Predicate<String> isListed,
    Function<String, List<String>> successorsOf) {
  private static final String RENAMED_FROM = "renamedFrom";
  private static final String ALONGSIDE = "alongside";

  /** What a write's options say of other tasks. No name holds a comma. */
  public static Map<String, String> notes(WriteOptions options) {
    Map<String, String> notes = new HashMap<>();
    notes.put(RENAMED_FROM, String.join(",", options.renamedFrom()));
    notes.put(ALONGSIDE, String.join(",", options.alongside()));
    notes.values().removeIf(String::isEmpty);
    return notes;
  }

  /**
   * The offsets that it has under earlier names, if they agree on where it is to go on.
   *
   * @param first the offset that it would commit, as its first for that source
   * @param others those of other names for the same source
   */
  List<Offset> formerOffsets(Offset first, List<Offset> others) {
    List<Offset> former =
        others.stream()
            .filter(other -> !areSiblings(first, other))
            .filter(other -> isDeclared(first, other) || isUnedited(first, other))
            .toList();
    return former.stream().map(Offset::version).distinct().count() == 1 ? former : List.of();
  }

  /**
   * Whether a former offset has to stay, because its task was split, and another part has yet to go
   * on from it.
   */
  boolean isAwaited(Offset former, List<Offset> stored) {
    return successorsOf.apply(former.task()).stream()
        .filter(task -> !task.equals(author.ownTask()))
        .filter(task -> valuesOf(task).isEmpty() || valuesOf(task).equals(valuesOf(former.task())))
        .anyMatch(
            task ->
                stored.stream()
                    .noneMatch(offset -> offset.task().equals(task) && offset.hasSourceOf(former)));
  }

  private boolean isDeclared(Offset first, Offset other) {
    return isNamedIn(RENAMED_FROM, other) && goesOnFrom(first, other);
  }

  /** An iteration can go on only from one with its values, or from a task that had its very SQL. */
  private static boolean goesOnFrom(Offset first, Offset other) {
    String values = valuesOf(first.task());
    return values.isEmpty()
        || values.equals(valuesOf(other.task()))
        || first.sql().equals(other.sql());
  }

  private static String valuesOf(String task) {
    int start = task.indexOf('[');
    return start < 0 ? "" : task.substring(start);
  }

  /** The pipeline has lost one name and gained another, for the same SQL. */
  private boolean isUnedited(Offset first, Offset other) {
    return pipeline.isPresent()
        && first.pipeline().equals(other.pipeline())
        && first.sql().equals(other.sql())
        && !isListed.test(other.task());
  }

  private boolean isNamedIn(String note, Offset other) {
    return TaskNames.anyMeans(
        List.of(author.notes().getOrDefault(note, "").split(",", -1)), other.task());
  }

  private static boolean areSiblings(Offset one, Offset other) {
    return TaskNames.family(one.task()).equals(TaskNames.family(other.task()));
  }

  /** Throws unless an offset of the same source is known to be another task's. */
  void checkIsNot(Offset first, Offset other, String table) {
    if (areSiblings(first, other) || isNamedIn(ALONGSIDE, other)) {
      return;
    }
    boolean ofThisRun = other.run().equals(first.run());
    // A new task may have been given its old name, as happens to the statements of a script.
    boolean hadItsSql =
        first.sql().equals(other.earlierSql()) || (!ofThisRun && first.sql().equals(other.sql()));
    if (hadItsSql || !(ofThisRun || isListed.test(other.task()))) {
      String name = TaskNames.withoutValues(other.task());
      String cure =
          isNamedIn(RENAMED_FROM, other) || !goesOnFrom(first, other)
              ? "give it its earlier name and for_each"
              : "give it its earlier name, or say renamed_from: " + name;
      throw new QueryException(
          "Task %s has taken the changes of %s into %s, and %s would start from all rows again. Nothing was committed. If it is the same task, %s. If it is another, say alongside: %s. To load everything again, empty the table with TRUNCATE."
              .formatted(other.task(), first.source(), table, first.task(), cure, name));
    }
  }
}
