package io.tealrun.internal.formats;

import io.tealrun.QueryException;
import io.tealrun.internal.util.Parallel;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.BoundedInputStream;

/** What a look at every row of one CSV file has found. */
final class CsvScan {
  /** A larger file is looked at in parts, several at once. */
  private static final long PART_BYTES = 16 << 20;

  private static final int MIXED_LINE_ENDS = 3;

  final List<ColumnProfile> columns;

  long blankRows;
  long badRows;
  boolean rowLikeValues;
  private long lines;
  private int lineEnds;
  private boolean differs;

  CsvScan(int columns) {
    this.columns = Stream.generate(ColumnProfile::new).limit(columns).toList();
  }

  static CsvScan of(InputFile file, CsvLayout layout, CsvOptions options, int threads)
      throws IOException {
    if (threads > 1
        && options.input().isPlain(file)
        && !options.ignoresErrors()
        && !layout.dialect().lenient()
        && Files.size(file.path()) > 2 * PART_BYTES) {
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
    List<Long> cuts = cuts(file.path());
    List<CsvScan> parts =
        Parallel.map(
            IntStream.range(0, cuts.size() - 1).boxed().toList(),
            threads,
            part -> {
              InputStream in = slice(file.path(), cuts.get(part), cuts.get(part + 1));
              try (CsvRows rows =
                  part == 0
                      ? CsvRows.fromStart(
                          file, layout, options, BOMInputStream.builder().setInputStream(in).get())
                      : CsvRows.fromRow(file, layout, options, in)) {
                return read(file, rows, layout, options);
              }
            });
    var whole = new CsvScan(layout.columns());
    parts.forEach(whole::add);
    return whole;
  }

  /** The offsets at which parts start, each after a line feed, and then the file's size. */
  private static List<Long> cuts(Path file) throws IOException {
    long size = Files.size(file);
    List<Long> cuts = new ArrayList<>(List.of(0L));
    long cut = PART_BYTES;
    while (cut < size) {
      try (var in = new BufferedInputStream(slice(file, cut, size))) {
        int next;
        do {
          next = in.read();
          cut++;
        } while (next >= 0 && next != '\n');
      }
      cuts.add(Math.min(cut, size));
      cut += PART_BYTES;
    }
    cuts.add(size);
    return cuts;
  }

  private static InputStream slice(Path file, long from, long to) throws IOException {
    return BoundedInputStream.builder()
        .setInputStream(Channels.newInputStream(FileChannel.open(file).position(from)))
        .setMaxCount(to - from)
        .get();
  }

  private static CsvScan read(InputFile file, CsvRows rows, CsvLayout layout, CsvOptions options)
      throws IOException {
    var scan = new CsvScan(layout.columns());
    ColumnProfile[] profiles = scan.columns.toArray(ColumnProfile[]::new);
    boolean typesStated = options.statesTypes();
    while (rows.next()) {
      profile(file, rows, profiles, typesStated);
    }
    scan.lines = rows.row().linesRead();
    scan.lineEnds = rows.row().lineEnds();
    scan.rowLikeValues = rows.row().hasRowLikeValues();
    scan.blankRows = rows.blankRows();
    scan.badRows = rows.badRows();
    scan.differs = rows.differFromFile();
    return scan;
  }

  private static void profile(
      InputFile file, CsvRows rows, ColumnProfile[] profiles, boolean typesStated) {
    CsvCursor row = rows.row();
    for (int column = 0; column < profiles.length; column++) {
      ColumnProfile profile = profiles[column];
      // One value that is only text settles a column, unless it has to have another type.
      if ((typesStated || !profile.has(Spelling.TEXT)) && !rows.isNull(column)) {
        profile.add(file, row.line(), row.bytes(), row.start(column), row.end(column));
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
