package io.tealrun.internal.source;

import io.tealrun.internal.catalog.LakehouseSession;

/** Brings rows from outside into a session. */
public interface Loader {
  /**
   * Fetches the rows, anew at each call, and returns the query that reads them in this session.
   *
   * @param table a free name for a TEMP table
   */
  String load(LakehouseSession session, String table);
}
