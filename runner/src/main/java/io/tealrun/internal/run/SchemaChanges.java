package io.tealrun.internal.run;

import static java.util.stream.Collectors.toSet;

import io.tealrun.internal.delta.Field;
import io.tealrun.internal.delta.NetChange;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.util.Secrets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Says in short phrases how a {@link NetChange} changes a table's definition. */
final class SchemaChanges {
  /** Properties that Delta keeps for itself. */
  private static final Pattern BOOKKEEPING =
      Pattern.compile(
          "delta\\.(columnMapping\\.maxColumnId|rowTracking\\.materialized.*|inCommitTimestampEnablement.*)");

  private final List<String> phrases = new ArrayList<>();

  private SchemaChanges() {}

  static List<String> of(NetChange change) {
    var changes = new SchemaChanges();
    TableDefinition before = change.before();
    TableDefinition after = change.after().definition();
    changes.compareColumns(change);
    List<String> partitions =
        after.partitionFields().stream()
            .map(column -> change.sourceOf(column).orElse(column).name())
            .toList();
    if (!partitions.equals(before.partitionFields().stream().map(Field::name).toList())) {
      changes.phrases.add(
          partitions.isEmpty()
              ? "remove the partitioning"
              : "partition by " + String.join(", ", after.partitionColumns()));
    }
    changes.compareProperties(before.properties(), after.properties());
    if (!before.description().equals(after.description())) {
      changes.phrases.add("change the description");
    }
    return changes.phrases.stream().map(Secrets::mask).toList();
  }

  private void compareColumns(NetChange change) {
    List<Field> kept = new ArrayList<>();
    for (Field column : change.after().definition().schema().fields()) {
      Field old = change.sourceOf(column).orElse(null);
      if (old == null) {
        phrases.add(
            "add column "
                + column.name()
                + " "
                + column.type().sql()
                + (column.nullable() ? "" : " NOT NULL"));
      } else {
        kept.add(old);
        compare(old, column);
      }
    }
    Set<String> names = kept.stream().map(Field::name).collect(toSet());
    List<Field> earlier = change.before().schema().fields();
    phrases.addAll(
        0,
        earlier.stream()
            .filter(old -> !names.contains(old.name()))
            .map(old -> "drop column " + old.name())
            .toList());
    if (!kept.equals(earlier.stream().filter(old -> names.contains(old.name())).toList())) {
      phrases.add("reorder the columns");
    }
  }

  private void compare(Field old, Field column) {
    String name = column.name();
    if (!old.name().equals(name)) {
      phrases.add("rename column " + old.name() + " to " + name);
    }
    if (!old.type().sql().equals(column.type().sql())) {
      phrases.add(
          "change column " + name + " from " + old.type().sql() + " to " + column.type().sql());
    }
    if (old.nullable() != column.nullable()) {
      phrases.add((column.nullable() ? "drop" : "set") + " NOT NULL on " + name);
    }
    if (!old.comment().equals(column.comment())) {
      phrases.add("change the comment on " + name);
    }
  }

  private void compareProperties(Map<String, String> before, Map<String, String> after) {
    Set<String> keys = new TreeSet<>(before.keySet());
    keys.addAll(after.keySet());
    for (String key : keys) {
      String value = after.get(key);
      if (!Objects.equals(before.get(key), value) && !BOOKKEEPING.matcher(key).matches()) {
        phrases.add(value == null ? "unset " + key : "set " + key + " = " + value);
      }
    }
  }
}
