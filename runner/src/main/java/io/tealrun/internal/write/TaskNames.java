package io.tealrun.internal.write;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * Compares the names under which tables record what tasks have taken. An iteration's name ends in
 * its values, as {@code daily[north]} does.
 */
public final class TaskNames {
  /** Matches one value in the name of an iteration. */
  public static final Pattern VALUE = Pattern.compile("\\[[^\\]]*\\]");

  private TaskNames() {}

  /** The name that the task would have without {@code for_each}. */
  public static String withoutValues(String task) {
    return VALUE.matcher(task).replaceAll("");
  }

  /** The same for all iterations of one loop, and for no other task. */
  public static String family(String task) {
    return VALUE.matcher(task).replaceAll("[]").toLowerCase(Locale.ROOT);
  }

  /** Whether a name that a user gave means this task. A loop's name means all its iterations. */
  public static boolean means(String given, String task) {
    return given.equalsIgnoreCase(task) || given.equalsIgnoreCase(withoutValues(task));
  }

  public static boolean anyMeans(List<String> given, String task) {
    return given.stream().anyMatch(name -> means(name, task));
  }
}
