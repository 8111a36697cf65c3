package io.tealrun.internal.write;

import static io.tealrun.internal.sql.Quote.string;
import static java.util.stream.Collectors.joining;

import io.tealrun.internal.duckdb.Session;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The task state in which a table notes how far each of its tasks has read each source's changes.
 */
final class OffsetState {
  private static final String ROWS = "tealrun__offsets";

  /**
   * The last version of a source that a task has taken.
   *
   * @param id the source's, which differs if it has been made anew
   * @param commit the digest of that version's commit, which differs if a copy has gone another way
   * @param run the run that took it
   * @param sql the digest of the SQL that took it
   * @param earlierSql that of the last other SQL that the task has had; empty if none
   * @param pipeline the digest of {@link Follower#pipeline}; empty if none
   */
  record Offset(
      String task,
      String source,
      String id,
      long version,
      String commit,
      String run,
      String sql,
      String earlierSql,
      String pipeline) {
    private static Offset of(ResultSet row) throws SQLException {
      return new Offset(
          row.getString("task"),
          row.getString("source"),
          row.getString("id"),
          row.getLong("version"),
          row.getString("commit"),
          row.getString("run"),
          row.getString("sql"),
          row.getString("earlier_sql"),
          row.getString("pipeline"));
    }

    /** The same, as the successor of an offset of its task. */
    Offset after(Offset last) {
      return new Offset(
          task,
          source,
          id,
          version,
          commit,
          run,
          sql,
          last.sql.equals(sql) ? last.earlierSql : last.sql,
          pipeline);
    }

    /** A source keeps its id when it is renamed, and its name when it is replaced. */
    boolean hasSourceOf(Offset other) {
      return id.equals(other.id) || source.equals(other.source);
    }

    private List<String> key() {
      return List.of(task, source);
    }

    private String values() {
      return "(%s, %s, %s, %s::BIGINT, %s, %s, %s, %s, %s)"
          .formatted(
              string(task),
              string(source),
              string(id),
              version,
              string(commit),
              string(run),
              string(sql),
              string(earlierSql),
              string(pipeline));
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

  /**
   * Stages the offsets that are reached, and the end of those that are superseded. Call it once at
   * most.
   */
  void put(List<Offset> reached, List<Offset> superseded, OtherWriters others) {
    Map<List<String>, Offset> rows = new LinkedHashMap<>();
    if (!superseded.isEmpty()) {
      offsets.stream()
          .filter(offset -> !superseded.contains(offset))
          .forEach(kept -> rows.put(kept.key(), kept));
    }
    reached.forEach(offset -> rows.put(offset.key(), offset));
    duckdb.execute(
        """
        CREATE TEMP TABLE %s AS SELECT *, %s::BIGINT AS checked, %s::BIGINT AS other
        FROM (VALUES %s) offsets(task, source, id, version, commit, run, sql, earlier_sql, pipeline)"""
            .formatted(
                ROWS,
                others.upTo(),
                others.last(),
                rows.values().stream().map(Offset::values).collect(joining(", "))));
    if (superseded.isEmpty()) {
      state.put(ROWS);
    } else {
      state.replace("FROM " + ROWS);
    }
  }
}
