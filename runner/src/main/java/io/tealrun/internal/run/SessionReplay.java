package io.tealrun.internal.run;

import io.tealrun.TealrunException;
import io.tealrun.internal.catalog.Catalog;
import io.tealrun.internal.catalog.LakehouseSession;
import io.tealrun.internal.catalog.ReadSet;
import io.tealrun.internal.catalog.Sessions;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.duckdb.DuckParser;
import io.tealrun.internal.lineage.TaskLineage;
import io.tealrun.internal.run.RecordedRun.RecordedStep;
import io.tealrun.internal.sql.Names;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.util.Digest;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Gives the remaining steps of a resumed run the variables, temporary tables and definitions that
 * the steps already done had, or refuses. The steps that prepare the session run again, on the
 * table versions that they read the first time. Values that those versions do not fix, such as a
 * file's rows, are compared by digest.
 */
final class SessionReplay {
  private final ResolvedPipeline pipeline;
  private final Sessions sessions;
  private final BitSet done;

  /** The steps that have a done one after them, as they were when that one ran. */
  private final Map<Integer, RecordedStep> earlier;

  private @Nullable SessionUsers users;

  SessionReplay(
      ResolvedPipeline pipeline,
      Sessions sessions,
      BitSet done,
      Map<Integer, RecordedStep> earlier) {
    this.pipeline = pipeline;
    this.sessions = sessions;
    this.done = done;
    this.earlier = earlier;
  }

  /** Refuses what can be told before any step runs. {@code connection} identifies this one. */
  void check(String connection) {
    checkChangesByDoneSteps();
    earlier.forEach(
        (position, recorded) -> {
          Step step = pipeline.steps().get(position);
          if (step.preparesSession()) {
            checkRepeatable(position, step, recorded);
          } else if (done.get(position) && !recorded.connection.equals(connection)) {
            for (String name : recorded.defined) {
              if (hasPending(users().after(position, name))) {
                throw Resumption.refusal(
                    "task %s left %s on its connection, and later tasks may use it"
                        .formatted(step.name(), name.isEmpty() ? "a setting" : name));
              }
            }
          }
        });
  }

  /** A temporary table is made again without the changes of the steps that are skipped. */
  private void checkChangesByDoneSteps() {
    Set<String> made = new HashSet<>();
    try (var parser = new DuckParser(sessions.database())) {
      for (int position = 0; position < done.length(); position++) {
        Step step = pipeline.steps().get(position);
        step.defines().map(Names::fold).ifPresent(made::add);
        if (done.get(position) && !step.preparesSession() && !made.isEmpty()) {
          for (String name : changedBy(step, parser)) {
            if (made.contains(name) && hasPending(users().after(position, name))) {
              throw Resumption.refusal(
                  "task %s changed %s, and later tasks may use it".formatted(step.name(), name));
            }
          }
        }
      }
    }
  }

  private static List<String> changedBy(Step step, DuckParser parser) {
    return step.statements().stream()
        .flatMap(statement -> statement.references(parser).changed().stream())
        .filter(name -> !name.isEmpty() && Catalog.isLocal(name))
        .map(name -> Names.fold(name.get(name.size() - 1)))
        .toList();
  }

  private void checkRepeatable(int position, Step step, RecordedStep recorded) {
    boolean changed = !recorded.definition.equals(step.digest());
    String name = step.defines().orElse("");
    if (changed
        && (!recorded.name.equals(step.name()) || users().after(position, name).intersects(done))) {
      throw Resumption.refusal(
          "%s has changed since tasks that are done used it".formatted(recorded.name));
    } else if (step.definesSequence() && isSplit(users().after(position, name))) {
      throw Resumption.refusal("the sequence %s would start again".formatted(name));
    } else if (step.valuesQuery().isEmpty() || (recorded.prepared && !changed)) {
      return;
    }
    for (int later = done.nextSetBit(position); later >= 0; later = done.nextSetBit(later + 1)) {
      Step writer = pipeline.steps().get(later);
      for (TableName table : pipeline.lineages().get(position).reads()) {
        if ((writer.runsCode() || writer.table().equals(Optional.of(table)))
            && !recorded.reads.containsKey(sessions.lakehouse().table(table).location().url())) {
          throw Resumption.refusal(
              "%s reads %s, and its version before task %s is not recorded"
                  .formatted(step.name(), table, writer.name()));
        }
      }
    }
  }

  /** The versions at which a step that prepares the session has to read tables. */
  Map<String, Long> versionsFor(int position) {
    RecordedStep recorded = earlier.get(position);
    return recorded == null ? Map.of() : recorded.reads;
  }

  /** Fails if a step has just read a table's files by path, which no version can hold still. */
  void checkPaths(int position, ReadSet reads) {
    Step step = pipeline.steps().get(position);
    if (!earlier.containsKey(position) || step.valuesQuery().isEmpty()) {
      return;
    }
    String name = step.defines().orElseThrow();
    for (TableName folder : reads.folders()) {
      DeltaTable table = sessions.lakehouse().table(folder);
      String url = table.location().url();
      if (reads.directVersions().containsKey(url)
          && !table
              .latest()
              .map(TableSnapshot::version)
              .equals(Optional.ofNullable(versionsFor(position).get(url)))
          && hasPending(users().after(position, name))) {
        throw new TealrunException(
            "Cannot resume: %s reads the files of %s by path, and that table has changed since. Undo the tasks that are done, and run the pipeline without resuming."
                .formatted(name, folder));
      }
    }
  }

  /**
   * The digest of the values that a step has just left, if they could differ another time and
   * several steps may use them. It fails if they differ from those that done steps used.
   */
  Optional<String> checkedDigest(int position) {
    Step step = pipeline.steps().get(position);
    TaskLineage lineage = pipeline.lineages().get(position);
    if (step.valuesQuery().isEmpty()
        || (lineage.unrepeatable().isEmpty() && lineage.files().isEmpty())) {
      return Optional.empty();
    }
    String name = step.defines().orElseThrow();
    BitSet usedBy = users().after(position, name);
    if (usedBy.cardinality() < 2) {
      return Optional.empty();
    }
    String digest = digest(new Statement(step.name(), 1, step.valuesQuery().get()));
    RecordedStep recorded = earlier.get(position);
    if (recorded != null && isSplit(usedBy) && !recorded.values.orElse(digest).equals(digest)) {
      throw new TealrunException(
          "Cannot resume: %s now has other values than those that the tasks already done used, and tasks still to run use it too. Put back what it was made from, or undo those tasks and run the pipeline without resuming."
              .formatted(name));
    }
    return Optional.of(digest);
  }

  /** The same for the same rows in any order. */
  private String digest(Statement values) {
    String query =
        "SELECT count(*) || ' ' || coalesce(sum(hash(tealrun__row)), 0) FROM (%s) tealrun__row"
            .formatted(values.text());
    try (LakehouseSession session = sessions.open(Optional.empty())) {
      return Digest.of(session.query(values.withText(query), session.duckdb()::strings).get(0));
    }
  }

  private boolean isSplit(BitSet steps) {
    return steps.intersects(done) && hasPending(steps);
  }

  private boolean hasPending(BitSet steps) {
    return steps.stream().anyMatch(step -> !done.get(step));
  }

  private synchronized SessionUsers users() {
    if (users == null) {
      users = new SessionUsers(pipeline.steps());
    }
    return users;
  }
}
