package io.tealrun.internal.write;

import static io.tealrun.internal.sql.Quote.identifier;
import static io.tealrun.internal.sql.Quote.string;
import static io.tealrun.internal.write.ParquetCopy.scan;
import static java.util.stream.Collectors.joining;

import io.tealrun.Column;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.write.ParquetCopy.Written;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Sorts or partitions rows that are too wide for DuckDB to spill, as it holds over 100,000 of them
 * at once whatever their size. They go to a file as they come. Their keys alone are then sorted and
 * cut into slices that fit in memory, and each slice is written by itself.
 */
final class SlicedCopy {
  /** A sort holds its rows several times over, beside the reader's and the writer's buffers. */
  private static final int SLICES_IN_MEMORY = 12;

  /**
   * A file is read once for each of its parts, so few parts at a time keep the work near linear.
   */
  private static final int PARTS = 6;

  private final ParquetCopy copy;
  private final Session session;
  private final Path folder;
  private final List<Column> columns;
  private final String query;

  SlicedCopy(ParquetCopy copy, Session session, String query, Path folder) {
    this.copy = copy;
    this.session = session;
    this.folder = folder;
    this.query = query;
    this.columns = session.describe(query);
  }

  List<Written> run() throws IOException {
    String aliases = each(i -> "c" + i);
    Path given =
        spool(
            "FROM (%s\n) tealrun__row(%s) SELECT *, strlen(tealrun__row::VARCHAR) AS bytes"
                .formatted(query, aliases));
    String order =
        Stream.concat(copy.definition().partitionFields().stream(), copy.layout().sortBy().stream())
            .map(key -> typed(position(key)) + " ASC NULLS LAST")
            .collect(joining(", "));
    Path sliced =
        spool(
            """
            SELECT %s, slice FROM %s a JOIN (
              SELECT file_row_number AS number,
                ((sum(bytes) OVER (ORDER BY %s, file_row_number ROWS UNBOUNDED PRECEDING) - bytes) // %s)::BIGINT AS slice
              FROM %2$s) ON a.file_row_number = number"""
                .formatted(
                    aliases, scan(given), order, ParquetLayout.memory(session) / SLICES_IN_MEMORY));
    Files.delete(given);
    return write(
        sliced,
        session.list(
            "SELECT DISTINCT slice FROM " + scan(sliced) + " ORDER BY 1 ASC",
            row -> row.getLong(1)));
  }

  /** Writes the slices that a file holds, and deletes it. */
  private List<Written> write(Path file, List<Long> slices) throws IOException {
    List<Written> written = new ArrayList<>();
    int each = (slices.size() + PARTS - 1) / PARTS;
    for (int start = 0; start < slices.size(); start += each) {
      List<Long> part = slices.subList(start, Math.min(slices.size(), start + each));
      String rows =
          "FROM %s WHERE slice BETWEEN %s AND %s"
              .formatted(scan(file), part.get(0), part.get(part.size() - 1));
      written.addAll(
          part.size() > 1
              ? write(spool(rows), part)
              : copy.inOneGo(
                  session,
                  "SELECT "
                      + each(i -> typed(i) + " AS " + identifier(columns.get(i).name()))
                      + " "
                      + rows,
                  Files.createDirectory(folder.resolve("slice-" + part.get(0)))));
    }
    Files.delete(file);
    return written;
  }

  private Path spool(String rows) {
    Path file = folder.resolve(UUID.randomUUID() + ".spool");
    session.execute(
        "COPY (%s) TO %s (%s, PRESERVE_ORDER false)"
            .formatted(
                rows,
                string(file.toString()),
                ParquetLayout.oneFile(session, copy.definition(), /* expectedRows= */ 0)));
    return file;
  }

  private int position(Field key) {
    return columns.stream().map(Column::name).toList().indexOf(key.physicalName());
  }

  private String typed(int position) {
    String type = columns.get(position).type();
    return type.equals("VARCHAR")
        ? Collations.bytewise("c" + position)
        : "CAST(c" + position + " AS " + type + ")";
  }

  private String each(IntFunction<String> sql) {
    return IntStream.range(0, columns.size()).mapToObj(sql).collect(joining(", "));
  }
}
