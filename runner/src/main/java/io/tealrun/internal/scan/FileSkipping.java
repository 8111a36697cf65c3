package io.tealrun.internal.scan;

import io.tealrun.TealrunException;
import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.duckdb.Session;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Picks a table's files by their partition values and statistics, without opening any. */
final class FileSkipping {
  private static final Logger LOG = LoggerFactory.getLogger(FileSkipping.class);

  private FileSkipping() {}

  /** The files in which any of these scans might find a row. */
  static List<DataFile> filesFor(Session session, FileSet source, List<ScanProbe.Scan> scans) {
    if (scans.isEmpty()) {
      return List.of();
    }
    var facts = new FileFacts(source.definition());
    List<DataFile> files = source.files();
    try {
      List<String> conditions =
          scans.stream().map(scan -> new FileCondition(facts).of(scan)).toList();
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
      LOG.debug(
          "Reading all files of {}, because its filters could not be applied to them",
          source.table().name(),
          e);
      return files;
    }
  }
}
