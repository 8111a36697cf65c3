package io.tealrun.internal.run;

import static java.util.stream.Collectors.joining;

import io.tealrun.WriteOptions;
import io.tealrun.internal.sql.TableStatement;
import io.tealrun.internal.sql.Token;
import io.tealrun.internal.util.StoredText;
import io.tealrun.internal.write.WriteRequest;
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
    return StoredText.format(
            "%s.%s WriteOptions[mode=%s, timestampNtz=%s, partitionBy=%s, sortBy=%s, mergeSchema=%s, properties=%s, key=%s, insertOnly=%s, where=%s, batchId=%s, checks=%s%s] %s%s",
            write.table().lakehouse().map(name -> name + ".").orElse("") + write.table().schema(),
            write.table().table(),
            options.mode(),
            options.timestampNtz(),
            options.partitionBy(),
            options.sortBy(),
            options.mergeSchema(),
            options.properties(),
            options.key(),
            options.insertOnly(),
            options.where(),
            options.batchId(),
            options.checks(),
            laterOptions(options),
            write.batch(),
            write.statement().map(WriteDefinition::statement).orElse(""))
        + write.newFiles().map(files -> " new_files=" + files.pattern()).orElse("");
  }

  public String text() {
    return sql() + options();
  }

  /** Any other option adds to the text only when it is set, so that stored digests stay valid. */
  private static String laterOptions(WriteOptions options) {
    return WriteOptions.declared().stream()
        .filter(option -> !ALWAYS_SPELLED.contains(option.name()))
        .filter(option -> options.get(option).isPresent())
        .map(
            option ->
                StoredText.format(", %s=%s", option.name(), options.get(option).orElseThrow()))
        .sorted()
        .collect(joining());
  }

  private static String statement(TableStatement statement) {
    return StoredText.format(
            "%s %s %s", statement.action(), statement.columns(), statement.notNull())
        + statement.checks().entrySet().stream()
            .map(check -> " " + check.getKey() + " CHECK " + check.getValue().text())
            .sorted()
            .collect(joining());
  }
}
