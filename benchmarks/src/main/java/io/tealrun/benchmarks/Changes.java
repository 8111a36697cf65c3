package io.tealrun.benchmarks;

import static io.tealrun.benchmarks.Scratch.scan;
import static io.tealrun.internal.sql.Quote.string;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * A Parquet file with new quantities for 1% of lineitem's rows, spread evenly over the table.
 *
 * @param merged the table once they are merged
 */
record Changes(Path file, Checksum merged) {
  static final List<String> KEY = List.of("l_orderkey", "l_linenumber");
  private static final String CHOSEN = "hash(l_orderkey, l_linenumber) % 100 = 0";

  /** Changes to the same rows for each run, with other values each time. */
  static List<Changes> write(Scratch scratch, Path lineitem, int runs)
      throws IOException, SQLException {
    Checksum untouched =
        scratch.checksum("(FROM %s WHERE NOT (%s))".formatted(scan(lineitem), CHOSEN));
    Path folder = Files.createTempDirectory(scratch.folder(), "changes");
    List<Changes> all = new ArrayList<>();
    for (int run = 1; run <= runs; run++) {
      Path file = folder.resolve(run + ".parquet");
      scratch.execute(
          "COPY (SELECT * REPLACE ((l_quantity + %d)::DECIMAL(15, 2) AS l_quantity) FROM %s WHERE %s) TO %s"
              .formatted(run, scan(lineitem), CHOSEN, string(file.toString())));
      all.add(new Changes(file, untouched.plus(scratch.checksum(scan(file)))));
    }
    return all;
  }
}
