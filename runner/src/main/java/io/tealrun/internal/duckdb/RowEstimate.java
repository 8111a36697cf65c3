package io.tealrun.internal.duckdb;

import io.tealrun.internal.util.Json;
import java.io.UncheckedIOException;
import java.util.List;

/** Asks DuckDB's optimizer how many rows a query will give. That is exact only for a plain scan. */
public final class RowEstimate {
  private RowEstimate() {}

  /** Zero if it cannot tell. */
  public static long of(Session session, String query) {
    // Planning a PIVOT reads its rows.
    if (SideEffects.mayChangeSession(query)) {
      return 0;
    }
    List<String> plans = session.list("EXPLAIN (FORMAT JSON) " + query, row -> row.getString(2));
    try {
      return Json.parse(plans.get(plans.size() - 1))
          .at("/0/extra_info/Estimated Cardinality")
          .asLong();
    } catch (UncheckedIOException tooDeep) {
      return 0;
    }
  }
}
