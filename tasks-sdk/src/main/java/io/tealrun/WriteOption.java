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
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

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
    CHECKS,
    /** A {@code String} that is taken as it is. */
    TEXT,
    /** A {@code Map<String, String>} of comments, by the names of columns. */
    COMMENTS,
    /** A {@code List<String>} of the names of tasks. */
    TASKS
  }

  final Attribute<T> attribute;
  final UnaryOperator<T> checkedCopy;
  private final Kind kind;
  private final List<Mode> modes;
  private final boolean required;

  private WriteOption(
      Attribute<T> attribute,
      Kind kind,
      UnaryOperator<T> checkedCopy,
      List<Mode> modes,
      boolean required) {
    this.attribute = attribute;
    this.kind = kind;
    this.checkedCopy = checkedCopy;
    this.modes = modes;
    this.required = required;
  }

  /** Stating {@code byDefault} is the same as leaving the option out. */
  private static <T> WriteOption<T> of(
      String name, Kind kind, @Nullable T byDefault, UnaryOperator<T> checkedCopy) {
    return new WriteOption<>(
        new Attribute<>(name, byDefault), kind, checkedCopy, List.of(Mode.values()), false);
  }

  static WriteOption<Boolean> flag(String name) {
    return of(name, Kind.FLAG, false, on -> on);
  }

  static WriteOption<List<String>> columns(String name) {
    return of(name, Kind.COLUMNS, List.of(), columns -> distinct(name, columns));
  }

  static WriteOption<List<String>> tasks(String name) {
    return of(name, Kind.TASKS, List.of(), List::copyOf);
  }

  static WriteOption<String> template(String name) {
    return of(name, Kind.TEMPLATE, null, text -> text);
  }

  static WriteOption<Map<String, String>> properties(String name) {
    return of(name, Kind.PROPERTIES, Map.of(), WriteOption::sortedProperties);
  }

  static WriteOption<String> text(String name) {
    return of(name, Kind.TEXT, null, text -> text);
  }

  static WriteOption<Map<String, String>> comments(String name) {
    return of(
        name,
        Kind.COMMENTS,
        Map.of(),
        comments -> {
          distinct(name, List.copyOf(comments.keySet()));
          return Collections.unmodifiableMap(new TreeMap<>(Map.copyOf(comments)));
        });
  }

  static WriteOption<List<Check>> checks(String name) {
    return of(name, Kind.CHECKS, List.of(), List::copyOf);
  }

  /** The same option, for which an empty value differs from none. */
  WriteOption<T> evenIfEmpty() {
    return new WriteOption<>(new Attribute<>(name()), kind, checkedCopy, modes, required);
  }

  /** The same option, which other modes refuse. */
  WriteOption<T> onlyFor(Mode... allowed) {
    return new WriteOption<>(attribute, kind, checkedCopy, List.of(allowed), false);
  }

  /** The same option, which these modes need and the others refuse. */
  WriteOption<T> requiredBy(Mode... needing) {
    return new WriteOption<>(attribute, kind, checkedCopy, List.of(needing), true);
  }

  /** Its key in a pipeline file, such as {@code sort_by}. */
  public String name() {
    return attribute.name;
  }

  public Kind kind() {
    return kind;
  }

  /** Why it may not be set, or left out, in this mode. */
  Optional<String> mismatch(Mode mode, boolean isSet) {
    if (isSet && mode == Mode.VIEW && kind != Kind.CHECKS) {
      return Optional.of(name() + " does not apply to mode view, which writes no table.");
    } else if (isSet && !modes.contains(mode)) {
      String allowed = modes.stream().map(Mode::label).collect(joining(" or "));
      return Optional.of(name() + " is for mode " + allowed + ", not " + mode.label() + ".");
    } else if (!isSet && required && modes.contains(mode)) {
      return Optional.of("Mode " + mode.label() + " needs a " + name() + ".");
    }
    return Optional.empty();
  }

  private static List<String> distinct(String option, List<String> columns) {
    Set<String> seen = new HashSet<>();
    for (String column : columns) {
      if (!seen.add(column.toLowerCase(Locale.ROOT))) {
        throw new InvalidPipelineException(option + " names " + column + " twice.");
      }
    }
    return List.copyOf(columns);
  }

  static Map<String, String> sortedProperties(Map<String, String> properties) {
    if (properties.keySet().stream().anyMatch(String::isBlank)) {
      throw new InvalidPipelineException("A table property needs a name.");
    }
    return Collections.unmodifiableMap(new TreeMap<>(Map.copyOf(properties)));
  }

  @Override
  public String toString() {
    return name();
  }
}
