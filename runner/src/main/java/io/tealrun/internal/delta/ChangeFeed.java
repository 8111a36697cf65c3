package io.tealrun.internal.delta;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The files that hold the changes to a table's rows in a range of versions, found from the log.
 *
 * @param definition the columns that every file is read as, before the {@link #COLUMNS}
 */
public record ChangeFeed(DeltaTable table, TableDefinition definition, List<Part> parts) {
  /** The columns that follow the table's own. */
  public static final List<Field> COLUMNS =
      List.of(
          Change.CHANGE_TYPE,
          Field.of("_commit_version", DeltaType.Primitive.LONG),
          Field.of("_commit_timestamp", DeltaType.Primitive.TIMESTAMP));

  /** What the live rows of a file are to its commit. */
  public enum Role {
    /** Changes that give their own type. */
    CHANGES,
    INSERTED,
    DELETED,
    /** Inserted, except for those that the commit also has among its {@link #REPLACED}. */
    REPLACING,
    /** Deleted, except for those that the commit also has among its {@link #REPLACING}. */
    REPLACED
  }

  /**
   * One file's part in one commit. Where only some of its rows changed, its deletion vector hides
   * the others.
   *
   * @param definition what to scan it by, which has the feed's columns
   */
  public record Part(
      long version, Instant time, Role role, DataFile file, TableDefinition definition) {}

  /**
   * The changes from one version to another, both included, with the columns of the last. There are
   * none if {@code first} is the greater.
   */
  public static ChangeFeed between(CommitTimes times, long first, long last) {
    TableSnapshot latest = times.latest();
    return first > last
        ? empty(latest.table(), TimeTravel.toVersion(latest, Math.max(0, last)).definition())
        : new ChangeFeedReader(times, first, last, version -> true).read();
  }

  /** The changes after a version, without those that a restore among them has undone. */
  public static ChangeFeed since(TableSnapshot latest, long version) {
    if (version == latest.version()) {
      return empty(latest.table(), latest.definition());
    }
    var times = new CommitTimes(latest);
    LongStream.rangeClosed(version + 1, latest.version()).forEach(times::require);
    return new ChangeFeedReader(
            times, version + 1, latest.version(), History.standingAfter(version, latest)::contains)
        .read();
  }

  /** Every row of a version, as if that version had inserted it. */
  public static ChangeFeed ofAllRows(TableSnapshot snapshot) {
    TableDefinition definition = empty(snapshot.table(), snapshot.definition()).definition();
    Instant time = new CommitTimes(snapshot).of(snapshot.version());
    return new ChangeFeed(
        snapshot.table(),
        definition,
        snapshot.files().stream()
            .map(file -> new Part(snapshot.version(), time, Role.INSERTED, file, definition))
            .toList());
  }

  /** Whether any of its files has been deleted. */
  public boolean lacksFiles() {
    return parts.stream().anyMatch(part -> !part.file().isStoredIn(table));
  }

  /**
   * A feed with no changes. A column that has the name of one of the {@link #COLUMNS}, as in a
   * table that stores a feed, gets a number, as DuckDB gives the second of two.
   */
  public static ChangeFeed empty(DeltaTable table, TableDefinition stored) {
    DeltaType.Struct schema = stored.schema();
    List<Field> fields = new ArrayList<>();
    for (Field field : schema.fields()) {
      if (COLUMNS.stream().anyMatch(own -> own.name().equalsIgnoreCase(field.name()))) {
        String free =
            Stream.iterate(1, number -> number + 1)
                .map(number -> field.name() + "_" + number)
                .filter(name -> schema.field(name).isEmpty())
                .findFirst()
                .orElseThrow();
        fields.add(ColumnHistory.renamed(field, free));
      } else {
        fields.add(field);
      }
    }
    return new ChangeFeed(
        table, ColumnHistory.reading(new DeltaType.Struct(fields), stored), List.of());
  }
}
