package io.tealrun.internal.delta;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tealrun.Mode;
import io.tealrun.TestLake;
import io.tealrun.internal.storage.LocalLocation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.roaringbitmap.RoaringBitmap;

class RetentionTest {
  private static final CommitNote NOTE = new CommitNote(Operation.WRITE, Map.of(), Map.of(), true);

  @RegisterExtension final TestLake lake = new TestLake();

  @Test
  void filesThatAVacuumCouldTakeForAbandonedAreNotCommitted() {
    lake.append("t", "SELECT 1 AS n");
    TableSnapshot base = open();
    var old =
        new DataFile(
            "a.parquet",
            Map.of(),
            1,
            Instant.now().minus(Duration.ofHours(13)).toEpochMilli(),
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            Map.of(),
            Optional.empty());

    assertThatThrownBy(
            () ->
                base.table()
                    .commit(
                        Optional.of(base),
                        new Change(base.definition(), List.of(old), List.of(), NOTE)))
        .hasMessageContaining("over 12 hours ago");
  }

  @Test
  void aVersionThatTheLogHasForgottenIsNotTakenAgain() throws IOException {
    for (int n = 0; n < 3; n++) {
      lake.con()
          .sql("SELECT 1 AS n")
          .write()
          .mode(Mode.APPEND)
          .property("delta.checkpointInterval", "2")
          .saveAsTable("t");
      Files.setLastModifiedTime(lake.commitFile("t", n), FileTime.fromMillis(0));
    }
    TableSnapshot base = TimeTravel.toVersion(open(), 0);
    lake.con().vacuum("t");

    assertThat(
            base.table()
                .commit(
                    Optional.of(base), new Change(base.definition(), List.of(), List.of(), NOTE)))
        .isEmpty();
    assertThat(lake.commitFile("t", 1)).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aVectorThatAVacuumCouldTakeForAbandonedIsNotCommitted(boolean taken) throws IOException {
    lake.append("t", "FROM range(3)");
    TableSnapshot base = open();
    var vectors = new DeletionVectorFile(UUID.randomUUID());
    DataFile marked = vectors.add(base.files().get(0), RoaringBitmap.bitmapOf(0));
    Path file = Files.write(lake.tableFolder("t").resolve(vectors.name()), vectors.content());
    Files.setLastModifiedTime(file, FileTime.from(Instant.now().minus(Duration.ofHours(13))));
    if (taken) {
      Files.delete(file);
    }

    assertThatThrownBy(
            () ->
                base.table()
                    .commit(
                        Optional.of(base),
                        new Change(base.definition(), List.of(marked), base.files(), NOTE)))
        .hasMessageContaining(taken ? vectors.name() + " is gone" : "over 12 hours ago");
  }

  private TableSnapshot open() {
    return new DeltaTable("t", new LocalLocation(lake.tableFolder("t"))).latest().orElseThrow();
  }
}
