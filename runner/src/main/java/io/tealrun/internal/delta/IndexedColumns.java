package io.tealrun.internal.delta;

import io.tealrun.TealrunException;
import io.tealrun.internal.delta.DeltaType.Struct;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Which columns of a table get statistics. */
public final class IndexedColumns {
  private static final String NAMED = "delta.dataSkippingStatsColumns";
  private static final String COUNT = "delta.dataSkippingNumIndexedCols";
  private static final Pattern LIST_ITEM = Pattern.compile("(?:`[^`]*`|[^,`])++");

  /** A column, or a struct's field, that is not itself a struct. */
  public record Leaf(String name, List<String> physicalPath, DeltaType type) {
    boolean isAt(List<String> path) {
      return String.join("\0", physicalPath).equalsIgnoreCase(String.join("\0", path));
    }

    boolean isWithin(String column) {
      return (name + ".").regionMatches(true, 0, column + ".", 0, column.length() + 1);
    }
  }

  private IndexedColumns() {}

  /** Those that the properties choose, and the clustering columns, which must always have them. */
  public static List<Leaf> of(TableDefinition definition) {
    List<Leaf> leaves = leaves(definition.dataSchema(), "", List.of()).toList();
    Set<Leaf> chosen = new HashSet<>(chosen(leaves, definition));
    return leaves.stream()
        .filter(
            leaf ->
                chosen.contains(leaf)
                    || definition.clusteringColumns().stream().anyMatch(leaf::isAt))
        .toList();
  }

  private static List<Leaf> chosen(List<Leaf> leaves, TableDefinition definition) {
    if (definition.properties().containsKey(NAMED)) {
      List<String> named = named(definition);
      return leaves.stream().filter(leaf -> named.stream().anyMatch(leaf::isWithin)).toList();
    }
    int count = Integer.parseInt(definition.properties().getOrDefault(COUNT, "32"));
    return leaves.stream().limit(count < 0 ? Long.MAX_VALUE : count).toList();
  }

  /** Refuses a list that names what is not there, after which Spark could not alter the table. */
  public static void check(TableDefinition definition) {
    for (String column : named(definition)) {
      if (leaves(definition.dataSchema(), "", List.of()).noneMatch(leaf -> leaf.isWithin(column))) {
        throw new TealrunException(
            "Property "
                + NAMED
                + " names "
                + column
                + ", which is not a column of the data files. Set the property without it.");
      }
    }
  }

  private static List<String> named(TableDefinition definition) {
    return LIST_ITEM
        .matcher(definition.properties().getOrDefault(NAMED, ""))
        .results()
        .map(item -> item.group().strip().replace("`", ""))
        .filter(name -> !name.isEmpty())
        .toList();
  }

  private static Stream<Leaf> leaves(Struct struct, String prefix, List<String> parents) {
    return struct.fields().stream()
        .flatMap(
            field -> {
              List<String> path =
                  Stream.concat(parents.stream(), Stream.of(field.physicalName())).toList();
              return field.type() instanceof Struct nested
                  ? leaves(nested, prefix + field.name() + ".", path)
                  : Stream.of(new Leaf(prefix + field.name(), path, field.type()));
            });
  }
}
