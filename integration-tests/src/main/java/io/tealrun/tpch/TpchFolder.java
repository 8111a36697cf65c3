package io.tealrun.tpch;

import static java.util.stream.Collectors.joining;

import io.tealrun.Mode;
import io.tealrun.Pipeline;
import io.tealrun.Task;
import io.tealrun.Tealrun;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;

/**
 * A pipeline folder that loads TPC-H into eight tables and stores the answers to its 22 queries.
 */
public record TpchFolder(Path path) {
  private static final String WORKSPACE = "lake";
  private static final String LAKEHOUSE = "tpch";

  /** Writes the folder for a scale under {@code parent}, reusing data that is already there. */
  public static TpchFolder write(Path parent, double scale) throws IOException, SQLException {
    TpchFolder folder =
        new TpchFolder(
            parent
                .toAbsolutePath()
                .normalize()
                .resolve("tpch-" + BigDecimal.valueOf(scale).stripTrailingZeros().toPlainString()));
    for (String table : tables()) {
      TpchData.generate(table, scale, folder.data(table));
      folder.save(table + ".sql", "SELECT * FROM read_parquet('data/" + table + ".parquet')\n");
    }
    for (TpchQuery query : TpchQuery.all()) {
      folder.save(query.name() + ".sql", query.sql());
    }
    String header = "workspace: ./" + WORKSPACE + "\nlakehouse: " + LAKEHOUSE + "\ntasks:\n";
    folder.save(
        "pipeline.yaml",
        taskNames()
            .map(name -> "  - sql: " + name + "\n    mode: overwrite\n")
            .collect(joining("", header, "")));
    return folder;
  }

  public static List<String> tables() {
    return TpchData.tables();
  }

  /** The generated Parquet file of a table. */
  public Path data(String table) {
    return path.resolve("data").resolve(table + ".parquet");
  }

  /** The tasks of {@code pipeline.yaml}. */
  public Pipeline pipeline() {
    return Pipeline.of(taskNames().map(name -> Task.sql(name, Mode.OVERWRITE)).toList())
        .baseFolder(path);
  }

  /** Connects to the lakehouse of {@code pipeline.yaml}. */
  public Tealrun connect() {
    return Tealrun.connect(path.resolve(WORKSPACE), LAKEHOUSE, "dbo", path);
  }

  private static Stream<String> taskNames() {
    return Stream.concat(tables().stream(), TpchQuery.all().stream().map(TpchQuery::name));
  }

  private void save(String name, String text) throws IOException {
    Files.writeString(path.resolve(name), text);
  }
}
