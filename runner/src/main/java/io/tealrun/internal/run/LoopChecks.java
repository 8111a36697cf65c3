package io.tealrun.internal.run;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.tealrun.InvalidPipelineException;
import io.tealrun.Mode;
import io.tealrun.WriteOptions;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.lineage.TaskLineage;
import io.tealrun.internal.sql.Token;
import io.tealrun.internal.write.WriteRequest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Refuses a {@code for_each} in which one iteration would replace the rows of another, or be
 * skipped for them. A table that is read before it is replaced, as a staging table is, has lost
 * nothing. Nor has one that gets the same rows again.
 */
final class LoopChecks {
  /**
   * A part of a table that only one write can have: all of it, the rows of a predicate, a batch, or
   * the keys of a feed.
   */
  private record Claim(TableName table, String part) {}

  private final List<Step> steps;
  private final List<TaskLineage> lineages;
  private final Map<Integer, Loop.Turn> turns;
  private final Map<Claim, Integer> claims = new HashMap<>();
  private final Map<TableName, Integer> lastRead = new HashMap<>();
  private final Map<TableName, Integer> lastWritten = new HashMap<>();
  private int lastCode = -1;
  private int lastPreparation = -1;
  private int lastMove = -1;

  private LoopChecks(List<Step> steps, List<TaskLineage> lineages, Map<Integer, Loop.Turn> turns) {
    this.steps = steps;
    this.lineages = lineages;
    this.turns = turns;
  }

  /** {@code turns} has the positions of the steps that are in loops. */
  static void check(List<Step> steps, List<TaskLineage> lineages, Map<Integer, Loop.Turn> turns) {
    var checks = new LoopChecks(steps, lineages, turns);
    new TreeSet<>(turns.keySet()).forEach(checks::add);
  }

  private void add(int position) {
    Step step = steps.get(position);
    TaskLineage lineage = lineages.get(position);
    lineage.reads().forEach(table -> lastRead.put(table, position));
    if (step.options().isPresent()) {
      checkWrite(position, step.table().orElseThrow(), step.options().get());
    }
    step.table().ifPresent(table -> lastWritten.put(table, position));
    lastCode = step.runsCode() ? position : lastCode;
    lastPreparation = step.preparesSession() ? position : lastPreparation;
    lastMove = lineage.unknown().equals(Optional.of(TaskLineage.MOVES_TABLE)) ? position : lastMove;
  }

  private void checkWrite(int position, TableName table, WriteOptions options) {
    Optional<WriteRequest> write = steps.get(position).request();
    Mode mode = options.mode();
    String ownTable = "Put the value in the table's name, or use append, merge or replace_where.";
    if (mode == Mode.OVERWRITE
        || mode == Mode.VIEW
        || (mode == Mode.MERGE && options.deleteMissing())) {
      refuseIfLost(
          lastWritten.get(table),
          position,
          table,
          mode == Mode.MERGE ? "Leave out delete_missing, or use replace_where." : ownTable);
    } else if (mode == Mode.SCD2 && options.deleteMissing() && options.sequenceBy().isEmpty()) {
      refuseIfLost(
          lastWritten.get(table),
          position,
          table,
          "Leave out delete_missing, or date each snapshot with sequence_by.");
    } else if (mode == Mode.REPLACE_WHERE) {
      String where =
          write.flatMap(WriteRequest::where).orElseThrow().tokens().stream()
              .map(Token::text)
              .collect(joining(" "));
      refuseIfLost(
          claims.put(new Claim(table, where), position),
          position,
          table,
          "Use each name of for_each in where, as in day = $day.");
    } else if (mode == Mode.IGNORE) {
      refuseIfSkipped(claims.put(new Claim(table, ""), position), position, table, ownTable);
    }
    if (write.filter(LoopChecks::needsAllChangesOfKey).isPresent()) {
      String sources =
          lineages.get(position).reads().stream()
              .map(TableName::toString)
              .sorted()
              .collect(joining(" "));
      refuseIfSplit(
          claims.put(new Claim(table, "changes of " + sources), position), position, table);
    }
    write
        .flatMap(WriteRequest::batch)
        .ifPresent(
            batch ->
                refuseIfSkipped(
                    claims.put(new Claim(table, batch), position),
                    position,
                    table,
                    "Use each name of for_each in batch_id."));
  }

  private void refuseIfLost(@Nullable Integer earlier, int position, TableName table, String cure) {
    if (earlier != null
        && clash(earlier, position)
        && Math.max(lastCode, lastRead.getOrDefault(table, -1)) <= earlier) {
      throw new InvalidPipelineException(
          "%s would replace what %s writes to %s. %s"
              .formatted(steps.get(position).name(), steps.get(earlier).name(), table, cure));
    }
  }

  /**
   * Whether only the order of the feed tells which change of a key wins, and it may have any key.
   */
  private static boolean needsAllChangesOfKey(WriteRequest write) {
    WriteOptions options = write.options();
    boolean isSequenced =
        !options.sequenceBy().isEmpty()
            && (options.mode() == Mode.MERGE || write.deleteWhen().isPresent());
    return !options.key().isEmpty()
        && !options.insertOnly()
        && !isSequenced
        && Slice.followsChanges(write)
        && Slice.fixedKey(write).isEmpty();
  }

  private void refuseIfSplit(@Nullable Integer earlier, int position, TableName table) {
    if (earlier != null && clash(earlier, position)) {
      throw new InvalidPipelineException(
          "%s and %s apply changes of the same source to %s, so a row that moves from one to the other could be lost. Leave out for_each, or make the value a column of the key."
              .formatted(steps.get(earlier).name(), steps.get(position).name(), table));
    }
  }

  private void refuseIfSkipped(
      @Nullable Integer earlier, int position, TableName table, String cure) {
    if (earlier != null && clash(earlier, position)) {
      throw new InvalidPipelineException(
          "%s would be skipped once %s has written %s. %s"
              .formatted(steps.get(position).name(), steps.get(earlier).name(), table, cure));
    }
  }

  /** Whether two steps are of different iterations of one loop, and may write different rows. */
  private boolean clash(int earlier, int later) {
    Loop.Turn first = requireNonNull(turns.get(earlier));
    Loop.Turn second = requireNonNull(turns.get(later));
    return first.outermost().equals(second.outermost())
        && !first.equals(second)
        && lastMove < earlier
        && !sameRows(earlier, later);
  }

  private boolean sameRows(int earlier, int later) {
    TaskLineage lineage = lineages.get(later);
    return steps.get(earlier).definition().equals(steps.get(later).definition())
        && lineages.get(earlier).definitions().equals(lineage.definitions())
        && lineage.reads().stream()
            .allMatch(table -> lastWritten.getOrDefault(table, -1) <= earlier)
        && (lastPreparation < earlier || lineage.unrepeatable().isEmpty())
        && (lastCode < earlier || (lineage.reads().isEmpty() && lineage.files().isEmpty()));
  }
}
