package io.tealrun.benchmarks;

import static io.tealrun.benchmarks.Scratch.scan;

import io.tealrun.Mode;
import io.tealrun.Tealrun;
import java.io.IOException;
import java.nio.file.Files;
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
      System.out.println(seconds);
      System.out.println(peakResidentBytes());
    }
  }

  private static void write(Tealrun con, String table, Mode mode, Path source) {
    if (mode == Mode.MERGE) {
      MergeLineitem.merge(con, source, table);
    } else {
      con.sql("FROM " + scan(source)).write().mode(mode).saveAsTable(table);
    }
  }

  private static long peakResidentBytes() throws IOException {
    return Files.readAllLines(Path.of("/proc/self/status")).stream()
        .filter(line -> line.startsWith("VmHWM:"))
        .map(line -> Long.parseLong(line.replaceAll("\\D", "")) * 1024)
        .findFirst()
        .orElseThrow();
  }
}
