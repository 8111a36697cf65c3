package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** A child mounts a small file system that only it sees, for its lakehouse and its spill files. */
@EnabledOnOs(OS.LINUX)
@Tag("stress")
class FullDiskTest {
  private static final int PAGE = 4096;

  /** Its rows cannot be compressed, so DuckDB spills them all to one file. */
  private static final String SPILLS =
      "WITH r AS MATERIALIZED (SELECT hash(i) AS h FROM range(20000000) t(i)) SELECT count(*) AS i FROM r WHERE h < (SELECT max(h) FROM r)";

  /** DuckDB picks a file for each block by how fast it compresses, and may leave the last empty. */
  private static final String SORTS =
      "SELECT max(n) AS i FROM (SELECT row_number() OVER (ORDER BY hash(i)) + i AS n FROM range(8000000) t(i))";

  @Test
  void aFullDiskFailsTheTaskAndLeavesTheTableAsItWas(@TempDir Path disk) throws Exception {
    List<String> mount =
        List.of(
            "sh",
            "-c",
            "exec unshare -rm sh -c 'mount -t tmpfs -o size=512m tmpfs \"$0\" && exec \"$@\"' \"$0\" \"$@\"",
            disk.toString());
    assumeTrue(new ProcessBuilder(mount).start().waitFor() == 0, "may not mount a file system");

    try (var child =
        ChildJvm.start(mount, disk, Map.of("LC_ALL", "C.UTF-8"), Writer.class, disk.toString())) {
      assertThat(child.awaitSuccess())
          .contains(
              "staging failed",
              "commit failed",
              "checkpoint failed",
              "checkpoint written",
              "spill failed");
    }
  }

  static final class Writer {
    public static void main(String[] args) throws IOException {
      Path disk = Path.of(args[0]);
      Path table = disk.resolve("shop.Lakehouse/Tables/dbo/t");
      try (Tealrun con =
          Tealrun.builder()
              .workspace(disk)
              .lakehouse("shop")
              .memoryLimit("100MB")
              .threads(1)
              .build()) {
        con.sql("SELECT 0::BIGINT AS i")
            .write()
            .mode(Mode.APPEND)
            .property("delta.checkpointInterval", "1")
            .saveAsTable("t");
        long rows = con.sql("SELECT count(*) FROM t").value(long.class);
        for (int pages = 0; pages < 12; pages++) {
          leaveFree(disk, (long) pages * PAGE);
          Optional<String> error = append(con, table, "SELECT 1 AS i");
          if (error.isPresent()) {
            System.out.println(
                error.get().contains("Cannot write table") ? "commit failed" : "staging failed");
          } else {
            Path checkpoint =
                table.resolve(
                    String.format(Locale.ROOT, "_delta_log/%020d.checkpoint.parquet", rows++));
            System.out.println(
                Files.exists(checkpoint) ? "checkpoint written" : "checkpoint failed");
          }
          assertThat(con.sql("SELECT count(*) FROM t").value(long.class)).isEqualTo(rows);
          assertThat(contents(table)).noneMatch(path -> path.toString().endsWith(".tmp"));
        }

        leaveFree(disk, 1 << 20);
        List<Path> before = contents(disk);
        append(con, table, SPILLS).ifPresent(error -> System.out.println("spill failed"));
        // DuckDB keeps a marker in its spill folder until the connection closes.
        assertThat(contents(disk))
            .filteredOn(file -> Files.isRegularFile(file) && !file.toString().endsWith("_owner"))
            .isSubsetOf(before);

        assertThat(append(con, table, SORTS)).isPresent();
        assertThat(contents(disk))
            .filteredOn(file -> file.toString().endsWith(".tmp"))
            .allSatisfy(file -> assertThat(file).isEmptyFile());

        Files.delete(disk.resolve("filler"));
        assertThat(append(con, table, SPILLS)).isEmpty();
        assertThat(append(con, table, SORTS)).isEmpty();
      }
      assertThat(contents(disk)).noneMatch(file -> file.toString().contains("spill"));
    }

    /** The error, if there is one. It must name the cause and have left the table alone. */
    private static Optional<String> append(Tealrun con, Path table, String query)
        throws IOException {
      List<Path> before = contents(table);
      try {
        con.sql(query).write().mode(Mode.APPEND).saveAsTable("t");
        return Optional.empty();
      } catch (TealrunException e) {
        assertThat(e).hasMessageContaining("No space left on device");
        assertThat(contents(table)).isEqualTo(before);
        return Optional.of(String.valueOf(e.getMessage()));
      }
    }

    private static void leaveFree(Path disk, long bytes) throws IOException {
      try (FileChannel filler =
          FileChannel.open(
              disk.resolve("filler"), StandardOpenOption.CREATE, StandardOpenOption.APPEND)) {
        var store = Files.getFileStore(disk);
        for (long free; (free = store.getUsableSpace()) > 0; ) {
          filler.write(ByteBuffer.allocate((int) Math.min(free, 1 << 20)));
        }
        filler.truncate(filler.size() - bytes);
      }
    }

    private static List<Path> contents(Path folder) throws IOException {
      try (Stream<Path> tree = Files.walk(folder)) {
        return tree.sorted().toList();
      }
    }
  }
}
