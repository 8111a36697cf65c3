package io.tealrun.internal.run;

import io.tealrun.ForEachTask;
import io.tealrun.JavaTask;
import io.tealrun.TealrunException;
import io.tealrun.internal.sql.Literals;
import io.tealrun.internal.tasks.JavaCompilation;
import io.tealrun.internal.tasks.TaskFile;
import io.tealrun.internal.tasks.TaskFolder;
import io.tealrun.internal.util.Secrets;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One {@code for_each} while its iterations are resolved: names them, and keeps what they share.
 */
final class Loop {
  private static final int LONGEST_LABEL = 80;

  /** What would end a name, part the names of a selection, or not show. */
  private static final Pattern RESERVED = Pattern.compile("[/,\\[\\]%#\\p{Cntrl}]");

  /**
   * One iteration, with all that it runs.
   *
   * @param outermost the loop that it is part of, through any child pipelines
   * @param number tells it from the other iterations within that loop
   */
  record Turn(Loop outermost, int number) {}

  private final String name;
  private final Map<String, Map<@Nullable Object, String>> labels = new HashMap<>();
  private final Map<String, Integer> replaced = new HashMap<>();
  private final Map<String, TaskFile> files = new HashMap<>();
  private final Map<TaskFile, JavaTask> compiled = new HashMap<>();
  private int turns;

  /** Refuses values that cannot be told apart. {@code name} is the task's in the run. */
  Loop(String name, ForEachTask task) {
    this.name = name;
    Set<String> suffixes = new HashSet<>();
    for (ForEachTask.Iteration iteration : task.iterations()) {
      if (!suffixes.add(suffix(iteration))) {
        throw new TealrunException(
            "for_each would run %s%s twice. Remove the repeated value."
                .formatted(name, suffix(iteration)));
      }
    }
  }

  /** What follows the task's name in an iteration, as in {@code [2024-03-01][north]}. */
  String suffix(ForEachTask.Iteration iteration) {
    var suffix = new StringBuilder();
    iteration
        .values()
        .forEach(
            (parameter, value) -> {
              Map<@Nullable Object, String> known =
                  labels.computeIfAbsent(parameter, unused -> new HashMap<>());
              int ordinal = known.size() + 1;
              suffix
                  .append('[')
                  .append(known.computeIfAbsent(value, unused -> label(parameter, value, ordinal)))
                  .append(']');
            });
    return suffix.toString();
  }

  /** A value that is long, or may hold a secret as a URL may, goes by its place in the list. */
  private String label(String parameter, @Nullable Object value, int ordinal) {
    if (value instanceof Collection
        || value instanceof Map
        || (value != null && value.getClass().isArray())) {
      throw new TealrunException(
          "%s: Each value of %s in for_each must be a single value, and not a list or a map."
              .formatted(name, parameter));
    }
    String text = value == null ? "null" : Literals.text(value);
    if (text.length() > LONGEST_LABEL || text.contains("://") || Secrets.appearIn(text)) {
      return "#" + ordinal;
    }
    return RESERVED
        .matcher(text)
        .replaceAll(
            found ->
                "%" + HexFormat.of().withUpperCase().toHexDigits((byte) found.group().charAt(0)));
  }

  Turn nextTurn() {
    return new Turn(this, turns++);
  }

  /**
   * Notes that an iteration replaces something other than a table, and says whether another has.
   */
  boolean replacesAgain(String target, Turn turn) {
    return replaced.computeIfAbsent(target, unused -> turn.number()) != turn.number();
  }

  /** A task folder that reads each file once, so that all iterations run the same text. */
  TaskFolder caching(TaskFolder folder) {
    return fileName -> files.computeIfAbsent(fileName, folder::read);
  }

  JavaTask compile(TaskFile source) {
    return compiled.computeIfAbsent(source, JavaCompilation::compile);
  }
}
