package io.tealrun.tpch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.stream.IntStream;

/** One of the 22 queries, read from the generator's jar. */
public record TpchQuery(int number) {
  public static List<TpchQuery> all() {
    return IntStream.rangeClosed(1, 22).mapToObj(TpchQuery::new).toList();
  }

  /** The name of its task and table. */
  public String name() {
    return "q" + number;
  }

  public String sql() throws IOException {
    String sql = resource(".sql");
    // A table's column needs a name, and query 18 leaves its last one without.
    return number == 18 ? sql.replaceFirst("sum\\(l_quantity\\)", "$0 AS total_quantity") : sql;
  }

  /** The published answer at scale 0.01, as the text of each cell. */
  public List<List<String>> answer() throws IOException {
    return resource(".result")
        .lines()
        .filter(line -> !line.isBlank() && !line.startsWith("--"))
        .map(line -> List.of(line.split("\\|")))
        .toList();
  }

  private String resource(String suffix) throws IOException {
    try (InputStream in =
        requireNonNull(TpchTable.class.getResourceAsStream("queries/" + name() + suffix))) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }
}
