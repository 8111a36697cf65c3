package io.tealrun.internal.config;

import io.tealrun.internal.storage.Location.Entry;
import io.tealrun.spi.ParameterMap;
import java.util.AbstractMap;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The parameters of a pipeline that was read from a file. They remember which names are the file's
 * and which a caller gave, so that a run can tell a mistyped name. Immutable.
 */
public final class FileParameters extends AbstractMap<String, @Nullable Object>
    implements ParameterMap {
  private final Map<String, @Nullable Object> values;
  private final Set<String> declared;
  private final Set<String> used;
  private final Set<String> given;

  FileParameters(
      Map<String, @Nullable Object> values,
      Set<String> declared,
      Set<String> used,
      Set<String> given) {
    this.values = Collections.unmodifiableMap(new LinkedHashMap<>(values));
    this.declared = Set.copyOf(declared);
    this.used = Set.copyOf(used);
    this.given = Set.copyOf(given);
  }

  /** The names under {@code params}, of the file and of its tasks. */
  public Set<String> declared() {
    return declared;
  }

  /** The names that were replaced in the file's values as it was read. */
  public Set<String> used() {
    return used;
  }

  /** The names that the caller gave a value. */
  public Set<String> given() {
    return given;
  }

  /** The same, and one more value from the caller. */
  @Override
  public FileParameters with(String name, @Nullable Object value) {
    Map<String, @Nullable Object> more = new LinkedHashMap<>(values);
    more.put(name, value);
    Set<String> names = new HashSet<>(given);
    names.add(name);
    return new FileParameters(more, declared, used, names);
  }

  @Override
  public Set<Entry<String, @Nullable Object>> entrySet() {
    return values.entrySet();
  }
}
