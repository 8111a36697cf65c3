package io.tealrun;

/** Writes a query's rows to a table. Immutable, so threads may share it. */
public interface ResultWriter extends Writes<ResultWriter> {
  /** Chooses the mode. There is no default, because no mode is safe to assume. */
  ResultWriter mode(Mode mode);

  /** Runs the query and commits its rows to {@code table} or {@code schema.table}. */
  WriteResult saveAsTable(String table);
}
