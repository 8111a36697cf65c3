package io.tealrun.benchmarks;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tealrun.Mode;
import io.tealrun.Tealrun;
import io.tealrun.internal.util.Json;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/** Counts the rows of a table of many one-row files, in a process with little memory. */
public final class CountFiles {
  /** File systems limit how many hard links a file has. */
  private static final int LINKS_TO_A_FILE = 1_000;

  private final int columns;
  private double peakGb;

  CountFiles(int columns) {
    this.columns = columns;
  }

  String work() {
    return "Count rows of " + columns + " columns, memory limit 256 MB";
  }

  Contender.Trial prepare(Scratch scratch, int files) throws IOException {
    String table = "files_" + columns + "_" + files;
    String select =
        IntStream.range(0, columns)
            .mapToObj(i -> i + " AS c" + i)
            .collect(joining(", ", "SELECT ", ""));
    scratch.write(select, Mode.APPEND, table);
    repeatFile(scratch.tableFolder(table), files);
    return run -> {
      List<Double> figures =
          Child.java(
              scratch.folder(),
              CountFiles.class,
              scratch.folder().toString(),
              table,
              String.valueOf(files));
      peakGb = Math.max(peakGb, figures.get(1) / 1e9);
      return figures.get(0);
    };
  }

  /** The most that any run so far has held. */
  Row peakMemory() {
    return new Row(work(), "peak resident memory " + Timing.digits(peakGb) + " GB", "");
  }

  /** Commits a table's one file again under other names, which is far quicker than writing more. */
  private static void repeatFile(Path table, int files) throws IOException {
    ObjectNode action =
        Files.readAllLines(table.resolve("_delta_log/00000000000000000000.json")).stream()
            .map(line -> (ObjectNode) Json.parse(line))
            .filter(line -> line.has("add"))
            .findFirst()
            .orElseThrow();
    ObjectNode add = action.withObjectProperty("add");
    String name = add.get("path").asText();
    Path original = table.resolve(name);
    try (Writer commit =
        Files.newBufferedWriter(table.resolve("_delta_log/00000000000000000001.json"))) {
      for (int file = 1; file < files; file++) {
        String path = file + "-" + name;
        if (file % LINKS_TO_A_FILE == 0) {
          original = Files.copy(original, table.resolve(path));
        } else {
          Files.createLink(table.resolve(path), original);
        }
        add.put("path", path);
        commit.write(action + "\n");
      }
    }
  }

  /** Takes the workspace, the table and its number of rows. Prints seconds and peak bytes. */
  public static void main(String[] args) throws Exception {
    try (Tealrun con =
        Tealrun.builder()
            .workspace(args[0])
            .lakehouse(Scratch.LAKEHOUSE)
            .memoryLimit("256MB")
            .build()) {
      con.sql("SELECT 1 AS n").write().mode(Mode.APPEND).saveAsTable("warm_up");
      con.sql("SELECT count(n) FROM warm_up").value(Long.class);
      String count = "SELECT count(c1) FROM " + args[1];
      Child.report(
          Contender.time(
              () -> Contender.require(Long.valueOf(args[2]), con.sql(count).value(Long.class))));
    }
  }
}
