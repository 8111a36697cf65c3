package io.tealrun.internal.write;

import static java.util.stream.Collectors.joining;

import io.tealrun.CancelledException;
import io.tealrun.QueryException;
import io.tealrun.StorageException;
import io.tealrun.TealrunException;
import io.tealrun.internal.catalog.ChangeFollower;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.delta.ChangeFeed;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.delta.History;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.delta.TimeTravel;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.util.Digest;
import io.tealrun.internal.write.OffsetState.Offset;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives one transaction's task the changes that it has not taken, and notes in the table's task
 * state how far it has read each source. So the rows and the offset are one commit.
 */
final class ChangeOffsets implements ChangeFollower {
  /** {@code former} are the offsets of the source that the task has under earlier names. */
  private record Read(
      Offset end,
      Optional<Offset> start,
      List<Offset> former,
      TableSnapshot latest,
      Statement reader,
      ChangeFeed feed) {
    boolean advances() {
      return !former.isEmpty() || start.filter(last -> last.version() == end.version()).isEmpty();
    }
  }

  private final Transaction transaction;
  private final Author author;
  private final Map<TableName, Read> reads = new LinkedHashMap<>();
  private @Nullable OffsetState state;
  private boolean typesHeeded;
  private boolean mirrors;
  private boolean scriptHasRun;

  ChangeOffsets(Transaction transaction, Author author) {
    this.transaction = transaction;
    this.author = author;
  }

  /** Whether the SQL that has been bound so far calls {@code changes}. */
  boolean areRead() {
    return !reads.isEmpty();
  }

  /** Refuses any further source, whose offset would advance though the rows may owe it nothing. */
  void noteScriptHasRun() {
    scriptHasRun = true;
  }

  /** Notes that the write itself tells deleted rows from new ones. */
  void noteTypesHeeded() {
    typesHeeded = true;
  }

  /** Notes that the write takes each deleted row back, and so needs them all. */
  void noteMirrors() {
    mirrors = true;
  }

  /** Those of every task that follows a table into this one. */
  List<Offset> stored() {
    return state().offsets();
  }

  List<String> otherFollowers() {
    return stored().stream()
        .filter(offset -> !isOwn(offset) && !former().contains(offset))
        .map(Offset::task)
        .distinct()
        .sorted()
        .toList();
  }

  /**
   * The value of {@code --select} for this task and the others that follow a table into its own.
   */
  String allFollowers() {
    return Stream.concat(Stream.of(author.task()), otherFollowers().stream()).collect(joining(","));
  }

  private List<Offset> former() {
    return reads.values().stream().flatMap(read -> read.former().stream()).toList();
  }

  private List<Offset> superseded() {
    return transaction.startsAnew()
        ? List.of()
        : former().stream().filter(offset -> !follower().isAwaited(offset, stored())).toList();
  }

  private Follower follower() {
    return author.supervisor().follower(author);
  }

  private List<Offset> othersOfSource(Offset end) {
    return stored().stream().filter(other -> !isOwn(other) && other.hasSourceOf(end)).toList();
  }

  private boolean isOwn(Offset offset) {
    return offset.task().equals(author.ownTask());
  }

  boolean isOfThisRun(Offset offset) {
    return offset.run().equals(author.notes().get(Author.RUN));
  }

  @Override
  public ChangeFeed untaken(TableName source, TableSnapshot latest, Statement reader) {
    if (author.task().isEmpty()) {
      throw ChangeFollower.outsideTask();
    } else if (scriptHasRun && !reads.containsKey(source)) {
      throw new QueryException(
          "The changes of %s would count as taken, though the task's own SQL does not read them. Read the table itself here, or use table_changes."
              .formatted(source));
    }
    return reads.computeIfAbsent(source, name -> read(name, latest, reader)).feed();
  }

  private Read read(TableName source, TableSnapshot latest, Statement reader) {
    Follower follower = follower();
    String sql = Digest.of(follower.sql().orElse(reader.text()));
    var end =
        new Offset(
            author.ownTask(),
            source.toString(),
            latest.id(),
            latest.version(),
            History.digestOf(latest, latest.version()).orElse(""),
            author.notes().getOrDefault(Author.RUN, ""),
            sql,
            /* earlierSql= */ "",
            follower.pipeline().map(Digest::of).orElse(""));
    Optional<Offset> own = lastOffset(end);
    List<Offset> former =
        own.isPresent() ? List.of() : follower.formerOffsets(end, othersOfSource(end));
    Optional<Offset> start =
        own.or(() -> former.stream().findFirst())
            .filter(last -> isOfThisRun(last) || !author.supervisor().refreshes());
    if (start.filter(last -> isOfThisRun(last) && !last.sql().equals(sql)).isPresent()) {
      throw new QueryException(
          "In this run, other SQL of a task called %s has taken the changes of %s into %s, so this SQL would get none of them. Give each a task with a name of its own."
              .formatted(end.task(), source, transaction.table().name()));
    }
    return new Read(
        start.map(end::after).orElse(end),
        start,
        former,
        latest,
        reader,
        start.map(last -> since(last, latest)).orElseGet(() -> ChangeFeed.ofAllRows(latest)));
  }

