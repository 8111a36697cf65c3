package io.tealrun.internal.connectors;

import io.tealrun.internal.read.LakehouseSession;
import io.tealrun.internal.sql.Statement;
import java.util.List;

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
}
