package io.tealrun;

import static java.util.stream.Collectors.joining;

import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * Describes one of the {@link WriteOptions}, for code that treats them all alike, as the reader of
 * pipeline files does. To set an option, call its method in {@link Writes}.
 *
 * @param <T> the type of its value, which its {@link Kind} states
 */
public final class WriteOption<T> {
  /** What an option's value is. */
  public enum Kind {
    /** A {@code Boolean}. */
    FLAG,
    /** A {@code List<String>} of distinct column names. */
    COLUMNS,
    /** A {@code String} that may use a task's parameters. */
    TEMPLATE,
    /** A {@code Map<String, String>} of table properties. */
    PROPERTIES,
    /** A {@code List<Check>}. */
    CHECKS
  }

  private final String name;
  private final Kind kind;
  private final UnaryOperator<T> checkedCopy;
  private final Predicate<T> changesNothing;
  private final List<Mode> modes;
  private final boolean required;

  private WriteOption(
      String name,
      Kind kind,
      UnaryOperator<T> checkedCopy,
      Predicate<T> changesNothing,
      List<Mode> modes,
      boolean required) {
    this.name = name;
    this.kind = kind;
    this.checkedCopy = checkedCopy;
    this.changesNothing = changesNothing;
    this.modes = modes;
    this.required = required;
  }

  private static <T> WriteOption<T> of(
      String name, Kind kind, UnaryOperator<T> checkedCopy, Predicate<T> changesNothing) {
    return new WriteOption<>(
        name, kind, checkedCopy, changesNothing, List.of(Mode.values()), /* required= */ false);
  }

  static WriteOption<Boolean> flag(String name) {
    return of(name, Kind.FLAG, on -> on, on -> !on);
  }

  static WriteOption<List<String>> columns(String name) {
    return of(name, Kind.COLUMNS, columns -> distinct(name, columns), List::isEmpty);
  }

  static WriteOption<String> template(String name) {
    return of(name, Kind.TEMPLATE, text -> text, text -> false);
  }

  static WriteOption<Map<String, String>> properties(String name) {
    return of(name, Kind.PROPERTIES, WriteOption::sortedProperties, Map::isEmpty);
  }

  static WriteOption<List<Check>> checks(String name) {
    return of(name, Kind.CHECKS, List::copyOf, List::isEmpty);
  }

  /** The same option, for which an empty value differs from none. */
  WriteOption<T> evenIfEmpty() {
    return new WriteOption<>(name, kind, checkedCopy, value -> false, modes, required);
  }

  /** The same option, which other modes refuse. */
  WriteOption<T> onlyFor(Mode... allowed) {
    return new WriteOption<>(name, kind, checkedCopy, changesNothing, List.of(allowed), false);
  }

  /** The same option, which this mode needs and the others refuse. */
  WriteOption<T> requiredBy(Mode mode) {
    return new WriteOption<>(name, kind, checkedCopy, changesNothing, List.of(mode), true);
  }

  /** Its key in a pipeline file, such as {@code sort_by}. */
  public String name() {
    return name;
  }

  public Kind kind() {
    return kind;
  }

  /** The value as it is kept; empty if stating it is the same as leaving the option out. */
  Optional<T> accept(T value) {
    return changesNothing.test(value) ? Optional.empty() : Optional.of(checkedCopy.apply(value));
  }

  /** Why it may not be set, or left out, in this mode. */
  Optional<String> mismatch(Mode mode, boolean isSet) {
    if (isSet && !modes.contains(mode)) {
      String allowed = modes.stream().map(Mode::label).collect(joining(" or "));
      return Optional.of(name + " is for mode " + allowed + ", not " + mode.label() + ".");
    } else if (!isSet && required && modes.contains(mode)) {
      return Optional.of("Mode " + mode.label() + " needs a " + name + ".");
    }
    return Optional.empty();
  }

  private static List<String> distinct(String option, List<String> columns) {
    Set<String> seen = new HashSet<>();
    for (String column : columns) {
      if (!seen.add(column.toLowerCase(Locale.ROOT))) {
        throw new TealrunException(option + " names " + column + " twice.");
      }
    }
    return List.copyOf(columns);
  }

  private static Map<String, String> sortedProperties(Map<String, String> properties) {
    if (properties.keySet().stream().anyMatch(String::isBlank)) {
      throw new TealrunException("A table property needs a name.");
    }
    return Collections.unmodifiableMap(new TreeMap<>(Map.copyOf(properties)));
  }

  @Override
  public String toString() {
    return name;
  }
}
