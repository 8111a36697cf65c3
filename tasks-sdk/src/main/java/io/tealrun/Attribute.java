package io.tealrun;

import org.jspecify.annotations.Nullable;

/**
 * Names one field of an {@link ImmutableValue}.
 *
 * @param <V> the type of the field
 */
final class Attribute<V> {
  final String name;
  final @Nullable V byDefault;

  /** A field that is absent until it is set. */
  Attribute(String name) {
    this(name, null);
  }

  Attribute(String name, @Nullable V byDefault) {
    this.name = name;
    this.byDefault = byDefault;
  }
}
