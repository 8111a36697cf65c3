package io.tealrun.internal.write;

import static io.tealrun.internal.sql.Quote.string;

import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.duckdb.RowAppender;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.storage.Location;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The files that a table has taken, kept as {@link TaskState}. A file is known by its place,
 * whichever task took it. As its folder may have moved, it is also known by the name under which
 * the same task took it.
 */
final class LoadedFiles {
  private static final String STATE = "files";
  private static final String NEW_ROWS = "tealrun_loaded_files";

  /** As bytes, so that no collation takes two paths for one. */
  private static final String KEY = "encode(place), encode(task)";

  private static final Comparator<Loaded> OLDEST_FIRST = Comparator.comparingLong(Loaded::noted);

  /**
   * What a file was like when it was taken.
   *
   * @param stamp its store's tag or time, which spares reading it while that stays the same
   * @param noted orders what is noted of one file
   */
  record Loaded(String place, long size, String stamp, String digest, long noted) {
    boolean isUntouched(Location.Entry now) {
      return size == now.size() && stamp.equals(stampOf(now));
    }
  }

  private final Session duckdb;
  private final TaskState state;
  private final String task;
  private final long version;
  private final Map<String, Loaded> byPlace = new HashMap<>();
  private final Map<String, Loaded> byOwnName = new HashMap<>();

  LoadedFiles(Transaction transaction, String task) {
    this.duckdb = transaction.session().duckdb();
    this.state = transaction.state(STATE, KEY);
    this.task = task.toLowerCase(Locale.ROOT);
    this.version = transaction.base().map(TableSnapshot::version).orElse(-1L) + 1;
    state.query().ifPresent(this::read);
  }

  private void read(String query) {
    record Row(Loaded file, @Nullable String ownName) {}
    List<Row> rows =
        duckdb.list(
            "SELECT place, size, stamp, digest, noted, CASE WHEN task = %s THEN name END FROM (%s)"
                .formatted(string(task), query),
            row ->
                new Row(
                    new Loaded(
                        row.getString(1),
                        row.getLong(2),
                        row.getString(3),
                        row.getString(4),
                        row.getLong(5)),
                    row.getString(6)));
    BinaryOperator<Loaded> newer = BinaryOperator.maxBy(OLDEST_FIRST);
    for (Row row : rows) {
      byPlace.merge(row.file().place(), row.file(), newer);
      if (row.ownName() != null) {
        byOwnName.merge(row.ownName(), row.file(), newer);
      }
    }
  }

  static String stampOf(Location.Entry file) {
    Instant modified = file.modified();
    return file.tag().isEmpty() ? modified.getEpochSecond() + ":" + modified.getNano() : file.tag();
  }

  /** What is noted of a file that has not been written since; null for any other. */
  @Nullable Loaded untouched(NewFiles.Found file) {
    Loaded known = byPlace.get(file.place());
    return known != null && known.isUntouched(file.entry()) ? known : null;
  }

  /** Whether the task would know the file if its folder moved. */
  boolean knowsByName(NewFiles.Found file) {
    return byOwnName.containsKey(file.name());
  }

  /** The last that is noted of a file, here or where its folder was before. */
  Optional<Loaded> latest(NewFiles.Found file) {
    return Stream.of(byPlace.get(file.place()), byOwnName.get(file.name()))
        .filter(Objects::nonNull)
        .max(OLDEST_FIRST);
  }

  /** Stages these files as taken, each with the digest of its content. */
  void note(Map<NewFiles.Found, String> digests) {
    duckdb.execute(
        "CREATE TEMP TABLE "
            + NEW_ROWS
            + " (place VARCHAR, task VARCHAR, name VARCHAR, size BIGINT, stamp VARCHAR, digest VARCHAR, noted BIGINT)");
    try (RowAppender rows = duckdb.appendTo(NEW_ROWS)) {
      digests.forEach(
          (file, digest) ->
              rows.add(
                  file.place(),
                  task,
                  file.name(),
                  file.entry().size(),
                  stampOf(file.entry()),
                  digest,
                  version));
      rows.flush();
    }
    state.put(NEW_ROWS);
  }
}
