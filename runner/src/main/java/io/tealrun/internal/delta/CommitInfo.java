package io.tealrun.internal.delta;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.ChangedRows;
import io.tealrun.HistoryEntry;
import io.tealrun.internal.result.ImmutableHistoryEntry;
import io.tealrun.internal.util.Digest;
import io.tealrun.internal.util.Failures;
import io.tealrun.internal.util.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.file.NoSuchFileException;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;

/** What a commit in the log says about itself. Every part is optional, and engines differ. */
public final class CommitInfo {
  /** The first group that a commit has counts, since the output of a merge includes copied rows. */
  private static final List<Set<String>> ROW_METRICS =
      List.of(
          Set.of("numtargetrowsinserted", "numtargetrowsupdated", "numtargetrowsdeleted"),
          Set.of("numoutputrows"),
          Set.of("numupdatedrows"),
          Set.of("numaddedrows", "numdeletedrows"));

  /** The parameter by which a commit of an undo names the run that it takes back. */
  public static final String UNDOES = "undoes";

  private final long version;
  private final JsonNode info;

  private CommitInfo(long version, JsonNode info) {
    this.version = version;
    this.info = info;
  }

  /** Empty if the log has been cleaned of that version. */
  static Optional<CommitInfo> read(DeltaTable table, long version) throws IOException {
    return read(LogFile.uncached(table.commitFile(version)), version);
  }

  static Optional<CommitInfo> read(LogFile commit, long version) throws IOException {
    try (var lines = new BufferedReader(Channels.newReader(commit.opener().get(), UTF_8))) {
      // Spark writes it first and delta-rs may write it last.
      JsonNode info =
          lines
              .lines()
              .map(line -> Json.parse(line).path("commitInfo"))
              .filter(JsonNode::isObject)
              .findFirst()
              .orElseGet(Json::object);
      return Optional.of(new CommitInfo(version, info));
    } catch (NoSuchFileException cleaned) {
      return Optional.empty();
    } catch (UncheckedIOException e) {
      throw Failures.ofIo(commit.location().name() + " is unreadable: " + e.getMessage(), e);
    }
  }

  public long version() {
    return version;
  }

  public Optional<String> parameter(String name) {
    JsonNode value = info.path("operationParameters").path(name);
    return value.isMissingNode() || value.isNull() ? Optional.empty() : Optional.of(value.asText());
  }

  public boolean is(Operation operation) {
    return operation().equals(operation.label());
  }

  /** False only if it is known to have rearranged rows and no more. */
  public boolean changesRows() {
    return !is(Operation.OPTIMIZE)
        && !is(Operation.UNDROP_TABLE)
        && !(is(Operation.RENAME_TABLE) && isOfUndo())
        && !operation().startsWith("VACUUM ");
  }

  /** False only if it is known to have given the table no new or changed row. */
  public boolean mayAddRows() {
    return changesRows()
        && !isAlteration()
        && !operation().equals("CREATE TABLE")
        && !rows().equals(OptionalLong.of(0))
        && Stream.of(
                Operation.DELETE,
                Operation.TRUNCATE,
                Operation.RESTORE,
                Operation.RENAME_TABLE,
                Operation.ADD_CONSTRAINT,
                Operation.DROP_CONSTRAINT)
            .noneMatch(this::is);
  }

  /** False only if it is known to have left the values of earlier rows alone. */
  public boolean mayUpdateRows() {
    return mayAddRows() && !isAppend();
  }

  /** A commit that was staged gets another id and time as it is published, but keeps its run. */
  String digest() {
    return Digest.of(
        parameter("runId")
            .orElseGet(() -> info.path("txnId").asText() + " " + info.path("timestamp").asText()));
  }

  /** Whether it says that it changed columns or properties, and so left every row in place. */
  public boolean isAlteration() {
    return Stream.of(
            Operation.ADD_COLUMNS,
            Operation.DROP_COLUMNS,
            Operation.RENAME_COLUMN,
            Operation.CHANGE_COLUMN,
            Operation.SET_TBLPROPERTIES,
            Operation.UNSET_TBLPROPERTIES)
        .anyMatch(this::is);
  }

  /** Whether it says that it replaced the whole table. Spark says so of single partitions too. */
  public boolean isOverwrite() {
    return operation().contains("REPLACE TABLE")
        || operation().equals("TRUNCATE")
        || (parameter("mode").equals(Optional.of("Overwrite"))
            && parameter("predicate").filter(list -> !list.equals("[]")).isEmpty()
            && parameter("replaceWhere").isEmpty()
            && !parameter("isDynamicPartitionOverwrite").equals(Optional.of("true")));
  }

  /** Whether it says that it only added rows. */
  public boolean isAppend() {
    return isBlindAppend() || parameter("mode").equals(Optional.of("Append"));
  }

  boolean isBlindAppend() {
    return info.path("isBlindAppend").asBoolean();
  }

  String engine() {
    return info.path("engineInfo").asText();
  }

  public boolean isOfUndo() {
    return parameter(UNDOES).isPresent();
  }

  /** Whether its writer's clock said a later time than this. */
  public boolean isAfter(long millis) {
    return info.path("timestamp").asLong(Long.MAX_VALUE) > millis;
  }

  public String operation() {
    return info.path("operation").asText();
  }

  /**
   * {@code modified} is its file's time, which time travel goes by unless the commit has its own.
   */
  HistoryEntry entry(Instant modified) {
    return new ImmutableHistoryEntry(
        version,
        Instant.ofEpochMilli(info.path("inCommitTimestamp").asLong(modified.toEpochMilli())),
        Optional.ofNullable(info.path("operation").textValue()),
        parameter("mode")
            .map(
                mode ->
                    mode.equals("Overwrite") && parameter("predicate").isPresent()
                        ? "ReplaceWhere"
                        : mode),
        rows(),
        changedRows(),
        parameter("task"),
        parameter("runId"));
  }

  private OptionalLong rows() {
    return ROW_METRICS.stream().map(this::sum).flatMapToLong(OptionalLong::stream).findFirst();
  }

  private Optional<ChangedRows> changedRows() {
    OptionalLong updated = sum(Set.of("numtargetrowsupdated", "numupdatedrows"));
    OptionalLong deleted = sum(Set.of("numtargetrowsdeleted", "numdeletedrows"));
    OptionalLong inserted =
        sum(Set.of(is(Operation.MERGE) ? "numtargetrowsinserted" : "numoutputrows"));
    return updated.isEmpty() && deleted.isEmpty()
        ? Optional.empty()
        : Optional.of(new ChangedRows(inserted.orElse(0), updated.orElse(0), deleted.orElse(0)));
  }

  /** Spark has {@code "numOutputRows": "3"} where delta-rs has {@code "num_output_rows": 3}. */
  private OptionalLong sum(Set<String> metrics) {
    return info.path("operationMetrics").properties().stream()
        .filter(
            metric -> metrics.contains(metric.getKey().replace("_", "").toLowerCase(Locale.ROOT)))
        .mapToLong(metric -> metric.getValue().asLong(-1))
        .filter(count -> count >= 0)
        .reduce(Long::sum);
  }
}
