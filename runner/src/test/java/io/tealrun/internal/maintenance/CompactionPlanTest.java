package io.tealrun.internal.maintenance;

import static org.assertj.core.api.Assertions.assertThat;

import io.tealrun.internal.delta.DataFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CompactionPlanTest {
  @Test
  void tenThousandAppendsRewriteEachRowAFewTimes() {
    List<DataFile> files = new ArrayList<>();
    long rewritten = 0;
    for (int append = 0; append < 10_000; append++) {
      files.add(file(1000));
      for (List<DataFile> bin : CompactionPlan.afterAppend(files, 100)) {
        long bytes = bin.stream().mapToLong(DataFile::size).sum();
        files.removeAll(Set.copyOf(bin));
        files.add(file(bytes));
        rewritten += bytes;
      }
      assertThat(files.size()).isLessThan(110);
    }

    // Merging all the small files each time would make it 50.
    assertThat(rewritten / 10_000_000.0).isBetween(1.0, 5.0);
  }

  @Test
  void binsAreBoundedAndLargeFilesAreLeftOut() {
    List<DataFile> files =
        Stream.of(100, 100, 300, 100, 100, 100)
            .map(megabytes -> file(megabytes * 1_000_000L))
            .toList();

    assertThat(CompactionPlan.full(files))
        .containsExactly(files.subList(0, 2), files.subList(3, 5));
    assertThat(CompactionPlan.afterAppend(files, 1)).isEmpty();
  }

  private static DataFile file(long bytes) {
    return DataFile.written(
        UUID.randomUUID() + ".parquet", Map.of(), bytes, "{\"numRecords\":" + bytes + "}");
  }
}
