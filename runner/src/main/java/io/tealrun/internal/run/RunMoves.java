package io.tealrun.internal.run;

import io.tealrun.internal.catalog.Lakehouse;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.run.RecordedRun.RecordedMove;
import io.tealrun.internal.run.RecordedRun.RecordedStep;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The drops and renames of a broken run. A move is no commit, so the run log announces each, and
 * the id of the table that has a name now tells whether it took place.
 */
final class RunMoves {
  private record Made(int position, String step, RecordedMove move) {}

  private final Lakehouse lakehouse;
  private final List<Made> made = new ArrayList<>();

  /** Refuses unless the tables are where the run left them. */
  RunMoves(RecordedRun run, Lakehouse lakehouse) {
    this.lakehouse = lakehouse;
    for (int position = 0; position < run.steps().size(); position++) {
      RecordedStep step = run.steps().get(position);
      for (RecordedMove move : step.moves) {
        if (!step.ended && step.table.isEmpty()) {
          throw Resumption.refusal(
              "task %s dropped or renamed a table, and then stopped".formatted(step.name));
        } else if (step.ended || tookPlace(move)) {
          made.add(new Made(position, step.name, move));
        }
      }
    }
    checkInEffect();
    checkSessionReads(run);
  }

  private boolean tookPlace(RecordedMove move) {
    return move.from()
        .map(from -> !holds(from, move))
        .orElseGet(() -> holds(move.to().orElseThrow(), move));
  }

  private void checkInEffect() {
    Map<String, Made> lastByName = new LinkedHashMap<>();
    for (Made one : made) {
      one.move.from().ifPresent(name -> lastByName.put(name, one));
      one.move.to().ifPresent(name -> lastByName.put(name, one));
    }
    lastByName.forEach(
        (name, last) -> {
          if (holds(name, last.move) != last.move.to().equals(Optional.of(name))) {
            throw Resumption.refusal(
                "%s has been dropped, renamed or brought back since task %s"
                    .formatted(name, last.step));
          }
        });
  }

  /** Such a step runs again, and finds the versions that it read by the table's name. */
  private void checkSessionReads(RecordedRun run) {
    for (Made one : made) {
      for (String name : one.move.from().stream().toList()) {
        String url = lakehouse.table(parse(name)).location().url();
        for (RecordedStep step : run.steps().subList(0, one.position)) {
          if (step.reads.keySet().stream().anyMatch(url::equalsIgnoreCase)) {
            throw Resumption.refusal(
                "%s read %s, which task %s has dropped or renamed"
                    .formatted(step.name, name, one.step));
          }
        }
      }
    }
  }

  boolean madeBy(int position) {
    return made.stream().anyMatch(one -> one.position == position);
  }

  /** The present name of a table that a step wrote; empty if the run went on to drop it. */
  Optional<String> nameNow(String table, int position) {
    Optional<String> name = Optional.of(table);
    for (Made one : made) {
      if (one.position >= position && name.isPresent() && one.move.from().equals(name)) {
        name = one.move.to();
      }
    }
    return name;
  }

  private boolean holds(String name, RecordedMove move) {
    return lakehouse
        .table(parse(name))
        .latest()
        .map(TableSnapshot::id)
        .equals(Optional.of(move.id()));
  }

  private TableName parse(String name) {
    return TableName.parse(name, lakehouse.schema());
  }
}
