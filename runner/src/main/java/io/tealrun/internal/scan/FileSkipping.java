package io.tealrun.internal.scan;

import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.TealrunException;
import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.util.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Picks a table's files by their partition values and statistics, without opening any. */
final class FileSkipping {
  private static final Logger LOG = LoggerFactory.getLogger(FileSkipping.class);

  /** Bounds the memory that one statement needs, however many files there are. */
  private static final int FACTS_IN_A_BATCH = 50_000;

  private FileSkipping() {}

  /** The files that could hold a row within all of these ranges. */
  static List<DataFile> within(
      Session session, TableDefinition definition, List<DataFile> files, List<ColumnRange> ranges) {
    if (ranges.isEmpty()) {
      return files;
    }
    // Asking DuckDB takes half as long as a small append, so Java judges what it can.
    List<Predicate<JsonNode>> tests =
        ranges.stream().flatMap(range -> range.statisticsTest(definition).stream()).toList();
    if (tests.size() < ranges.size()) {
      return select(session, definition, files, List.of(ColumnRange.filters(definition, ranges)));
    }
    Predicate<JsonNode> mayOverlap = tests.stream().reduce(Predicate::and).orElseThrow();
    return files.stream().filter(file -> mayOverlap.test(file.parsedStats())).toList();
  }

  /** The files that could hold a row which passes any of these filters. */
  static List<DataFile> select(
      Session session,
      TableDefinition definition,
      List<DataFile> files,
      List<ScanProbe.Filters> alternatives) {
    if (alternatives.isEmpty() || files.isEmpty()) {
      return List.of();
    }
    var facts = new StatisticsTable(definition);
    try {
      List<String> conditions =
          alternatives.stream().map(filters -> new SkippingPredicate(facts).of(filters)).toList();
      if (conditions.contains(SkippingPredicate.ALWAYS)) {
        return files;
      }
      // A missing statistic is NULL, and keeps its file.
      String passes = "(" + String.join(" OR ", conditions) + ") IS NOT FALSE";
      List<DataFile> selected = new ArrayList<>();
      for (List<DataFile> batch :
          Lists.batches(files, Math.max(1, FACTS_IN_A_BATCH / facts.width()))) {
        selected.addAll(
            session.list(
                "SELECT tealrun__file FROM ("
                    + facts.table(batch)
                    + ") WHERE "
                    + passes
                    + " ORDER BY 1 ASC",
                row -> batch.get(row.getInt(1))));
      }
      return selected;
    } catch (TealrunException e) {
      LOG.debug("No file is skipped, because the filters could not be applied to the log", e);
      return files;
    }
  }
}
