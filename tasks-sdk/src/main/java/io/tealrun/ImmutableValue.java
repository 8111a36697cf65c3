package io.tealrun;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The base of tasks, sources, pipelines and options, whose methods each return a changed copy. It
 * does their copying and comparing, so a field can be added to one without touching its others or
 * its callers. Programs have no need to name it.
 *
 * @param <T> the subclass
 */
public abstract class ImmutableValue<T> {
  private final Map<Attribute<?>, Object> values;
  private final Function<Map<Attribute<?>, Object>, T> constructor;

  ImmutableValue(
      Map<Attribute<?>, Object> values, Function<Map<Attribute<?>, Object>, T> constructor) {
    this.values = values;
    this.constructor = constructor;
  }

  /** A field that has a default, or that every factory sets. */
  @SuppressWarnings("unchecked") // Only with() stores a value, and under an attribute of its type.
  final <V> V get(Attribute<V> field) {
    return (V) requireNonNull(values.getOrDefault(field, field.byDefault), field.name);
  }

  /** A field's value, if it has been set to something other than its default. */
  final <V> Optional<V> stated(Attribute<V> field) {
    Object value = values.get(field);
    return value == null || value.equals(field.byDefault)
        ? Optional.empty()
        : Optional.of(get(field));
  }

  /** A copy with another value, which must be immutable, in one field. */
  final <V> T with(Attribute<V> field, V value) {
    Map<Attribute<?>, Object> changed = new HashMap<>(values);
    changed.put(field, requireNonNull(value, field.name));
    return constructor.apply(changed);
  }

  final <E> T withItem(Attribute<List<E>> field, E item) {
    List<E> more = new ArrayList<>(get(field));
    more.add(item);
    return with(field, List.copyOf(more));
  }

  /** The map keeps its order, and may hold NULL. */
  final <V> T withEntry(Attribute<Map<String, V>> field, String key, @Nullable V value) {
    Map<String, V> more = new LinkedHashMap<>(get(field));
    more.put(key, value);
    return with(field, Collections.unmodifiableMap(more));
  }

  private Map<String, Object> statedByName() {
    Map<String, Object> named = new TreeMap<>();
    for (Attribute<?> field : values.keySet()) {
      stated(field).ifPresent(value -> named.put(field.name, value));
    }
    return named;
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof ImmutableValue<?> that
        && getClass().isInstance(that)
        && statedByName().equals(that.statedByName());
  }

  @Override
  public final int hashCode() {
    return statedByName().hashCode();
  }

  @Override
  public String toString() {
    return getClass().getSimpleName() + statedByName();
  }
}
