package io.tealrun.internal.write;

import io.tealrun.TealrunException;
import io.tealrun.internal.delta.DeltaType;
import io.tealrun.internal.delta.DeltaType.Struct;
import io.tealrun.internal.delta.TableDefinition;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Which columns of a table get statistics. */
final class IndexedColumns {
  private static final String NAMED = "delta.dataSkippingStatsColumns";
  private static final String COUNT = "delta.dataSkippingNumIndexedCols";
  private static final Pattern LIST_ITEM = Pattern.compile("(?:`[^`]*`|[^,`])++");

  /** A column, or a struct's field, that is not itself a struct. */
  record Leaf(String name, List<String> physicalPath, DeltaType type) {
    boolean isWithin(String column) {
      return (name + ".").regionMatches(true, 0, column + ".", 0, column.length() + 1);
    }
  }

  private IndexedColumns() {}

  static List<Leaf> of(TableDefinition definition) {
    Stream<Leaf> leaves = leaves(definition.dataSchema(), "", List.of());
    if (definition.properties().containsKey(NAMED)) {
      List<String> named = named(definition);
      return leaves.filter(leaf -> named.stream().anyMatch(leaf::isWithin)).toList();
    }
    int count = Integer.parseInt(definition.properties().getOrDefault(COUNT, "32"));
    return leaves.limit(count < 0 ? Long.MAX_VALUE : count).toList();
  }

  /** Refuses a list that names what is not there, after which Spark could not alter the table. */
  static void check(TableDefinition definition) {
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
