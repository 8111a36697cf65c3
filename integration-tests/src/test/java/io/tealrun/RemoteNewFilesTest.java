package io.tealrun;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tealrun.onelake.FaultPlan;
import io.tealrun.onelake.Request;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** {@code new_files} in a remote lakehouse, from several machines, while its storage fails. */
class RemoteNewFilesTest {
  private static final SqlTask LOAD =
      Task.sql("t", Mode.APPEND).query("FROM read_csv($new_files)").newFiles("$files_url/in/*.csv");

  @RegisterExtension final TestOneLake lake = new TestOneLake();
  @TempDir Path scratch;

  private Tealrun machine(String name) {
    return lake.builder().cacheFolder(scratch.resolve(name)).build();
  }

  private void land(String name, int n) {
    lake.lakehouse.put("Files/in/" + name + ".csv", ("n\n" + n + "\n").getBytes(UTF_8));
  }

  private static TaskResult load(Tealrun con) {
    return con.run(List.of(LOAD)).tasks().get(0);
  }

  private static List<Integer> rows(Tealrun con) {
    return con.sql("SELECT n FROM t ORDER BY n").list(Integer.class);
  }

  @Test
  void aFileIsFetchedOnceAndKnownByItsContent() {
    try (Tealrun one = machine("one");
        Tealrun other = machine("other")) {
      land("a1", 1);
      assertThat(load(one).rowsWritten()).isOne();
      land("a[1]", 2);
      lake.server.takeTraffic();
      assertThat(load(other).rowsWritten()).isOne();
      assertThat(load(one).reason()).contains("no file is new");
      assertThat(lake.server.takeTraffic().where(RemoteNewFilesTest::readsCsv).requests()).isOne();

      land("a1", 1);
      assertThat(load(one).reason()).contains("no file is new");
      land("a1", 3);
      assertThat(load(one).error().orElseThrow()).hasMessageContaining("a1.csv has changed");
      assertThat(rows(one)).containsExactly(1, 2);
    }
  }

  @Test
  void overlappingRunsOnFailingStorageLoadEachFileOnce() throws Exception {
    int machines = 2;
    int files = 6;
    lake.server.faults(FaultPlan.seeded(1, 0.1));
    List<Callable<Void>> jobs = new ArrayList<>();
    for (int machine = 0; machine < machines; machine++) {
      int first = machine;
      jobs.add(
          () -> {
            try (Tealrun con = machine("machine" + first)) {
              for (int n = first; n < files; n += machines) {
                land("f" + n, n);
                load(con);
              }
            }
            return null;
          });
    }

    Concurrently.call(machines, jobs);

    lake.server.faults(FaultPlan.NONE);
    try (Tealrun con = machine("last")) {
      assertThat(load(con).error()).isEmpty();
      assertThat(rows(con)).isEqualTo(IntStream.range(0, files).boxed().toList());
    }
  }

  private static boolean readsCsv(Request request) {
    return request.isRead() && request.path().endsWith(".csv");
  }
}
