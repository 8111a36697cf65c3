package io.tealrun.internal.files;

import static io.tealrun.internal.sql.Quote.string;

import io.tealrun.internal.sql.Edits;
import io.tealrun.internal.sql.Positions;

/**
 * Refuses files in the text that is computed for {@code query} or {@code query_table}. Only DuckDB
 * sees that text, and it would read them by its guesses.
 */
public final class ComputedQueries {
  private static final String ENDING =
      "(csv|tsv|json|jsonl|ndjson|geojsonl?|parquet)(\\.gz|\\.zst)?";

  /** In the syntax tree of SQL: a reader, further SQL in a string, or a file as a table. */
  private static final String IN_TREE =
      "(?i)\"function_name\":\"(read_(csv|json|ndjson)(_auto)?|read_parquet|parquet_scan|query(_table)?)\""
          + "|\"table_name\":\"[^,]*\\.%1$s\"|\"schema_name\":\"[^,]+\",\"table_name\":\"%1$s\""
              .formatted(ENDING);

  /** In a table's name, or a list of them. */
  private static final String IN_NAMES = "(?i)\\." + ENDING + "[\"'\\\\\\s]*(,|\\]|$)";

  private ComputedQueries() {}

  /** Makes the call fail, while it is bound, if its text comes to name a file. */
  public static void guard(Positions.ComputedQuery call, Edits edits) {
    boolean isSql = call.function().equals("query");
    edits
        .insert(call.start(), "list_transform([")
        .insert(
            call.end(),
            "], lambda tealrun__text: if(regexp_matches(%s, %s), error(%s), tealrun__text))[1]"
                .formatted(
                    isSql ? "json_serialize_sql(tealrun__text::VARCHAR)" : "tealrun__text::VARCHAR",
                    string(isSql ? IN_TREE : IN_NAMES),
                    string(
                        "Files cannot be read exactly through text that is computed for %s(…). Call a reader outside it, as in read_csv(path), whose path may be computed."
                            .formatted(call.function()))));
  }
}
