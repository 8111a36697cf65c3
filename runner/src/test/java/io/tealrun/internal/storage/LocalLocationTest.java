package io.tealrun.internal.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalLocationTest {
  @Test
  void oneOfManyCreatorsWins(@TempDir Path temp) throws Exception {
    Location file = new LocalLocation(temp).resolve("log/0.json");
    var allWritten = new CyclicBarrier(8);
    List<Callable<Integer>> writers = new ArrayList<>();
    for (int i = 1; i <= allWritten.getParties(); i++) {
      int id = i;
      writers.add(
          () -> {
            allWritten.await();
            try {
              file.create(out -> out.write(id));
              return id;
            } catch (FileAlreadyExistsException lost) {
              return 0;
            }
          });
    }
    ExecutorService pool = Executors.newCachedThreadPool();
    List<Integer> winners = new ArrayList<>();
    try {
      for (Future<Integer> writer : pool.invokeAll(writers)) {
        winners.add(writer.get());
      }
    } finally {
      pool.shutdown();
    }
    assertThat(winners).filteredOn(id -> id > 0).containsExactly((int) file.readAllBytes()[0]);
    assertThat(new LocalLocation(temp).resolve("log").list()).hasSize(1);
  }

  @Test
  void aFailedWriteLeavesTheOldFileAndNothingElse(@TempDir Path temp) throws IOException {
    Location file = new LocalLocation(temp).resolve("a");
    file.create(out -> out.write(1));
    assertThatThrownBy(
            () ->
                file.replace(
                    out -> {
                      out.write(2);
                      throw new IOException("full");
                    }))
        .hasMessage("full");
    assertThat(file.readAllBytes()).containsExactly(1);
    assertThat(new LocalLocation(temp).list()).hasSize(1);
  }

  @Test
  void onlyAbsenceIsReportedAsAbsence(@TempDir Path temp) throws IOException {
    Location file = new LocalLocation(temp).resolve("a");
    assertThat(file.status()).isEmpty();
    assertThat(file.list()).isEmpty();
    file.create(out -> out.write(1));
    assertThatThrownBy(file::list).isInstanceOf(IOException.class);
  }
}
