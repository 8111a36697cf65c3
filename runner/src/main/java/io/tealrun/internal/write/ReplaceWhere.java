package io.tealrun.internal.write;

import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.read.FileSet;
import io.tealrun.internal.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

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
            + FileSet.FILE_NUMBER
            + ", count(*) FROM "
            + rewrite.numberedView(files)
            + " WHERE "
            + where.text()
            + " GROUP BY 1 ORDER BY 1";
    List<Map.Entry<DataFile, Long>> matches =
        rewrite.list(
            where.withText(counts), row -> Map.entry(files.get(row.getInt(1)), row.getLong(2)));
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
