package io.tealrun.internal.write;

import static io.tealrun.internal.sql.Quote.string;

import io.tealrun.Mode;
import io.tealrun.TealrunException;
import io.tealrun.internal.catalog.LakehouseSession;
import io.tealrun.internal.delta.CommitCache;
import io.tealrun.internal.delta.CommitInfo;
import io.tealrun.internal.delta.History;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.files.LocalGlob;
import io.tealrun.internal.storage.LocalLocation;
import io.tealrun.internal.storage.Location;
import io.tealrun.internal.storage.Stores;
import io.tealrun.internal.util.Digest;
import io.tealrun.internal.util.Failures;
import io.tealrun.internal.util.Json;
import io.tealrun.internal.util.Parallel;
import io.tealrun.internal.write.LoadedFiles.Likeness;
import io.tealrun.internal.write.LoadedFiles.Loaded;
import io.tealrun.internal.write.NewFiles.Found;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.apache.commons.io.function.IORunnable;
import org.jspecify.annotations.Nullable;

/**
 * One transaction's load of {@link NewFiles}: picks the files that its table has not taken, hands
 * them to the SQL, and notes them as taken.
 */
final class FileLoad {
  /** Reading this much again, only to find it unchanged, is worth a commit that spares the next. */
  private static final int COSTLY_FILES = 1_000;

  private static final long COSTLY_BYTES = 256 << 20;

  /** In place of the digest of a file that gave no rows, and so has none to repeat. */
  private static final String NO_ROWS = "";

  private static final String IF_DIFFERENT =
      " If the two are different files, give each folder a task of its own, or name the folder by a wildcard or by a parameter that does not begin the pattern, as in landing/$day/*.csv.";

  private final WriteRequest request;
  private final NewFiles source;
  private final Transaction transaction;
  private final LakehouseSession session;
  private final Optional<TableSnapshot> base;
  private final LoadedFiles loaded;
  private final List<Found> pending = new ArrayList<>();

  /** What the commit notes: the pending files, and those that were only touched or moved. */
  private final Map<Found, String> digests = new ConcurrentHashMap<>();

  private final List<Found> reread = new ArrayList<>();

  /** What is noted of each file that the table has taken, or may have. */
  private final Map<Found, Loaded> earlier = new HashMap<>();

  /** Those whose namesake may as well be another file. */
  private final Set<Found> doubtful = new HashSet<>();

  private int matches;

  private FileLoad(WriteRequest request, NewFiles source, Transaction transaction) {
    this.request = request;
    this.source = source;
    this.transaction = transaction;
    this.session = transaction.session();
    this.base = transaction.base();
    this.loaded = new LoadedFiles(transaction, request.author().task());
  }

  /** Finds the files to load, and gives them to {@code $new_files}. Empty without that key. */
  static Optional<FileLoad> begin(WriteRequest request, Transaction transaction) {
    if (request.newFiles().isEmpty()) {
      return Optional.empty();
    }
    var load = new FileLoad(request, request.newFiles().get(), transaction);
    load.reading(load::pick);
    load.setVariable();
    return Optional.of(load);
  }

  private void pick() throws IOException {
    List<Found> listed = source.list();
    matches = listed.size();
    for (Found file : loaded.withoutSettled(listed)) {
      Loaded here = loaded.atPlace(file);
      if (here != null && here.isUntouched(file.entry())) {
        digests.put(file, here.digest()); // The task or its pattern has another name now.
        continue;
      }
      Loaded before = lastNoted(file, here);
      if (before == null || before.digest().equals(NO_ROWS)) {
        pending.add(file);
      } else {
        earlier.put(file, before);
        (before.size() == file.entry().size() ? reread : pending).add(file);
      }
    }
    Parallel.forEach(reread, file -> digests.put(file, digest(file.entry().location())));
    for (Found file : reread) {
      Loaded before = Objects.requireNonNull(earlier.get(file));
      if (!before.digest().equals(digests.get(file))) {
        pending.add(file);
      } else if (doubtful.contains(file)) {
        throw new TealrunException(
            "%s: %s has the name and bytes of %s, which %s has taken and whose folder is still there, so it may be a copy or another file. Nothing was loaded. If it is a copy, remove or rename the earlier folder.%s"
                .formatted(
                    request.author().task(),
                    file.url(),
                    before.place(),
                    request.table(),
                    IF_DIFFERENT));
      }
    }
    pending.sort(Comparator.comparing(Found::url));
    if (request.options().key().isEmpty()) {
      refuseChanged();
      refuseUnnoted();
    }
  }

