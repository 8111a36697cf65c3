package io.tealrun.internal.run;

import io.tealrun.internal.catalog.Lakehouse;
import io.tealrun.internal.catalog.ReadSet;
import io.tealrun.internal.catalog.Snapshots;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.delta.CommitInfo;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.write.Author;
import io.tealrun.internal.write.Follower;
import io.tealrun.internal.write.QueryWrite;
import io.tealrun.internal.write.TableMove;
import io.tealrun.internal.write.WriteRequest;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;

/**
 * Follows one step of a run while it reads and writes, and records what a resumed run will need to
 * know of it.
 */
final class StepSupervisor implements Author.Supervisor {
  private final int position;
  private final Step step;
  private final RunRecorder recorder;
  private final StopSignal stop;
  private final Lakehouse lakehouse;
  private final Fingerprint inputs;
  private final Optional<Resumption> resumption;
  private final UnaryOperator<WriteRequest> guard;
  private final Set<String> refreshed;
  private final OtherTasks others;
  private final ReadSet reads;
  private final Set<TableName> written = ConcurrentHashMap.newKeySet();
  private final Set<String> defined = ConcurrentHashMap.newKeySet();

  /** {@code guard} has a write give way to another process that is doing the same work. */
  StepSupervisor(
      int position,
      Step step,
      RunRecorder recorder,
      StopSignal stop,
      Lakehouse lakehouse,
      Fingerprint inputs,
      Optional<Resumption> resumption,
      UnaryOperator<WriteRequest> guard,
      Set<String> refreshed,
      OtherTasks others) {
    this.refreshed = refreshed;
    this.others = others;
    this.position = position;
    this.step = step;
    this.recorder = recorder;
    this.stop = stop;
    this.lakehouse = lakehouse;
    this.inputs = inputs;
    this.resumption = resumption;
    this.guard = guard;
    this.reads = new ReadSet(step.name());
  }

  Author supervise(Author author) {
    return author
        .noting(Map.of(Author.RUN, recorder.runId(), Author.STEP, String.valueOf(position)))
        .noting(resumption.map(Resumption::notes).orElse(Map.of()))
        .under(this);
  }

  @Override
  public void beforeReading(Snapshots snapshots) {
    snapshots.reportTo(reads);
  }

  @Override
  public void defining(String name) {
    defined.add(name);
  }

  @Override
  public WriteRequest beforeWrite(WriteRequest write) {
    if (step.table().isEmpty()) {
      // After a first write, the table may have been read only to find the rows to replace.
      ReadSet before = written.add(write.table()) ? reads : write.author().reads().orElse(reads);
      announce(write, hasRead(before, write));
    } else {
      announceIfSecond(write.table());
    }
    return guard.apply(others.guard(write));
  }

  @Override
  public Follower follower(Author author) {
    return others.follower(author);
  }

  @Override
  public Author beforeChange(TableName table, Author author) {
    if (step.table().isEmpty()) {
      written.add(table);
      recorder.writing(position, table, JavaWrite.CHANGES_ITS_INPUT);
    } else {
      announceIfSecond(table);
    }
    return author;
  }

  @Override
  public void beforeViewChange(TableName view) {
    announceIfSecond(view);
  }

  private void announceIfSecond(TableName table) {
    if (!step.table().equals(Optional.of(table))) {
      recorder.alsoWriting(position, table);
    }
  }

  @Override
  public void beforeMove(TableMove move, TableSnapshot table) {
    resumption.ifPresent(resumed -> resumed.checkNotOvertaken(position, table));
    recorder.moving(position, move, table);
  }

  @Override
  public void checkParent(TableName table, TableSnapshot parent) {
    resumption.ifPresent(resumed -> resumed.checkExclusive(position, table, parent));
    stop.checkBeforeWriting(parent, this::isOwn);
  }

  /** Whether this process has made a commit, and no other that has the same run. */
  private boolean isOwn(CommitInfo commit) {
    return commit.parameter(Author.RUN).equals(Optional.of(recorder.runId()))
        && Resumption.attemptOf(commit).equals(resumption.map(Resumption::attempt));
  }

  @Override
  public Set<String> refreshedTasks() {
    return refreshed;
  }

  @Override
  public void advise(String advice) {
    reads.noteForResult(advice);
  }

  @Override
  public Map<String, String> commitNotes(WriteRequest write) {
    stop.checkIfLocal();
    if (step.table().isEmpty() && QueryWrite.of(write).replacesTable()) {
      announce(write, hasRead(reads, write));
    }
    return inputs.notes(reads);
  }

  private boolean hasRead(ReadSet set, WriteRequest write) {
    return set.versions().containsKey(lakehouse.table(write.table()).location().url());
  }

  private void announce(WriteRequest write, boolean changesInput) {
    JavaWrite effect = changesInput ? JavaWrite.CHANGES_ITS_INPUT : JavaWrite.REPEATABLE;
    recorder.writing(
        position,
        write.table(),
        QueryWrite.of(write).repeatsRows() ? JavaWrite.REPEATS_ROWS : effect);
  }

  ReadSet reads() {
    return reads;
  }

  void recordEnd(Step.Ending ending) {
    // Only a step that has done nothing else can be run again for its upkeep.
    boolean deferred =
        !step.runsCode()
            && ending.committedVersion().isEmpty()
            && step.request().isEmpty()
            && lakehouse.draft().filter(draft -> draft.hasUpkeepOf(position)).isPresent();
    recorder.ran(
        position,
        reads.directVersions(),
        () -> lakehouse.publishedVersion(step.table(), ending.committedVersion()),
        defined,
        deferred);
  }
}
