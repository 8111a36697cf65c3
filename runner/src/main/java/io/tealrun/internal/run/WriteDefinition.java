package io.tealrun.internal.run;

import static java.util.stream.Collectors.joining;

import io.tealrun.Check;
import io.tealrun.WriteOptions;
import io.tealrun.internal.sql.TableStatement;
import io.tealrun.internal.sql.Token;
import io.tealrun.internal.write.WriteRequest;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Spells out all that decides what a write does, other than data. Fingerprints and run logs store
 * digests of this text, so not a character of it may change for a write that was possible before.
 */
public record WriteDefinition(WriteRequest write) {
  /** The options that {@link #options} spells out even when they are not set. Never add one. */
  private static final Set<String> ALWAYS_SPELLED =
      Set.of(
          "timestamp_ntz",
          "partition_by",
          "sort_by",
          "merge_schema",
          "properties",
          "key",
          "insert_only",
          "where",
          "batch_id",
          "checks");

  /** Its SQL without comments and layout, which change no result. */
  String sql() {
    return write.statements().stream()
        .map(part -> part.tokens().stream().map(Token::text).collect(joining(" ")))
        .collect(joining(";"));
  }

  String options() {
    WriteOptions options = write.options();
    return "%s.%s WriteOptions[mode=%s, timestampNtz=%s, partitionBy=%s, sortBy=%s, mergeSchema=%s, properties={%s}, key=%s, insertOnly=%s, where=%s, batchId=%s, checks=%s%s] %s%s"
        .formatted(
            write.table().lakehouse().map(name -> name + ".").orElse("") + write.table().schema(),
            write.table().table(),
            options.mode().name(),
            options.timestampNtz(),
            optional(options.partitionBy().map(WriteDefinition::list)),
            list(options.sortBy()),
            options.mergeSchema(),
            options.properties().entrySet().stream()
                .map(property -> property.getKey() + "=" + property.getValue())
                .collect(joining(", ")),
            list(options.key()),
            options.insertOnly(),
            optional(options.where()),
            optional(options.batchId()),
            list(options.checks().stream().map(WriteDefinition::check).toList()),
            laterOptions(options),
            optional(write.batch()),
            write.statement().map(WriteDefinition::statement).orElse(""));
  }

  public String text() {
    return sql() + options();
  }

  /** Any other option adds to the text only when it is set, so that stored digests stay valid. */
  private static String laterOptions(WriteOptions options) {
    return WriteOptions.declared().stream()
        .filter(option -> !ALWAYS_SPELLED.contains(option.name()))
        .flatMap(
            option -> options.get(option).map(set -> option.name() + "=" + value(set)).stream())
        .sorted()
        .map(option -> ", " + option)
        .collect(joining());
  }

  private static String value(Object value) {
    if (value instanceof Check check) {
      return check(check);
    } else if (value instanceof Map<?, ?> map) {
      return list(map.entrySet().stream().map(e -> e.getKey() + "=" + e.getValue()).toList());
    } else if (value instanceof List<?> items) {
      return list(items.stream().map(WriteDefinition::value).toList());
    }
    return String.valueOf(value);
  }

  private static String statement(TableStatement statement) {
    return "%s %s %s"
        .formatted(
            statement.action().name(),
            list(statement.columns()),
            optional(statement.notNull().map(WriteDefinition::list)));
  }

  private static String check(Check check) {
    if (check instanceof Check.NotNull notNull) {
      return "NotNull[columns=" + list(notNull.columns()) + "]";
    } else if (check instanceof Check.Unique unique) {
      return "Unique[columns=" + list(unique.columns()) + "]";
    } else if (check instanceof Check.AcceptedValues accepted) {
      return "AcceptedValues[column=%s, values=%s]"
          .formatted(accepted.column(), list(accepted.values()));
    } else if (check instanceof Check.MinRows minimum) {
      return "MinRows[rows=" + minimum.rows() + "]";
    }
    return "Sql[badRows=" + ((Check.Sql) check).badRows() + "]";
  }

  private static String list(Collection<?> items) {
    return items.stream().map(String::valueOf).collect(joining(", ", "[", "]"));
  }

  private static String optional(Optional<String> text) {
    return text.map(present -> "Optional[" + present + "]").orElse("Optional.empty");
  }
}
