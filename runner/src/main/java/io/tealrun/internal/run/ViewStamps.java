package io.tealrun.internal.run;

import io.tealrun.internal.catalog.ReadSet;
import io.tealrun.internal.catalog.Sessions;
import io.tealrun.internal.catalog.StoredView;
import io.tealrun.internal.catalog.StoredViews;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.catalog.ViewLog;
import io.tealrun.internal.duckdb.DuckParser;
import io.tealrun.internal.lineage.TaskLineage;
import io.tealrun.internal.lineage.ViewSources;
import java.util.Optional;

/** What a {@link Fingerprint} holds of a stored view, in place of a table's version. */
record ViewStamps(Sessions sessions, TaskLineage lineage) {
  private static final String PREFIX = "view ";

  static boolean isOne(String stamp) {
    return stamp.startsWith(PREFIX);
  }

  /** Of the definition that the task read; empty if it read no view of that name. */
  Optional<String> asRead(TableName name, ReadSet reads) {
    return new StoredViews(sessions.lakehouse())
        .log(name)
        .flatMap(
            log -> Optional.ofNullable(reads.directVersions().get(log.folder().url())).map(log::at))
        .flatMap(ViewLog.Version::view)
        .map(view -> PREFIX + view.digest());
  }

  /**
   * Of the present definition; empty if there is no such view. One that has been stored since the
   * lineage was worked out may read more than that tells, and then matches no stamp.
   */
  Optional<String> now(TableName name) {
    return new StoredViews(sessions.lakehouse())
        .current(name)
        .map(view -> PREFIX + (isCovered(name, view) ? view.digest() : "unforeseen"));
  }

  private boolean isCovered(TableName name, StoredView view) {
    try (var parser = new DuckParser(sessions.database())) {
      ViewSources.Reads reads = new ViewSources(sessions.lakehouse(), parser).of(name, view);
      return lineage.reads().containsAll(reads.tables())
          && lineage.files().containsAll(reads.files())
          && reads.unrepeatable().isEmpty()
          && !reads.opaque();
    }
  }
}
