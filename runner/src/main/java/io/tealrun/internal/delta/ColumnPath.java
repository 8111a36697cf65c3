package io.tealrun.internal.delta;

import io.tealrun.internal.delta.DeltaType.Struct;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A column, or a field at any depth of structs.
 *
 * @param name the names that lead to it, joined by dots
 */
public record ColumnPath(String name, List<String> physicalPath, Field field) {
  public static ColumnPath of(Field column) {
    return new ColumnPath(column.name(), List.of(column.physicalName()), column);
  }

  /** All of a schema's, with each struct before its fields. */
  public static Stream<ColumnPath> allIn(Struct schema) {
    return schema.fields().stream().flatMap(column -> of(column).withDescendants());
  }

  public DeltaType type() {
    return field.type();
  }

  /** Its field of that name, if it is a struct that has one. */
  public Optional<ColumnPath> child(String childName) {
    return type() instanceof Struct struct
        ? struct.field(childName).map(this::to)
        : Optional.empty();
  }

  public boolean isAt(List<String> path) {
    return String.join("\0", physicalPath).equalsIgnoreCase(String.join("\0", path));
  }

  boolean isWithin(String column) {
    return (name + ".").regionMatches(true, 0, column + ".", 0, column.length() + 1);
  }

  private Stream<ColumnPath> withDescendants() {
    List<Field> fields = type() instanceof Struct struct ? struct.fields() : List.of();
    return Stream.concat(
        Stream.of(this), fields.stream().flatMap(child -> to(child).withDescendants()));
  }

  private ColumnPath to(Field child) {
    List<String> path =
        Stream.concat(physicalPath.stream(), Stream.of(child.physicalName())).toList();
    return new ColumnPath(name + "." + child.name(), path, child);
  }
}