  /** A task that is given {@code new_files} later on would append what it has loaded before. */
  private void refuseUnnoted() {
    if (pending.isEmpty()
        || request.options().mode() != Mode.APPEND
        || transaction.startsAnew()
        || !loaded.isEmpty()
        || base.isEmpty()
        || base.get().files().isEmpty()) {
      return;
    }
    String task = TaskNames.withoutValues(request.author().ownTask());
    for (CommitInfo commit :
        (Iterable<CommitInfo>) History.inEffect(base.get(), new CommitCache())::iterator) {
      if (commit.mayAddRows() && TaskNames.withoutValues(Author.ownTaskOf(commit)).equals(task)) {
        throw new TealrunException(
            "%s: It wrote version %s of %s without new_files, so the table may already have the rows of %s. Nothing was loaded. To load every file anew, TRUNCATE the table. If the table has none of these files' rows, give the task another name, and name the table under table."
                .formatted(
                    request.author().task(),
                    commit.version(),
                    request.table(),
                    pending.get(0).url()));
      } else if (commit.isOverwrite()) {
        return;
      }
    }
  }

  /** The last that is noted of a file, here or where its folder was before. */
  private @Nullable Loaded lastNoted(Found file, @Nullable Loaded here) throws IOException {
    Loaded namesake = loaded.namesake(file);
    if (namesake == null || (here != null && here.noted() >= namesake.noted())) {
      return here;
    } else if (source.mayHaveMoved(namesake.place(), file)) {
      return namesake;
    } else if (here != null) {
      return here;
    }
    doubtful.add(file);
    return namesake;
  }

  private void refuseChanged() {
    List<Found> changed = pending.stream().filter(earlier::containsKey).toList();
    if (changed.isEmpty()) {
      return;
    }
    Found first = changed.get(0);
    String before = Objects.requireNonNull(earlier.get(first)).place();
    throw new TealrunException(
        "%s: %s has changed since %s took it%s, so appending it again would repeat rows. Nothing was loaded. Put the earlier file back, move this one away, use mode merge, or restore the table to a version from before the file.%s"
            .formatted(
                request.author().task(),
                first.url()
                    + (changed.size() > 1 ? ", like " + (changed.size() - 1) + " more," : ""),
                request.table(),
                before.equals(first.place()) ? "" : " from " + before,
                before.equals(first.place()) ? "" : IF_DIFFERENT));
  }

  private void setVariable() {
    List<String> paths = pending.stream().map(source::patternOf).toList();
    session
        .duckdb()
        .execute(
            "SET VARIABLE %s = from_json(%s, '[\"VARCHAR\"]')"
                .formatted(NewFiles.VARIABLE, string(Json.print(paths))));
  }

