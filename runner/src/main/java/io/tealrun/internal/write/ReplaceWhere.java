package io.tealrun.internal.write;

import static java.util.stream.Collectors.joining;

import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.duckdb.ImplicitCasts;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.scan.TableScan;
import io.tealrun.internal.sql.Quote;
import io.tealrun.internal.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** Puts the staged rows in place of those that match a predicate. */
record ReplaceWhere(Rewrite rewrite, Statement where) {
  /** The new rows must have been staged already. */
  Staged stage(List<DataFile> files, List<Field> sortBy) {
    List<DataFile> result = rewrite.staging().files();
    rewrite
        .badRows(outside(result))
        .ifPresent(
            rows -> {
              throw new BadRowsException(
                  rows.after(
                      "Cannot write "
                          + rewrite.table().name()
                          + ". Every new row must match where, or the next run would not replace it. It fails for "));
            });
    String counts =
        "SELECT "
            + TableScan.FILE_NUMBER
            + ", count(*) FROM "
            + rewrite.numberedView(files)
            + " WHERE "
            + where.text()
            + " GROUP BY 1 ORDER BY 1";
    List<Map.Entry<DataFile, Long>> matches =
        rewrite.list(
            where.withText(counts), row -> Map.entry(files.get(row.getInt(1)), row.getLong(2)));
    refuseConflatedText(
        Stream.concat(result.stream(), matches.stream().map(Map.Entry::getKey)).toList());
    List<DataFile> partly =
        matches.stream()
            .filter(match -> !match.getKey().liveRows().equals(OptionalLong.of(match.getValue())))
            .map(Map.Entry::getKey)
            .toList();
    if (!partly.isEmpty()) {
      rewrite.stage(outside(partly), sortBy);
    }
    long written = Staged.rowsIn(result);
    return new Staged(
        rewrite.definition(),
        result,
        matches.stream().map(Map.Entry::getKey).toList(),
        written,
        Map.of(
            "numOutputRows",
            written,
            "numDeletedRows",
            matches.stream().mapToLong(Map.Entry::getValue).sum(),
            "numCopiedRows",
            rewrite.staging().rows() - written));
  }

  /** Compared with the number 7, the codes 7 and 007 are one, and both would be replaced. */
  private void refuseConflatedText(List<DataFile> files) {
    Statement probe =
        where.withText(
            "SELECT " + where.text() + " FROM (" + rewrite.definition().emptyQuery() + ")");
    Session duckdb = rewrite.session().duckdb();
    for (List<String> name :
        rewrite.session().followUp(probe, sql -> ImplicitCasts.textAsNumbers(duckdb, sql))) {
      if (rewrite.definition().schema().field(name.get(0)).isEmpty()) {
        continue; // It is a subquery's.
      }
      String column = name.stream().map(Quote::identifier).collect(joining("."));
      String conflated =
          "SELECT list(DISTINCT %1$s) AS texts FROM %2$s WHERE %3$s GROUP BY TRY_CAST(%1$s AS DECIMAL(38, 10)) HAVING count(DISTINCT %1$s) > 1 AND any_value(TRY_CAST(%1$s AS DECIMAL(38, 10))) IS NOT NULL"
              .formatted(column, rewrite.view(files), where.text());
      Optional<BadRows> rows = rewrite.badRows(where.withText(conflated));
      if (rows.isPresent()) {
        throw new BadRowsException(
            rows.get()
                .after(
                    "Cannot write %s. where compares the text %s with a number, which different texts equal. Quote the value, or cast the column if that is meant. Such texts make "
                        .formatted(rewrite.table().name(), String.join(".", name))));
      }
    }
  }

  /** A row for which the predicate is NULL does not match. */
  private Statement outside(List<DataFile> files) {
    return where.withText(
        "FROM "
            + rewrite.view(files)
            + " WHERE CASE WHEN "
            + where.text()
            + " THEN false ELSE true END");
  }
}
