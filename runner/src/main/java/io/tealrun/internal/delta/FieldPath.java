package io.tealrun.internal.delta;

import io.tealrun.TealrunException;
import io.tealrun.internal.delta.DeltaType.Struct;
import io.tealrun.internal.sql.Suggestions;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The way to a column, or to a field at any depth, by which it can be changed. It passes through a
 * list as {@code element}, and through a map as {@code key} or {@code value}.
 *
 * @param steps the column first; none stands for the table itself
 */
public record FieldPath(Struct schema, List<Field> steps) {
  /** The column or struct's field of these names, ignoring case. */
  public static Optional<FieldPath> find(Struct schema, List<String> names) {
    FieldPath path = follow(schema, names);
    return path.steps.size() == names.size() && path.parent().type() instanceof Struct
        ? Optional.of(path)
        : Optional.empty();
  }

  /** As {@link #find}, for one that must be there. */
  public static FieldPath of(Struct schema, List<String> names) {
    return find(schema, names).orElseThrow(() -> missing(schema, names));
  }

  /** The struct, or the table itself, in which a field of these names would be. */
  public static FieldPath parentOf(Struct schema, List<String> names) {
    List<String> leading = names.subList(0, names.size() - 1);
    FieldPath parent = follow(schema, leading);
    if (parent.steps.size() < leading.size()) {
      throw missing(schema, leading);
    } else if (!(parent.type() instanceof Struct)) {
      throw new TealrunException(
          "Column %s is %s, not a struct.".formatted(parent, parent.type().sql()));
    }
    return parent;
  }

  /** Goes as far as the names lead. */
  private static FieldPath follow(Struct schema, List<String> names) {
    var path = new FieldPath(schema, List.of());
    for (String name : names) {
      Optional<Field> next = new Struct(path.type().parts()).field(name);
      if (next.isEmpty()) {
        break;
      }
      path = new FieldPath(schema, Stream.concat(path.steps.stream(), next.stream()).toList());
    }
    return path;
  }

  private static TealrunException missing(Struct schema, List<String> names) {
    FieldPath reached = follow(schema, names);
    if (reached.steps.size() == names.size()) {
      return new TealrunException(
          "%s is a part of a list or map, not a field. Name %s."
              .formatted(reached, reached.parent()));
    }
    List<String> known = reached.type().parts().stream().map(Field::name).toList();
    return new TealrunException(
        "It has no column %s.%s"
            .formatted(
                String.join(".", names),
                Suggestions.didYouMean(names.get(reached.steps.size()), known)));
  }

  public Field field() {
    return steps.get(steps.size() - 1);
  }

  public DeltaType type() {
    return steps.isEmpty() ? schema : field().type();
  }

  public boolean isNested() {
    return steps.size() > 1;
  }

  FieldPath parent() {
    return new FieldPath(schema, steps.subList(0, steps.size() - 1));
  }

  /** The names of the columns and fields on the way, as Spark's expressions spell it. */
  List<String> fieldNames() {
    return IntStream.range(0, steps.size())
        .filter(i -> i == 0 || steps.get(i - 1).type() instanceof Struct)
        .mapToObj(i -> steps.get(i).name())
        .toList();
  }

  /** The schema with another field in this one's place. */
  public Struct replacedBy(Field other) {
    FieldPath parent = parent();
    return parent.withParts(
        parent.type().parts().stream().map(part -> part.equals(field()) ? other : part).toList());
  }

  /** The schema in which this has other {@linkplain DeltaType#parts parts}. */
  public Struct withParts(List<Field> parts) {
    return steps.isEmpty()
        ? new Struct(parts)
        : replacedBy(field().evolvedTo(type().withParts(parts)));
  }

  /** Whether a path is that of {@code outer}, or of something inside it. Case is ignored. */
  static boolean isWithin(List<String> path, List<String> outer) {
    return path.size() >= outer.size()
        && IntStream.range(0, outer.size())
            .allMatch(i -> path.get(i).equalsIgnoreCase(outer.get(i)));
  }

  @Override
  public String toString() {
    return String.join(".", steps.stream().map(Field::name).toList());
  }
}
