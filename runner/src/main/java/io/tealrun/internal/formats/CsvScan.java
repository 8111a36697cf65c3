package io.tealrun.internal.formats;

import io.tealrun.QueryException;
import io.tealrun.internal.util.Parallel;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/** What a look at every row of one CSV file has found. */
final class CsvScan {

  private static final int MIXED_LINE_ENDS = 3;

  final List<ColumnProfile> columns;

  long blankRows;
  long badRows;

  /** Whether it is known that there is no row. */
  boolean rowless;

  boolean rowLikeValues;
  private long lines;
  private int lineEnds;
  private boolean differs;

  CsvScan(int columns) {
    this.columns = Stream.generate(ColumnProfile::new).limit(columns).toList();
  }

  static CsvScan of(InputFile file, CsvLayout layout, CsvOptions options, int threads)
      throws IOException {
    if (FilePart.suits(file, options.input(), threads)
        && !options.ignoresErrors()
        && !layout.dialect().lenient()) {
      try {
        return inParts(file, layout, options, threads);
      } catch (QueryException perhapsOfTheCut) {
        // A cut inside quotes leaves them unclosed. If the error is real, this finds its line.
      }
    }
    try (CsvRows rows = CsvRows.fromStart(file, layout, options, options.input().open(file))) {
      return read(file, rows, layout, options);
    }
  }

  private static CsvScan inParts(InputFile file, CsvLayout layout, CsvOptions options, int threads)
      throws IOException {

    List<CsvScan> parts =
        Parallel.map(
            FilePart.of(file.path()),
            threads,
            part -> {
              try (CsvRows rows =
                  part.isFirst()
                      ? CsvRows.fromStart(file, layout, options, part.open())
                      : CsvRows.fromRow(file, layout, options, part.open())) {
                return read(file, rows, layout, options);
              }
            });
    var whole = new CsvScan(layout.columns());
    parts.forEach(whole::add);
    return whole;
  }

  private static CsvScan read(InputFile file, CsvRows rows, CsvLayout layout, CsvOptions options)
      throws IOException {
    var scan = new CsvScan(layout.columns());
    ColumnProfile[] profiles = scan.columns.toArray(ColumnProfile[]::new);
    boolean typesStated = options.statesTypes();
    FamiliarValues[] familiar =
        Stream.generate(FamiliarValues::new).limit(profiles.length).toArray(FamiliarValues[]::new);
    boolean rowless = true;
    while (rows.next()) {
      rowless = false;
      profile(file, rows, profiles, familiar, typesStated);
    }
    scan.lines = rows.row().linesRead();
    scan.lineEnds = rows.row().lineEnds();
    scan.rowLikeValues = rows.row().hasRowLikeValues();
    scan.blankRows = rows.blankRows();
    scan.badRows = rows.badRows();
    scan.rowless = rowless;
    scan.differs = rows.differFromFile();
    return scan;
  }

  private static void profile(
      InputFile file,
      CsvRows rows,
      ColumnProfile[] profiles,
      FamiliarValues[] familiar,
      boolean typesStated) {
    CsvCursor row = rows.row();
    int fields = Math.min(profiles.length, row.size());
    for (int column = 0; column < fields; column++) {
      if (!familiar[column].include(row, column) && !rows.isNull(column)) {
        profiles[column].add(file, row.line(), row.bytes(), row.start(column), row.end(column));
        familiar[column].learn(profiles[column], typesStated);
      }
    }
  }

  private void add(CsvScan later) {
    for (int column = 0; column < columns.size(); column++) {
      columns.get(column).addAll(later.columns.get(column), lines);
    }

    blankRows += later.blankRows;
    lines += later.lines;
    lineEnds |= later.lineEnds;
    differs |= later.differs;
    rowLikeValues |= later.rowLikeValues;
  }

  /** Whether DuckDB's strict reader finds the same rows in the file as it stands. */
  boolean isRegular() {
    return !differs && lineEnds != MIXED_LINE_ENDS;
  }
}
