package io.tealrun.internal.scan;

import io.tealrun.TealrunException;
import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.DeltaType;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.delta.TableProperties;
import io.tealrun.internal.sql.Quote;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * The two hidden columns in which a table that tracks rows keeps the id and the last commit of each
 * row that has moved to another file. Where they are NULL, both follow from the file's add action.
 */
public record RowIds(Field id, Field commitVersion) {
  /** Empty unless the table tracks rows. */
  public static Optional<RowIds> of(TableDefinition definition) {
    return definition.enables(TableProperties.ROW_TRACKING)
        ? Optional.of(
            new RowIds(
                column(definition, TableProperties.ROW_ID_COLUMN),
                column(definition, TableProperties.ROW_COMMIT_VERSION_COLUMN)))
        : Optional.empty();
  }

  private static Field column(TableDefinition definition, String property) {
    String name = definition.properties().get(property);
    if (name == null) {
      throw new TealrunException("The table tracks rows, but lacks the property " + property + ".");
    }
    return Field.of(name, DeltaType.Primitive.LONG);
  }

  public List<Field> columns() {
    return List.of(id, commitVersion);
  }

  /**
   * A query of these files' rows with their positions, and with both columns filled in.
   *
   * @param view names a view of a scan with positions, of the table with these columns added
   */
  public String filledIn(String view, List<DataFile> files) {
    return "SELECT * REPLACE (%s, %s) FROM %s"
        .formatted(
            filledIn(id, files, DataFile::baseRowId, " + " + TableScan.ROW_POSITION),
            filledIn(commitVersion, files, DataFile::defaultRowCommitVersion, ""),
            view);
  }

  private static String filledIn(
      Field column, List<DataFile> files, Function<DataFile, Optional<Long>> ofFile, String plus) {
    List<Long> values =
        files.stream()
            .map(
                file ->
                    ofFile
                        .apply(file)
                        .orElseThrow(
                            () ->
                                new TealrunException(
                                    "The table tracks rows, but its log gives no row ids for "
                                        + file.path())))
            .toList();
    return "coalesce(%1$s, %2$s%3$s) AS %1$s"
        .formatted(Quote.identifier(column.name()), TableScan.byFile(values), plus);
  }
}
