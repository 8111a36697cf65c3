package io.tealrun.internal.delta;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.internal.util.Digest;
import io.tealrun.internal.util.Json;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Which batches a table holds, kept in Delta's transaction identifiers. Each batch has one of its
 * own, so batches may come in any order. Its value is the version that loaded the batch, and one
 * more identifier holds the version of the last overwrite, which ends all earlier batches.
 */
public final class Batches {
  private static final String PREFIX = "tealrun:";
  static final String LAST_OVERWRITE = PREFIX + "overwrite";
  private static final long NEVER = -1;

  private Batches() {}

  /** The transaction identifier of one task's batch. A digest, because the id may hold a secret. */
  public static String identifier(String task, String batchId) {
    return PREFIX + "batch:" + task.toLowerCase(Locale.ROOT) + ":" + Digest.of(batchId);
  }

  /** What an overwrite that becomes {@code version} records. */
  public static Map<String, Long> overwriting(long version) {
    return Map.of(LAST_OVERWRITE, version);
  }

  /** The version that loaded a batch, if its rows have not been removed wholesale since. */
  public static OptionalLong loadedAt(TableSnapshot snapshot, String identifier) {
    return snapshot.table().reading(() -> trace(snapshot, identifier));
  }

  /** Other engines record nothing when they overwrite or restore, but the log's notes tell. */
  private static OptionalLong trace(TableSnapshot snapshot, String identifier) throws IOException {
    OptionalLong recorded = lookUp(snapshot, identifier);
    if (recorded.isEmpty()) {
      return recorded;
    }
    long loaded = recorded.getAsLong();
    long overwritten = recorded(snapshot, LAST_OVERWRITE);
    long lastRecord = Math.max(loaded, overwritten);
    long version = snapshot.version();
    try {
      while (version > lastRecord) {
        JsonNode info = History.commitInfo(snapshot.table().commitFile(version));
        if (replacesAll(info)) {
          return OptionalLong.empty();
        }
        version =
            info.path("operation").asText().equals("RESTORE")
                ? restoredVersion(snapshot.table(), version, info)
                : version - 1;
      }
      if (version < lastRecord && snapshot.table().commitFile(version).status().isPresent()) {
        // A restore went back past the records, so those of that time count.
        return trace(TimeTravel.toVersion(snapshot, version), identifier);
      }
    } catch (NoSuchFileException cleaned) {
      // The records are all that is left to judge by.
    }
    boolean ended = loaded < overwritten && overwritten <= version;
    return loaded == NEVER || loaded > version || ended ? OptionalLong.empty() : recorded;
  }

  static boolean replacesAll(JsonNode info) {
    String operation = info.path("operation").asText();
    JsonNode parameters = info.path("operationParameters");
    return operation.contains("REPLACE TABLE")
        || operation.equals("TRUNCATE")
        || (parameters.path("mode").asText().equals("Overwrite")
            && !parameters.has("predicate")
            && !parameters.has("replaceWhere")
            && !parameters.path("isDynamicPartitionOverwrite").asBoolean());
  }

  /** A restore to a time notes no version, so look for the last one that had the same files. */
  private static long restoredVersion(DeltaTable table, long restore, JsonNode info)
      throws IOException {
    long noted = info.path("operationParameters").path("version").asLong(NEVER);
    if (noted != NEVER) {
      return Math.min(noted, restore - 1);
    }
    Set<String> differing = new HashSet<>();
    long version = restore;
    do {
      for (JsonNode action : actions(table, version).map(Json::parse).toList()) {
        JsonNode file = action.has("add") ? action.path("add") : action.path("remove");
        String identity =
            file.path("path").asText() + " " + file.at("/deletionVector/pathOrInlineDv").asText();
        if (file.has("path") && !differing.remove(identity)) {
          differing.add(identity);
        }
      }
      version--;
    } while (version > 0 && !differing.isEmpty());
    return version;
  }

  private static Stream<String> actions(DeltaTable table, long version) throws IOException {
    return new String(table.commitFile(version).readAllBytes(), UTF_8).lines();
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
                actions(latest.table(), version)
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
    return lookUp(snapshot, identifier).orElse(NEVER);
  }

  private static OptionalLong lookUp(TableSnapshot snapshot, String identifier) {
    return snapshot
        .kernel()
        .getLatestTransactionVersion(snapshot.table().engine(), identifier)
        .map(OptionalLong::of)
        .orElse(OptionalLong.empty());
  }
}
