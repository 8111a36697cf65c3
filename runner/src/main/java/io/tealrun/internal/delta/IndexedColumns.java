package io.tealrun.internal.delta;

import io.tealrun.TealrunException;
import io.tealrun.internal.delta.DeltaType.Struct;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Which columns of a table get statistics. */
public final class IndexedColumns {
  private static final String NAMED = "delta.dataSkippingStatsColumns";
  private static final String COUNT = "delta.dataSkippingNumIndexedCols";
  private static final Pattern LIST_ITEM = Pattern.compile("(?:`[^`]*`|[^,`])++");

  private IndexedColumns() {}

  /** Those that the properties choose, and the clustering columns, which must always have them. */
  public static List<ColumnPath> of(TableDefinition definition) {
    List<ColumnPath> leaves = leaves(definition);
    Set<ColumnPath> chosen = new HashSet<>(chosen(leaves, definition));
    return leaves.stream()
        .filter(
            leaf ->
                chosen.contains(leaf)
                    || definition.clusteringColumns().stream().anyMatch(leaf::isAt))
        .toList();
  }

  private static List<ColumnPath> chosen(List<ColumnPath> leaves, TableDefinition definition) {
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
      if (leaves(definition).stream().noneMatch(leaf -> leaf.isWithin(column))) {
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

  /** The columns and fields of the data files that are not themselves structs. */
  private static List<ColumnPath> leaves(TableDefinition definition) {
    return ColumnPath.allIn(definition.dataSchema())
        .filter(path -> !(path.type() instanceof Struct))
        .toList();
  }
}
