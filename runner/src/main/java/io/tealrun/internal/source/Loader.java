package io.tealrun.internal.source;

import io.tealrun.internal.catalog.LakehouseSession;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.sql.Statement;
import java.util.List;
import java.util.Optional;

/** Brings a source's rows into a session. */
public interface Loader {
  /** As the pipeline file calls it. */
  String kind();

  /**
   * Fetches the rows, anew at each call, and returns the query that reads them in this session.
   *
   * @param table a free name for a TEMP table
   */
  String load(LakehouseSession session, String table);

  /** The SQL that it runs on the lakehouse. */
  List<Statement> lakehouseSql();

  /** What it fetches, free of secrets. */
  String description();

  /** All that decides what it fetches, free of secrets. A resumed run compares this. */
  default String definition() {
    return description();
  }

  /** A loader for rows that go to a table, whose types fill in for what the source leaves open. */
  default Loader into(TableName table) {
    return this;
  }

  /** What the task's result should say about the last load. */
  default Optional<String> notice() {
    return Optional.empty();
  }
}
