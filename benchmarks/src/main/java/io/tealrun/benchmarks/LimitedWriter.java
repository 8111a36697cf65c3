package io.tealrun.benchmarks;

import static io.tealrun.benchmarks.Scratch.scan;

import io.tealrun.Mode;
import io.tealrun.Tealrun;
import java.nio.file.Path;

/** A process that makes one write within 2 GB, and prints its seconds and peak resident bytes. */
public final class LimitedWriter {
  private LimitedWriter() {}

  /** Takes the workspace, the table, the mode, the source and a small source to warm up on. */
  public static void main(String[] args) throws Exception {
    try (Tealrun con =
        Tealrun.builder()
            .workspace(args[0])
            .lakehouse(Scratch.LAKEHOUSE)
            .memoryLimit("2GB")
            .build()) {
      write(con, "warm_up", Mode.OVERWRITE, Path.of(args[4]));
      write(con, "warm_up", Mode.MERGE, Path.of(args[4]));
      double seconds =
          Contender.time(() -> write(con, args[1], Mode.valueOf(args[2]), Path.of(args[3])));
      Child.report(seconds);
    }
  }

  private static void write(Tealrun con, String table, Mode mode, Path source) {
    if (mode == Mode.MERGE) {
      MergeLineitem.merge(con, source, table);
    } else {
      con.sql("FROM " + scan(source)).write().mode(mode).saveAsTable(table);
    }
  }
}
