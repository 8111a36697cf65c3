package io.tealrun.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** One of TPC-DS's queries in Spark's words, as Spark's own tests have it. */
record TpcdsQuery(String name, String forSpark) {
  private static final Set<Integer> IN_TWO_PARTS = Set.of(14, 23, 24, 39);

  static List<TpcdsQuery> all() throws IOException {
    List<TpcdsQuery> queries = new ArrayList<>();
    for (int number = 1; number <= 99; number++) {
      for (String part : IN_TWO_PARTS.contains(number) ? List.of("a", "b") : List.of("")) {
        String name = "q" + number + part;
        try (InputStream in =
            requireNonNull(TpcdsQuery.class.getResourceAsStream("/tpcds/" + name + ".sql"), name)) {
          // The generator has this column under its later name.
          queries.add(
              new TpcdsQuery(
                  name,
                  new String(in.readAllBytes(), UTF_8)
                      .replaceAll("c_last_review_date\\b", "c_last_review_date_sk")
                      .strip()));
        }
      }
    }
    return queries;
  }

  /** DuckDB's concat would pass over a NULL name. */
  String forDuckDb() {
    return forSpark
        .replace('`', '"')
        .replace("concat(c_last_name, ', ', c_first_name)", "c_last_name || ', ' || c_first_name")
        .replaceAll("(?i)\\b(at|returns)\\b", "\"$1\"");
  }

  /** Among rows that tie, engines may choose different ones for a LIMIT. */
  TpcdsQuery withoutLimit() {
    return new TpcdsQuery(name, forSpark.replaceFirst("(?i)LIMIT\\s+\\d+$", ""));
  }
}
