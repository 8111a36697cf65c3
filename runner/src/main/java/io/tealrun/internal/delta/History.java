package io.tealrun.internal.delta;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.HistoryEntry;
import io.tealrun.TealrunException;
import io.tealrun.internal.storage.Location;
import io.tealrun.internal.util.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.file.NoSuchFileException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Reads what commits say about themselves, without opening their table. */
public final class History {
  private static final Pattern COMMIT_FILE = Pattern.compile("\\d{20}\\.json");

  /** The first group that a commit has counts, since the output of a merge includes copied rows. */
  private static final List<Set<String>> ROW_METRICS =
      List.of(
          Set.of("numtargetrowsinserted", "numtargetrowsupdated", "numtargetrowsdeleted"),
          Set.of("numoutputrows"),
          Set.of("numupdatedrows"),
          Set.of("numaddedrows", "numdeletedrows"));

  private static final Set<String> KEEPING_ROWS = Set.of("OPTIMIZE", "VACUUM START", "VACUUM END");

  private History() {}

  /** The newest commits that the log still holds, newest first. */
  public static List<HistoryEntry> of(DeltaTable table, int limit) {
    return table.reading(
        () -> {
          List<Location.Entry> commits =
              table.log().list().stream()
                  .filter(file -> COMMIT_FILE.matcher(file.location().name()).matches())
                  .sorted(Comparator.comparingLong(History::version).reversed())
                  .limit(limit)
                  .toList();
          List<HistoryEntry> entries = new ArrayList<>();
          for (Location.Entry commit : commits) {
            try {
              entries.add(entry(commit, commitInfo(commit.location())));
            } catch (NoSuchFileException cleanedSinceListing) {
              break;
            }
          }
          return List.copyOf(entries);
        });
  }

  /**
   * What a commit says of itself.
   *
   * @param timestamp by its writer's clock, in milliseconds
   * @param changesRows false only if it is known to have rearranged rows and no more
   */
  public record Notes(
      OptionalLong timestamp, boolean changesRows, Map<String, String> parameters) {}

  /** Reads each commit only when the stream reaches it, and ends where the log has been cleaned. */
  public static Stream<Notes> notesNewestFirst(TableSnapshot from) {
    return LongStream.iterate(from.version(), version -> version >= 0, version -> version - 1)
        .mapToObj(version -> notes(from.table(), version))
        .takeWhile(Optional::isPresent)
        .map(Optional::orElseThrow);
  }

  /** See {@link Notes#changesRows}. */
  public static boolean changesRows(DeltaTable table, long version) {
    return notes(table, version).map(Notes::changesRows).orElse(true);
  }

  private static Optional<Notes> notes(DeltaTable table, long version) {
    return table.reading(
        () -> {
          try {
            JsonNode info = commitInfo(table.commitFile(version));
            return Optional.of(
                new Notes(
                    info.has("timestamp")
                        ? OptionalLong.of(info.get("timestamp").asLong())
                        : OptionalLong.empty(),
                    !KEEPING_ROWS.contains(info.path("operation").asText()),
                    info.path("operationParameters")
                        .propertyStream()
                        .collect(
                            toMap(Map.Entry::getKey, parameter -> parameter.getValue().asText()))));
          } catch (NoSuchFileException cleaned) {
            return Optional.<Notes>empty();
          }
        });
  }

  private static long version(Location.Entry commit) {
    return Long.parseLong(commit.location().name().replace(".json", ""));
  }

  /** Spark writes it first and delta-rs may write it last. It is optional. */
  static JsonNode commitInfo(Location commit) throws IOException {
    try (var lines = new BufferedReader(Channels.newReader(commit.open(), UTF_8))) {
      return lines
          .lines()
          .map(line -> Json.parse(line).path("commitInfo"))
          .filter(JsonNode::isObject)
          .findFirst()
          .orElseGet(Json::object);
    } catch (UncheckedIOException e) {
      throw new TealrunException(commit.name() + " is unreadable: " + e.getMessage(), e);
    }
  }

  private static HistoryEntry entry(Location.Entry commit, JsonNode info) {
    JsonNode parameters = info.path("operationParameters");
    // The time that time travel goes by, which commitInfo's own timestamp is not.
    long millis = info.path("inCommitTimestamp").asLong(commit.modified().toEpochMilli());
    return new HistoryEntry(
        version(commit),
        Instant.ofEpochMilli(millis),
        text(info, "operation"),
        text(parameters, "mode")
            .map(
                mode ->
                    mode.equals("Overwrite") && parameters.has("predicate")
                        ? "ReplaceWhere"
                        : mode),
        rows(info.path("operationMetrics")),
        text(parameters, "task"),
        text(parameters, "runId"));
  }

  private static Optional<String> text(JsonNode object, String field) {
    return Optional.ofNullable(object.path(field).textValue());
  }

  /** Spark has {@code "numOutputRows": "3"} where delta-rs has {@code "num_output_rows": 3}. */
  private static OptionalLong rows(JsonNode metrics) {
    for (Set<String> group : ROW_METRICS) {
      OptionalLong sum =
          metrics.properties().stream()
              .filter(
                  metric ->
                      group.contains(metric.getKey().replace("_", "").toLowerCase(Locale.ROOT)))
              .mapToLong(metric -> metric.getValue().asLong(-1))
              .filter(count -> count >= 0)
              .reduce(Long::sum);
      if (sum.isPresent()) {
        return sum;
      }
    }
    return OptionalLong.empty();
  }
}
