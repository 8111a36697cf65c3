package io.tealrun.internal.scan;

import io.tealrun.TealrunException;
import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.duckdb.Session;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Picks a table's files by their partition values and statistics, without opening any. */
final class FileSkipping {
  private static final Logger LOG = LoggerFactory.getLogger(FileSkipping.class);

  private FileSkipping() {}

  /** The files that could hold a row which passes any of these filters. */
  static List<DataFile> select(
      Session session,
      TableDefinition definition,
      List<DataFile> files,
      List<ScanProbe.Filters> alternatives) {
    if (alternatives.isEmpty() || files.isEmpty()) {
      return List.of();
    }
    var facts = new FileFacts(definition);
    try {
      List<String> conditions =
          alternatives.stream().map(filters -> new FileCondition(facts).of(filters)).toList();
      if (conditions.contains(FileCondition.ALWAYS)) {
        return files;
      }
      // A missing statistic is NULL, and keeps its file.
      return session.list(
          "SELECT tealrun_file FROM ("
              + facts.table(files)
              + ") WHERE ("
              + String.join(" OR ", conditions)
              + ") IS NOT FALSE ORDER BY 1",
          row -> files.get(row.getInt(1)));
    } catch (TealrunException e) {
      LOG.debug("No file is skipped, because the filters could not be applied to the log", e);
      return files;
    }
  }
}
