package io.tealrun.internal.write;

import static io.tealrun.internal.sql.Quote.string;

import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.duckdb.RowAppender;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.storage.Location;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BinaryOperator;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * The files that a table has taken, kept as {@link TaskState}. A file is known by its place,
 * whichever task took it. As its folder may have moved, it is also known by the name under which
 * the same task took it.
 */
final class LoadedFiles {
  private static final String STATE = "files";
  private static final String WANTED = "tealrun__listed_files";
  private static final String NEW_ROWS = "tealrun__loaded_files";

  /** As bytes, so that no collation takes two paths for one. */
  private static final String KEY = "encode(place), encode(task)";

  private static final Comparator<Loaded> OLDEST_FIRST = Comparator.comparingLong(Loaded::noted);

  /**
   * What a file was like when it was taken.
   *
   * @param stamp its store's tag or times, which spares reading it while that stays the same
   * @param noted orders what is noted of one file
   */
  record Loaded(String place, long size, String stamp, String digest, long noted) {
    boolean isUntouched(Location.Entry now) {
      return size == now.size() && stamp.equals(stampOf(now));
    }
  }

  /** What a file keeps when it is renamed. */
  record Likeness(String time, String digest) {
    static Likeness of(String stamp, String digest) {
      return new Likeness(timeIn(stamp), digest);
    }
  }

  private final Session duckdb;
  private final TaskState state;
  private final String task;
  private final long version;
  private final Map<String, Loaded> byPlace = new HashMap<>();
  private final Map<String, Loaded> byOwnName = new HashMap<>();
  private final Set<List<String>> ownPlacesAndNames = new HashSet<>();
  private final Map<Likeness, Set<String>> placesByLikeness = new HashMap<>();

  LoadedFiles(Transaction transaction, String task) {
    this.duckdb = transaction.session().duckdb();
    this.state = transaction.state(STATE, KEY);
    this.task = task.toLowerCase(Locale.ROOT);
    this.version = transaction.base().map(TableSnapshot::version).orElse(-1L) + 1;
  }

  /**
   * Leaves out the files that the task itself took and that are just as they were. That is nearly
   * all, so it reads as little as it can. The other methods answer for the files that are left.
   */
  List<NewFiles.Found> withoutSettled(List<NewFiles.Found> files) {
    Optional<String> query = state.query();
    if (query.isEmpty()) {
      return files;
    }
    Set<String> settled =
        new HashSet<>(
            duckdb.strings(
                "SELECT concat_ws(chr(0), place, name, size, stamp) FROM (%s) WHERE encode(task) = encode(%s)"
                    .formatted(query.get(), string(task))));
    List<NewFiles.Found> left =
        files.stream().filter(file -> !settled.contains(summary(file))).toList();
    if (!left.isEmpty()) {
      read(query.get(), left);
    }
    return left;
  }

  /** Whether the table has taken no file at all. */
  boolean isEmpty() {
    return state.version().isEmpty();
  }

  private static String summary(NewFiles.Found file) {
    return String.join(
        "\0", file.place(), file.name(), Long.toString(file.entry().size()), stampOf(file.entry()));
  }

  private void read(String query, List<NewFiles.Found> files) {
    duckdb.execute("CREATE TEMP TABLE " + WANTED + " (place VARCHAR, name VARCHAR, time VARCHAR)");
    try (RowAppender wanted = duckdb.appendTo(WANTED)) {
      files.forEach(file -> wanted.add(file.place(), file.name(), timeIn(stampOf(file.entry()))));
      wanted.flush();
    }
    record Row(Loaded file, @Nullable String ownName) {}
    List<Row> rows =
        duckdb.list(
            "SELECT place, size, stamp, digest, noted, CASE WHEN task = %s THEN name END FROM (%s) WHERE place IN (SELECT place FROM %3$s) OR name IN (SELECT name FROM %3$s) OR split_part(stamp, ' ', 1) IN (SELECT time FROM %3$s)"
                .formatted(string(task), query, WANTED),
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
      placesByLikeness
          .computeIfAbsent(
              Likeness.of(row.file().stamp(), row.file().digest()), unused -> new TreeSet<>())
          .add(row.file().place());
      if (row.ownName() != null) {
        byOwnName.merge(row.ownName(), row.file(), newer);
        ownPlacesAndNames.add(List.of(row.file().place(), row.ownName()));
      }
    }
  }

  static String stampOf(Location.Entry file) {
    Instant modified = file.modified();
    return file.tag().isEmpty() ? modified.getEpochSecond() + ":" + modified.getNano() : file.tag();
  }

  /** A rename changes the second of the two times in a local file's stamp. */
  private static String timeIn(String stamp) {
    return StringUtils.substringBefore(stamp, ' ');
  }

  /** The last that is noted of a file at its present place. */
  @Nullable Loaded atPlace(NewFiles.Found file) {
    return byPlace.get(file.place());
  }

  /** The last file that the task took under the same name, wherever that was. */
  @Nullable Loaded namesake(NewFiles.Found file) {
    return byOwnName.get(file.name());
  }

  /** Where the table has taken such files. */
  Set<String> placesOf(Likeness likeness) {
    return placesByLikeness.getOrDefault(likeness, Set.of());
  }

  /** Whether the task has noted the file with both its present place and its present name. */
  boolean knowsAsItIs(NewFiles.Found file) {
    return ownPlacesAndNames.contains(List.of(file.place(), file.name()));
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
