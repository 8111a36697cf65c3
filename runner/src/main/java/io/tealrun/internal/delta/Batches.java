package io.tealrun.internal.delta;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;

/**
 * Which batches a table holds, kept in Delta's transaction identifiers. Each batch has one of its
 * own, so batches may come in any order. Its value is the version that loaded the batch, and one
 * more identifier holds the version of the last overwrite, which ends all earlier batches.
 */
public final class Batches {
  private static final String PREFIX = "tealrun:";
  private static final String LAST_OVERWRITE = PREFIX + "overwrite";
  private static final long NEVER = -1;

  private Batches() {}

  /** The transaction identifier of one task's batch. */
  public static String identifier(String task, String batchId) {
    return PREFIX + "batch:" + task.toLowerCase(Locale.ROOT) + ":" + batchId;
  }

  /** What an overwrite that becomes {@code version} records. */
  public static Map<String, Long> overwriting(long version) {
    return Map.of(LAST_OVERWRITE, version);
  }

  /** The version that loaded a batch, if its rows have not been removed wholesale since. */
  public static OptionalLong loadedAt(TableSnapshot snapshot, String identifier) {
    return snapshot
        .table()
        .reading(
            () -> {
              long loaded = recorded(snapshot, identifier);
              return loaded != NEVER
                      && loaded > recorded(snapshot, LAST_OVERWRITE)
                      && !undoneSince(snapshot, loaded)
                  ? OptionalLong.of(loaded)
                  : OptionalLong.empty();
            });
  }

  /** Other engines record nothing when they overwrite or restore, but the log's notes tell. */
  private static boolean undoneSince(TableSnapshot snapshot, long loaded) throws IOException {
    long version = snapshot.version();
    while (version > loaded) {
      JsonNode info;
      try {
        info = History.commitInfo(snapshot.table().commitFile(version));
      } catch (NoSuchFileException cleaned) {
        return false;
      }
      String operation = info.path("operation").asText();
      JsonNode parameters = info.path("operationParameters");
      boolean replacesAll =
          parameters.path("mode").asText().equals("Overwrite")
              && !parameters.has("predicate")
              && !parameters.has("replaceWhere")
              && !parameters.path("isDynamicPartitionOverwrite").asBoolean();
      if (replacesAll || operation.contains("REPLACE TABLE") || operation.equals("TRUNCATE")) {
        return true;
      }
      version =
          operation.equals("RESTORE")
              ? Math.min(version - 1, parameters.path("version").asLong(version))
              : version - 1;
    }
    return version < loaded;
  }

  /**
   * What a restore records, so that the table holds again exactly the batches that it held then.
   */
  public static Map<String, Long> restoring(TableSnapshot latest, TableSnapshot target) {
    return latest
        .table()
        .reading(
            () -> {
              Map<String, Long> reset = new TreeMap<>();
              for (long version = target.version() + 1; version <= latest.version(); version++) {
                new String(latest.table().commitFile(version).readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> line.contains(PREFIX))
                    .map(line -> Json.parse(line).path("txn").path("appId").asText())
                    .filter(identifier -> identifier.startsWith(PREFIX))
                    .forEach(
                        identifier ->
                            reset.computeIfAbsent(
                                identifier, unused -> recorded(target, identifier)));
              }
              return reset;
            });
  }

  private static long recorded(TableSnapshot snapshot, String identifier) {
    return snapshot
        .kernel()
        .getLatestTransactionVersion(snapshot.table().engine(), identifier)
        .orElse(NEVER);
  }
}
