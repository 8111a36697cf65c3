package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("stress")
class ConcurrentProcessesTest {
  private static final int WRITERS = 4;
  private static final int APPENDS = 50;

  private record Event(int writer, int step) {}

  @TempDir Path workspace;
  private final List<ChildJvm> writers = new ArrayList<>();

  @AfterEach
  void stopWriters() {
    writers.forEach(ChildJvm::close);
  }

  /** The table does not exist at the start, so the writers also race to create it. */
  @Test
  void everyAppendLandsExactlyOnce() throws Exception {
    for (int writer = 0; writer < WRITERS; writer++) {
      writers.add(
          ChildJvm.start(
              workspace, Appender.class, workspace.toString(), Integer.toString(writer)));
    }
    ChildJvm.releaseTogether(writers);
    Map<Long, Event> reported = new TreeMap<>();
    for (int writer = 0; writer < WRITERS; writer++) {
      List<String> versions = writers.get(writer).awaitSuccess();
      for (int step = 0; step < APPENDS; step++) {
        reported.put(Long.parseLong(versions.get(step)), new Event(writer, step));
      }
    }
    assertThat(reported).hasSize(WRITERS * APPENDS);

    Path table = workspace.resolve("race.Lakehouse/Tables/dbo/events");
    try (Tealrun con = Tealrun.connect(workspace, "race", "dbo")) {
      assertThat(con.sql("FROM events").list(Event.class))
          .containsExactlyInAnyOrderElementsOf(reported.values());

      // Past 100 files the writers also compact, and every version is an append or a compaction.
      List<Long> compactions =
          con.history("events").stream()
              .filter(entry -> entry.operation().orElseThrow().equals("OPTIMIZE"))
              .map(HistoryEntry::version)
              .toList();
      int commits = WRITERS * APPENDS + compactions.size();
      assertThat(Stream.concat(reported.keySet().stream(), compactions.stream()))
          .containsExactlyInAnyOrderElementsOf(LongStream.range(0, commits).boxed().toList());
      assertThat(commitFile(table, commits)).doesNotExist();

      List<Path> logged = new ArrayList<>();
      for (long version : compactions) {
        logged.add(onlyAddedFile(table, version));
      }
      for (Map.Entry<Long, Event> commit : reported.entrySet()) {
        Path file = onlyAddedFile(table, commit.getKey());
        assertThat(commitFile(table, commit.getKey())).content().doesNotContain("\"remove\"");
        assertThat(con.sql("FROM read_parquet(?)", file.toString()).list(Event.class))
            .containsExactly(commit.getValue());
        logged.add(file);
      }
      assertThat(dataFiles(table)).containsExactlyInAnyOrderElementsOf(logged);
    }
  }

  private static Path onlyAddedFile(Path table, long version) throws IOException {
    List<JsonNode> actions =
        new ObjectMapper()
            .readerFor(JsonNode.class)
            .<JsonNode>readValues(Files.readString(commitFile(table, version)))
            .readAll();

    List<String> added =
        actions.stream()
            .filter(action -> action.has("add"))
            .map(action -> action.at("/add/path").asText())
            .toList();
    assertThat(added).as("files added by version %s", version).hasSize(1);
    return table.resolve(URI.create(added.get(0)).getPath());
  }

  private static Path commitFile(Path table, long version) {
    return table.resolve(String.format(Locale.ROOT, "_delta_log/%020d.json", version));
  }

  private static List<Path> dataFiles(Path table) throws IOException {
    try (Stream<Path> files = Files.walk(table)) {
      return files
          .filter(Files::isRegularFile)
          .filter(file -> !file.startsWith(table.resolve("_delta_log")))
          .toList();
    }
  }

  /** Appends one row at a time, and prints the version of each commit. */
  static final class Appender {
    private Appender() {}

    public static void main(String[] args) throws IOException {
      try (Tealrun con = Tealrun.connect(Path.of(args[0]), "race", "dbo")) {
        ChildJvm.awaitRelease();
        for (int step = 0; step < APPENDS; step++) {
          Result row = con.sql("SELECT ? AS writer, ? AS step", Integer.parseInt(args[1]), step);
          System.out.println(row.write().mode(Mode.APPEND).saveAsTable("events").version());
        }
      }
    }
  }
}
