package io.tealrun.internal.write;

import static io.tealrun.internal.sql.Quote.string;
import static java.util.stream.Collectors.joining;

import io.tealrun.internal.duckdb.Session;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;

/**
 * The task state in which a table notes how far each of its tasks has read each source's changes.
 */
final class OffsetState {
  private static final String ROWS = "tealrun_offsets";

  /**
   * The last version of a source that a task has taken.
   *
   * @param id the source's, which differs if it has been made anew
   * @param commit the digest of that version's commit, which differs if a copy has gone another way
   * @param run the run that took it
   * @param sql the digest of the statement that took it
   */
  record Offset(
      String task, String source, String id, long version, String commit, String run, String sql) {
    private static Offset of(ResultSet row) throws SQLException {
      return new Offset(
          row.getString("task"),
          row.getString("source"),
          row.getString("id"),
          row.getLong("version"),
          row.getString("commit"),
          row.getString("run"),
          row.getString("sql"));
    }

    private String values() {
      return "(%s, %s, %s, %s::BIGINT, %s, %s, %s)"
          .formatted(
              string(task),
              string(source),
              string(id),
              version,
              string(commit),
              string(run),
              string(sql));
    }
  }

  private final Session duckdb;
  private final TaskState state;
  private final List<Offset> offsets;
  private final OtherWriters otherWriters;

  OffsetState(Transaction transaction) {
    this.duckdb = transaction.session().duckdb();
    this.state = transaction.state("changes", "task, source");
    this.offsets = state.query().map(query -> duckdb.list(query, Offset::of)).orElse(List.of());
    this.otherWriters = OtherWriters.notedIn(state, duckdb);
  }

  List<Offset> offsets() {
    return offsets;
  }

  /** As the latest commit of offsets noted them. */
  OtherWriters otherWriters() {
    return otherWriters;
  }

  /** Stages these offsets. Call it once at most. */
  void put(List<Offset> reached, OtherWriters others) {
    duckdb.execute(
        """
        CREATE TEMP TABLE %s AS SELECT *, %s::BIGINT AS checked, %s::BIGINT AS other
        FROM (VALUES %s) offsets(task, source, id, version, commit, run, sql)"""
            .formatted(
                ROWS,
                others.upTo(),
                others.last(),
                reached.stream().map(Offset::values).collect(joining(", "))));
    state.put(ROWS);
  }
}
