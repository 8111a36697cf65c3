package io.tealrun.internal.scan;

import static io.tealrun.internal.sql.Quote.identifier;
import static java.util.Objects.requireNonNull;

import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.duckdb.Session;
import java.util.ArrayList;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes the SQL that reads some of a {@link TableScan}'s files as rows of their table. */
final class ScanQuery {
  static final String FILE_INDEX = "scan.file_index::BIGINT";
  static final String ROW_NUMBER = "scan.file_row_number";
  private static final int TOLERABLE_MISJUDGEMENT = 4;

  /** The most {@linkplain TableScan#footerWeight footers} that DuckDB is made to hold at once. */
  private static final long MAX_OPEN_WEIGHT = 50_000;

  /** Matching the columns of open files takes time that is quadratic in their number. */
  private static final int MAX_OPEN_WIDTH = 1_000;

  private final Session session;
  private final DeltaTable table;
  private final TableDefinition definition;
  private final TableScan scan;
  private final Footers footers;
  private final IdentityHashMap<DataFile, Integer> fileNumbers = new IdentityHashMap<>();

  ScanQuery(Session session, TableScan scan, Footers footers) {
    this.footers = footers;
    this.session = session;
    this.scan = scan;
    this.table = scan.table();
    this.definition = scan.definition();
  }

  /** The query is valid in this session alone, which may be given tables that it needs. */
  String sql(List<LocalFile> files) {
    if (files.isEmpty()) {
      return emptyQuery();
    }
    if (scan.hasPositions()) {
      scan.files().forEach(file -> fileNumbers.put(file, fileNumbers.size()));
    }
    Map<String, ParquetNode> schemas = footers.of(session, scan, files);
    if (scan.kind() == TableScan.Kind.COPY) {
      VariantNulls.checkNone(session, scan, files, schemas);
    }
    int weight = scan.footerWeight();
    boolean mayOpenAll =
        weight <= MAX_OPEN_WIDTH && (long) files.size() * weight <= MAX_OPEN_WEIGHT;
    List<String> selects = new ArrayList<>();
    for (List<LocalFile> alike :
        bySchema(files, schemas).stream().flatMap(ScanQuery::byVectors).toList()) {
      ParquetNode footer = requireNonNull(schemas.get(alike.get(0).path()));
      // DuckDB takes every file to be as large as the first, unless it is made to open them all.
      if (!firstFileMisleads(alike)) {
        selects.add(select(footer, alike, /* openAll= */ false));
      } else if (mayOpenAll) {
        selects.add(select(footer, alike, /* openAll= */ true));
      } else {
        bySize(alike).forEach(part -> selects.add(select(footer, part, /* openAll= */ false)));
      }
    }
    return String.join(" UNION ALL ", selects);
  }

  /** Goes by identity, which spares comparing every column of every file. */
  private static List<List<LocalFile>> bySchema(
      List<LocalFile> files, Map<String, ParquetNode> schemas) {
    List<List<LocalFile>> groups = new ArrayList<>();
    IdentityHashMap<ParquetNode, List<LocalFile>> groupOf = new IdentityHashMap<>();
    for (LocalFile file : files) {
      List<LocalFile> group =
          groupOf.computeIfAbsent(schemas.get(file.path()), unused -> new ArrayList<>());
      if (group.isEmpty()) {
        groups.add(group);
      }
      group.add(file);
    }
    return groups;
  }

  /**
   * Files without deleted rows are spared the join that drops them, if they are the greater part.
   */
  private static Stream<List<LocalFile>> byVectors(List<LocalFile> files) {
    if (files.stream().noneMatch(DeletedRows::areIn)) {
      return Stream.of(files);
    }
    Collection<List<LocalFile>> parts =
        files.stream()
            .collect(
                Collectors.groupingBy(DeletedRows::areIn, LinkedHashMap::new, Collectors.toList()))
            .values();
    double excess =
        files.stream()
            .mapToDouble(file -> DeletedRows.areIn(file) ? -size(file) : size(file))
            .sum();
    return excess > 0 ? parts.stream() : Stream.of(files);
  }

  /** Groups in which no file is so unlike the first that DuckDB's estimate would be far off. */
  private static Collection<List<LocalFile>> bySize(List<LocalFile> files) {
    Map<Integer, List<LocalFile>> groups = new LinkedHashMap<>();
    for (LocalFile file : files) {
      int magnitude = (int) (Math.log1p(size(file)) / Math.log(TOLERABLE_MISJUDGEMENT));
      groups.computeIfAbsent(magnitude, unused -> new ArrayList<>()).add(file);
    }
    return groups.values();
  }

  private static boolean firstFileMisleads(List<LocalFile> files) {
    double actual = files.stream().mapToDouble(ScanQuery::size).sum();
    double guessed = size(files.get(0)) * files.size();
    return Math.max(actual, guessed) > TOLERABLE_MISJUDGEMENT * Math.min(actual, guessed);
  }

  private static double size(LocalFile file) {
    return (double) file.logged().storedRows().orElse(file.logged().size());
  }

  private String emptyQuery() {
    return scan.hasPositions()
        ? "SELECT *, NULL::BIGINT AS %s, NULL::BIGINT AS %s FROM (%s)"
            .formatted(TableScan.FILE_NUMBER, TableScan.ROW_POSITION, definition.emptyQuery())
        : definition.emptyQuery();
  }

  /** The index of the current row's file among all of the scan's, given those that are read. */
  private String fileNumber(List<DataFile> files) {
    if (files.size() == 1) {
      return fileNumbers.get(files.get(0)) + "::BIGINT";
    }
    return SqlLists.of(files.stream().map(fileNumbers::get).toList(), "BIGINT")
        + "["
        + FILE_INDEX
        + " + 1]";
  }

  private String select(ParquetNode footer, List<LocalFile> sources, boolean openAll) {
    List<DataFile> files = sources.stream().map(LocalFile::logged).toList();
    Projection projection = footers.projection(session, scan, footer, sources.get(0));
    List<String> outputs = new ArrayList<>();
    if (projection.isIdentity()) {
      outputs.add("scan.*"); // Every query parses this text.
    } else {
      for (Field column : definition.schema().fields()) {
        String value =
            Objects.requireNonNullElseGet(
                projection.values().get(column.name()),
                () -> table.reading(() -> PartitionValues.sql(session, column, files, FILE_INDEX)));
        outputs.add(value + " AS " + identifier(column.name()));
      }
    }
    if (scan.hasPositions()) {
      outputs.add(fileNumber(files) + " AS " + TableScan.FILE_NUMBER);
      outputs.add(ROW_NUMBER + " AS " + TableScan.ROW_POSITION);
    }
    return new DeletedRows(session, table, sources, footers)
        .select(
            String.join(", ", outputs),
            projection.reader(sources, openAll),
            projection.schema().isEmpty());
  }
}