  /** Why there is nothing to load, if so. */
  Optional<String> whyNeedless() {
    if (!pending.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(matches == 0 ? "no file matches " + source.pattern() : "no file is new");
  }

  /** How a write ends that has nothing to load. {@code result} is given the table afterwards. */
  <R> TableOperation.Prepared<R> withoutRows(Function<Optional<TableSnapshot>, R> result) {
    // A new place or name is always noted, as the next move is recognized by it.
    if (digests.keySet().stream().allMatch(loaded::knowsAsItIs)
        && reread.size() < COSTLY_FILES
        && reread.stream().mapToLong(file -> file.entry().size()).sum() < COSTLY_BYTES) {
      return new TableOperation.Unchanged<>(result.apply(base));
    }
    loaded.note(digests);
    return TaskState.commitAlone(
        transaction,
        Map.of("numUnchangedSourceFiles", (long) digests.size()),
        committed -> result.apply(Optional.of(committed)));
  }

  /** Stages the files as taken. Call it once the SQL has read them. */
  void finish() {
    checkAllRead();
    reading(
        () -> {
          digestPending();
          Parallel.forEach(pending, this::checkUntouched);
          refuseRenamed();
        });
    pending.stream()
        .filter(file -> session.filesSeen().gaveNoRows(file.url()))
        .forEach(file -> digests.put(file, NO_ROWS));
    loaded.note(digests);
  }

  /** A copy that was made in the same instant looks just the same, so neither is assumed. */
  private void refuseRenamed() throws IOException {
    Set<Likeness> checked = new HashSet<>();
    for (Found file : pending) {
      var likeness =
          Likeness.of(LoadedFiles.stampOf(file.entry()), Objects.requireNonNull(digests.get(file)));
      // S3's tags follow from the bytes, so they say nothing of where a file came from.
      if (earlier.containsKey(file) || file.url().startsWith("s3") || !checked.add(likeness)) {
        continue;
      }
      for (String place : loaded.placesOf(likeness)) {
        if (source.isGone(place)) {
          throw new TealrunException(
              "%s: %s has the time and bytes of %s, which %s has taken and which is gone, so it seems to have been moved or renamed. Nothing was loaded. If so, move it back or out of the pattern's reach. If it is another file, give it a new time, as touch does."
                  .formatted(request.author().task(), file.url(), place, request.table()));
        }
      }
    }
  }

  /** Only checked readers tell what they were given, so a task that uses none is trusted. */
  private void checkAllRead() {
    List<Found> unread =
        pending.stream()
            .filter(file -> !session.filesSeen().wasGiven(source.patternOf(file)))
            .toList();
    if (!unread.isEmpty() && unread.size() < pending.size()) {
      throw new TealrunException(
          "%s: Its SQL read only some of $new_files, and not %s, which would count as taken. Nothing was loaded. Give the reader the whole list, and narrow the pattern or filter the rows instead."
              .formatted(request.author().task(), unread.get(0).url()));
    }
  }

  /** A remote file is read from the cache, where the SQL has just put it. */
  private void digestPending() throws IOException {
    Map<Found, Location> content = new HashMap<>();
    pending.forEach(file -> content.put(file, file.entry().location()));
    if (!pending.isEmpty() && Stores.isRemote(source.glob())) {
      Path folder = session.lease().newFolder();
      Map<Path, Location.Entry> copies = new HashMap<>();
      for (Found file : pending) {
        Path copy = folder.resolve(String.valueOf(copies.size()));
        copies.put(copy, file.entry());
        content.put(file, new LocalLocation(copy));
      }
      session.lease().fetch("new files", copies);
    }
    Parallel.forEach(
        content.entrySet(), file -> digests.put(file.getKey(), digest(file.getValue())));
  }

  /** Otherwise the rows could be those of other bytes than the digest's. */
  private void checkUntouched(Found file) throws IOException {
    Location.Entry before = file.entry();
    Optional<Path> local = before.location().localPath();
    Location.Entry now =
        (local.isPresent() ? LocalGlob.status(local.get()) : before.location().status())
            .orElse(null);
    if (now == null
        || now.size() != before.size()
        || !LoadedFiles.stampOf(now).equals(LoadedFiles.stampOf(before))) {
      throw new TealrunException(
          "%s: %s changed while it was being read. Nothing was loaded. Run the task again once the file is complete."
              .formatted(request.author().task(), file.url()));
    }
  }

  private static String digest(Location file) throws IOException {
    try (InputStream in = Channels.newInputStream(file.open())) {
      return Digest.of(in);
    }
  }

  private void reading(IORunnable step) {
    try {
      step.run();
    } catch (IOException e) {
      throw Failures.ofIo(
          "%s: Cannot read the files of %s: %s"
              .formatted(request.author().task(), source.pattern(), e),
          e);
    }
  }
}
