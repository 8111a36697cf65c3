package io.tealrun.internal.delta;

import io.tealrun.TealrunException;
import io.tealrun.internal.delta.DeltaType.Struct;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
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

  /** Whether two definitions choose their columns by the same list. */
  static boolean haveSameList(TableDefinition one, TableDefinition other) {
    return named(one).equals(named(other));
  }

  /** The definition whose list follows a column to its new name; without one, leaves it out. */
  static TableDefinition renaming(
      TableDefinition definition, List<String> column, Optional<String> newName) {
    String list = definition.properties().get(NAMED);
    if (list == null) {
      return definition;
    }
    List<String> items = new ArrayList<>();
    for (MatchResult item : LIST_ITEM.matcher(list).results().toList()) {
      List<String> path = new ArrayList<>(SparkNames.parts(item.group()));
      if (!FieldPath.isWithin(path, column)) {
        items.add(item.group());
      } else if (newName.isPresent()) {
        path.set(column.size() - 1, newName.get());
        items.add(SparkNames.dotted(path));
      }
    }
    return definition.withProperties(Map.of(NAMED, String.join(",", items).strip()));
  }

  private static List<String> named(TableDefinition definition) {
    return LIST_ITEM
        .matcher(definition.properties().getOrDefault(NAMED, ""))
        .results()
        .map(
            item ->
                item.group().contains("`")
                    ? String.join(".", SparkNames.parts(item.group()))
                    : item.group().strip())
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
