package io.tealrun.internal.config;

import io.tealrun.Check;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Reads a task's {@code checks}. */
public final class ChecksReader {
  private static final List<String> KINDS =
      List.of("not_null", "unique", "accepted_values", "references", "min_rows", "sql");
  private static final List<String> SETTINGS = List.of("name", "on_failure");

  private ChecksReader() {}

  public static List<Check> read(YamlValue list) {
    List<Check> checks = new ArrayList<>();
    for (YamlValue item : list.list()) {
      YamlMap entry = item.map();
      entry.allowOnly(Stream.concat(KINDS.stream(), SETTINGS.stream()).toList());
      List<Check> conditions = new ArrayList<>();
      entry.without(SETTINGS).forEach((kind, value) -> add(kind, value, conditions));
      if (conditions.isEmpty() && SETTINGS.stream().anyMatch(key -> entry.get(key).isPresent())) {
        throw item.error(
            "name and on_failure belong to a check, as in {not_null: [id], on_failure: warn}.");
      }
      conditions.forEach(
          condition -> checks.add(item.locating(() -> configured(condition, entry))));
    }
    return checks;
  }

  private static void add(String kind, YamlValue value, List<Check> checks) {
    switch (kind) {
      case "not_null" -> checks.add(Check.notNull(WriteOptionsReader.columns(value)));
      case "unique" -> checks.add(Check.unique(WriteOptionsReader.columns(value)));
      case "references" -> checks.addAll(references(value));
      case "min_rows" -> checks.add(Check.minRows(value.positiveInt()));
      case "sql" -> checks.add(Check.sql(value.template()));
      default -> value.map().forEach((column, list) -> checks.add(accepted(column, list)));
    }
  }

  private static Check accepted(String column, YamlValue list) {
    return Check.acceptedValues(
        column, list.list().stream().map(YamlValue::argument).filter(Objects::nonNull).toArray());
  }

  private static Check configured(Check condition, YamlMap entry) {
    Map<String, Check.OnFailure> actions = new LinkedHashMap<>();
    for (Check.OnFailure action : Check.OnFailure.values()) {
      actions.put(action.name().toLowerCase(Locale.ROOT), action);
    }
    Check named = entry.get("name").map(name -> condition.named(name.freeText())).orElse(condition);
    return entry
        .get("on_failure")
        .map(action -> named.onFailure(action.choice(actions)))
        .orElse(named);
  }

  /** Columns that refer to different columns of one table are one key. */
  private static List<Check> references(YamlValue value) {
    Map<String, List<Check.References>> byTable = new LinkedHashMap<>();
    value
        .map()
        .forEach(
            (column, target) -> {
              var single =
                  (Check.References)
                      target.locating(() -> Check.references(column, target.freeText()));
              byTable
                  .computeIfAbsent(
                      single.table().toLowerCase(Locale.ROOT), table -> new ArrayList<>())
                  .add(single);
            });
    if (byTable.isEmpty()) {
      throw value.error("references needs at least one column, as in {customer_id: customers.id}.");
    }
    List<Check> checks = new ArrayList<>();
    for (List<Check.References> parts : byTable.values()) {
      String table = parts.get(0).table();
      List<String> keys = parts.stream().map(part -> part.keys().get(0)).toList();
      long distinct = keys.stream().map(key -> key.toLowerCase(Locale.ROOT)).distinct().count();
      if (distinct == 1) {
        checks.addAll(parts);
      } else if (distinct == keys.size()) {
        checks.add(
            Check.references(
                parts.stream().map(part -> part.columns().get(0)).toList(), table, keys));
      } else {
        throw value.error(
            "It is not clear which of these columns make one key of "
                + table
                + ". Give each key a check of its own.");
      }
    }
    return checks;
  }
}