  /** A source that has been renamed is known by its id. */
  private Optional<Offset> lastOffset(Offset end) {
    List<Offset> own = stored().stream().filter(this::isOwn).toList();
    return own.stream()
        .filter(last -> last.id().equals(end.id()))
        .max(
            Comparator.comparing((Offset last) -> last.source().equals(end.source()))
                .thenComparing(Offset::version))
        .or(() -> own.stream().filter(last -> last.source().equals(end.source())).findFirst());
  }

  private ChangeFeed since(Offset last, TableSnapshot latest) {
    if (!last.id().equals(latest.id())
        || last.version() > latest.version()
        || History.digestOf(latest, last.version())
            .filter(digest -> !digest.equals(last.commit()))
            .isPresent()) {
      throw lost(last, "The table has been replaced by another since.", null);
    }
    try {
      return ChangeFeed.since(latest, last.version());
    } catch (StorageException | CancelledException e) {
      throw e;
    } catch (TealrunException e) {
      throw lost(last, String.valueOf(e.getMessage()), e);
    }
  }

  private TealrunException lost(Offset last, String why, @Nullable Exception cause) {
    return new TealrunException(
        "Task %s has taken the changes of %s up to version %s, and cannot go on from there. %s To start again from all its rows, run it with --full-refresh --select %s."
            .formatted(author.task(), last.source(), last.version(), why, allFollowers()),
        cause);
  }

  /**
   * Refuses a column that is new to the table only because a source has renamed it. Unchanged rows
   * would lack its values.
   */
  void checkNotRenamed(Field added) {
    for (Read read : reads.values()) {
      Offset start = read.start().orElse(null);
      Field now = read.latest().definition().schema().field(added.name()).orElse(null);
      if (start == null
          || now == null
          || History.digestOf(read.latest(), start.version()).isEmpty()) {
        continue;
      }
      for (Field before :
          TimeTravel.toVersion(read.latest(), start.version()).definition().schema().fields()) {
        if (before.physicalName().equals(now.physicalName())
            && !before.name().equalsIgnoreCase(now.name())) {
          throw new QueryException(
              "Column %s of %s is now called %s, and as a new column it would be NULL in the rows that have not changed. Rename it in %s too, or select it under its old name."
                  .formatted(
                      before.name(), start.source(), now.name(), transaction.table().name()));
        }
      }
    }
  }

  /** Refuses a task's first load if it may have taken those changes under another name. */
  void checkTaskNotRenamed() {
    for (Read read : reads.values()) {
      if (read.start().isEmpty() && !author.supervisor().refreshes()) {
        Follower follower = follower();
        othersOfSource(read.end())
            .forEach(other -> follower.checkIsNot(read.end(), other, transaction.table().name()));
      }
    }
  }

  /** A failure, with the way out if a vacuum has taken the files of changes. */
  TealrunException explain(TealrunException failure) {
    if (failure instanceof CancelledException) {
      return failure;
    }
    return reads.values().stream()
        .filter(read -> read.start().isPresent() && read.feed().lacksFiles())
        .findFirst()
        .map(
            read ->
                lost(
                    read.start().orElseThrow(),
                    "A vacuum has deleted files that hold later changes.",
                    failure))
        .orElse(failure);
  }

  private OffsetState state() {
    if (state == null) {
      state = new OffsetState(transaction);
    }
    return state;
  }

  /** Of the transaction's base. */
  OtherWriters otherWriters() {
    Set<String> followers = new HashSet<>(stored().stream().map(Offset::task).toList());
    if (areRead()) {
      followers.add(author.ownTask());
    }
    OtherWriters noted = state().otherWriters();
    return transaction
        .base()
        .map(
            base ->
                transaction.startsAnew()
                    ? OtherWriters.noneUpTo(base.version())
                    : noted.advancedTo(base, followers))
        .orElse(noted);
  }

  /**
   * Stages the offsets as they are, to note what the log tells before it is cut. False if there are
   * none.
   */
  boolean restate() {
    if (!stored().isEmpty()) {
      state().put(stored(), List.of(), otherWriters());
    }
    return !stored().isEmpty();
  }

  /** Stages the new offsets, for which even an operation that changes no row has to commit. */
  <R> TableOperation.Prepared<R> addTo(TableOperation.Prepared<R> prepared) {
    checkTaskNotRenamed();
    List<Read> advanced = reads.values().stream().filter(Read::advances).toList();
    if (prepared instanceof TableOperation.Ready<R>) {
      if (areRead()) {
        // They are all stated again, since an overwrite would free them.
        put(reads.values());
      }
      return prepared;
    } else if (advanced.isEmpty() || transaction.base().isEmpty()) {
      return prepared;
    }
    put(advanced);
    R result = ((TableOperation.Unchanged<R>) prepared).result();
    return TaskState.commitAlone(
        transaction, Map.of("numSourcesRead", (long) advanced.size()), committed -> result);
  }

  private void put(Collection<Read> taken) {
    var retractions =
        new RetractionChecks(transaction.session(), author.task(), typesHeeded, mirrors);
    reads.forEach((source, read) -> retractions.check(source, read.feed(), read.reader()));
    state().put(taken.stream().map(Read::end).toList(), superseded(), otherWriters());
  }
}
