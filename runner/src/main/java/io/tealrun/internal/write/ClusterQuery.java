package io.tealrun.internal.write;

import io.tealrun.Check;
import io.tealrun.Mode;
import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.delta.TableSnapshot;
import java.util.List;
import java.util.Optional;

/**
 * A write's query that a cluster runs. The cluster puts rows in a {@link ClusterFolder}, and the
 * write's own script reads them as {@link #VIEW}. Where the rows are only added, the view has none
 * and just gives their columns: the cluster then writes the table's files, and checks them.
 */
public interface ClusterQuery {
  /** Stored digests of SQL depend on this name. */
  String VIEW = "tealrun_computed";

  /** Whether the cluster writes and checks the table's files in a mode. */
  static boolean writesFiles(Mode mode) {
    return mode == Mode.APPEND || mode == Mode.OVERWRITE || mode == Mode.IGNORE;
  }

  /** Begins one try at the write, on the versions of the tables that its transaction sees. */
  Job submit(Transaction transaction, ClusterFolder folder);

  /** The cluster's part in one transaction. */
  interface Job {
    /** A table of the query's rows. */
    TableSnapshot rows();

    /** A table of the query's columns, with no rows. */
    TableSnapshot columns();

    /**
     * Writes the query's rows as files of a table, and enforces that table's constraints.
     *
     * @param given the table's columns that the query has values for
     * @return files whose paths start at {@link ClusterFolder#data}
     */
    List<DataFile> write(TableDefinition definition, List<Field> given, List<Field> sortBy);

    /** The written rows that fail a check other than min_rows; empty if none does. */
    Optional<Failing> check(Check check, int examples);
  }

  /** How many rows fail a check, and a table of a few of them. */
  record Failing(long count, TableSnapshot examples) {}
}
