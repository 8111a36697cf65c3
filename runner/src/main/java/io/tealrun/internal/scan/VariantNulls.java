package io.tealrun.internal.scan;

import static io.tealrun.internal.sql.Quote.identifier;
import static io.tealrun.internal.sql.Quote.string;
import static java.util.Objects.requireNonNull;

import io.tealrun.TealrunException;
import io.tealrun.internal.delta.DeltaType.Primitive;
import io.tealrun.internal.duckdb.Session;
import java.util.List;
import java.util.Map;

/**
 * DuckDB reads a variant that is just a JSON null as SQL's NULL, which Spark tells apart from it. A
 * copy would thus change the value, so a file that has one is not copied.
 */
final class VariantNulls {
  private VariantNulls() {}

  /** Fails if a file gives more NULLs than its footer counts. */
  static void checkNone(
      Session session, TableScan scan, List<LocalFile> files, Map<String, ParquetNode> schemas) {
    if (scan.definition().schema().fields().stream()
        .noneMatch(column -> column.type() == Primitive.VARIANT)) {
      return;
    }
    for (LocalFile file : files) {
      for (ParquetNode column : requireNonNull(schemas.get(file.path())).children()) {
        if (column.leafType().equals("VARIANT") && hasOne(session, file, column.name())) {
          throw new TealrunException(
              "Cannot rewrite rows of %s: file %s has a variant that is a JSON null, which tealrun would turn into NULL. Make this change with Spark."
                  .formatted(scan.table().name(), file.logged().path()));
        }
      }
    }
  }

  private static boolean hasOne(Session session, LocalFile file, String column) {
    String query =
        """
        SELECT 1 FROM read_parquet(%1$s, hive_partitioning = false) WHERE %2$s IS NULL HAVING count(*) > (
          SELECT coalesce(sum(stats_null_count), 0) FROM parquet_metadata(%1$s) WHERE path_in_schema = %3$s)"""
            .formatted(
                SqlLists.files(List.of(file.path())),
                identifier(column),
                string(column + ", metadata"));
    return !session.strings(query).isEmpty();
  }
}
