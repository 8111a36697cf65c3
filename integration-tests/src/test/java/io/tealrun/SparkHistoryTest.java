package io.tealrun;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * tealrun and Spark take random turns at one table, across many checkpoints of both. A model says
 * what every version holds. {@code -Dtealrun.seed} and {@code -Dtealrun.steps} give other runs.
 */
@Tag("interop")
class SparkHistoryTest {
  private static final int STEPS = Integer.getInteger("tealrun.steps", 30);
  private static final int KEYS = 40;
  private static final int CHECKPOINT_INTERVAL = 3;

  @RegisterExtension final SparkLake lake = new SparkLake();

  /** The value of each key, at each version. */
  private final List<Map<Integer, Integer>> versions = new ArrayList<>();

  private final Map<Integer, Integer> rows = new TreeMap<>();
  private Random random;
  private int oldestRetained;
  private int step;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          1 | PARTITIONED BY (p) | delta.appendOnly = false
          2 | PARTITIONED BY (p) | delta.enableDeletionVectors = true, delta.columnMapping.mode = 'name', \
                delta.checkpoint.writeStatsAsJson = false, delta.checkpoint.writeStatsAsStruct = true
          """)
  void bothEnginesReadEveryRetainedVersionAndWriteTheSameCheckpoints(
      long seed, String layout, String properties) throws IOException {
    random = new Random(seed + 100 * Long.getLong("tealrun.seed", 0));
    lake.spark(
        "CREATE TABLE $t (id INT, v INT, p INT) USING delta %s TBLPROPERTIES (%s, delta.checkpointInterval = %s)"
            .formatted(layout, properties, CHECKPOINT_INTERVAL));
    versions.add(Map.of());
    for (step = 1; step <= STEPS; step++) {
      takeTurn(/* spark= */ random.nextInt(4) == 0);
      while (Files.exists(lake.commitFile(versions.size()))) {
        versions.add(Map.copyOf(rows));
      }
    }
    assertRetainedVersionsAreRead();

    int ours = 0;
    int sparks = 0;
    boolean parsed = properties.contains("writeStatsAsStruct");
    for (int version = CHECKPOINT_INTERVAL;
        version < versions.size();
        version += CHECKPOINT_INTERVAL) {
      Path checkpoint = lake.checkpointFile(version);
      if (CheckpointActions.isSparks(lake.con(), checkpoint)) {
        sparks++;
      } else {
        ours++;
        assertThat(CheckpointActions.in(lake.con(), checkpoint, parsed))
            .as("checkpoint %s", version)
            .containsExactlyInAnyOrderElementsOf(
                CheckpointActions.in(lake.con(), lake.sparksCheckpoint(version), parsed));
      }
    }
    assertThat(ours).as("checkpoints by tealrun").isGreaterThan(3);
    assertThat(sparks).as("checkpoints by Spark").isPositive();
  }

  private void takeTurn(boolean spark) {
    switch (rows.isEmpty() ? 0 : random.nextInt(12)) {
      case 0, 1, 2 -> append(spark);
      case 3, 4 -> overwrite(spark);
      case 5, 6 -> merge(spark);
      case 7, 8 -> restore(spark);
      case 9 -> deleteInSpark();
      case 10 -> optimize(spark);
      default -> vacuum(spark);
    }
  }

  private void append(boolean spark) {
    String source = put(IntStream.range(0, 4).map(i -> KEYS * step + i));
    if (spark) {
      lake.spark("INSERT INTO $t " + source);
    } else {
      lake.writer(Mode.APPEND, source).batchId("batch " + step).saveAsTable("t");
    }
  }

  private void overwrite(boolean spark) {
    rows.clear();
    String source = put(random.ints(6, 0, KEYS));
    if (spark) {
      lake.spark("INSERT OVERWRITE $t " + source);
    } else {
      lake.write(Mode.OVERWRITE, source);
    }
  }

  private void merge(boolean spark) {
    String source = put(IntStream.concat(IntStream.of(anyKey()), random.ints(3, 0, KEYS)));
    if (spark) {
      lake.spark(
          "MERGE INTO $t t USING (%s) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *"
              .formatted(source));
    } else {
      lake.writer(Mode.MERGE, source).key("id").saveAsTable("t");
    }
  }

  /** Mostly to a version just past, so that a file leaves and returns between two checkpoints. */
  private void restore(boolean spark) {
    int back = random.nextBoolean() ? 2 : 1 + random.nextInt(versions.size());
    int version = Math.max(oldestRetained, versions.size() - back);
    rows.clear();
    rows.putAll(versions.get(version));
    if (spark) {
      lake.spark("RESTORE $t TO VERSION AS OF " + version);
    } else {
      lake.con().restore("t", version);
    }
  }

  private void deleteInSpark() {
    int key = anyKey();
    rows.remove(key);
    lake.spark("DELETE FROM $t WHERE id = " + key);
  }

  private void optimize(boolean spark) {
    if (spark) {
      lake.spark("OPTIMIZE $t");
    } else {
      lake.con().optimize("t");
    }
  }

  /** Spark's goes by tombstones, so the files are made old enough for it to want them. */
  private void vacuum(boolean spark) {
    if (spark) {
      lake.ageDataFiles(Duration.ofDays(30));
      lake.spark("VACUUM $t");
    } else {
      assertRetainedVersionsAreRead();
      oldestRetained = versions.size() - 1;
      lake.con().vacuum("t", VacuumOptions.defaults().retain(Duration.ZERO).allowShortRetention());
    }
  }

  private int anyKey() {
    return List.copyOf(rows.keySet()).get(random.nextInt(rows.size()));
  }

  /** Gives the keys this step's value in the model, and returns those rows as a query. */
  private String put(IntStream keys) {
    List<Integer> distinct = keys.distinct().boxed().toList();
    distinct.forEach(key -> rows.put(key, step));
    return distinct.stream()
        .map(key -> "(%s, %s, %s)".formatted(key, step, key % 2))
        .collect(joining(", ", "SELECT * FROM (VALUES ", ") AS s(id, v, p)"));
  }

  private void assertRetainedVersionsAreRead() {
    String row = "SELECT concat_ws('/', id, v, p) AS r FROM ";
    for (int version = oldestRetained; version < versions.size(); version++) {
      List<String> expected =
          versions.get(version).entrySet().stream()
              .map(entry -> entry.getKey() + "/" + entry.getValue() + "/" + entry.getKey() % 2)
              .toList();
      assertThat(lake.con().sql(row + "t AT (VERSION => " + version + ")").list(String.class))
          .as("tealrun's rows at version %s", version)
          .containsExactlyInAnyOrderElementsOf(expected);
      assertThat(lake.spark(row + "$t VERSION AS OF " + version))
          .as("Spark's rows at version %s", version)
          .map(found -> found.required("r").asText())
          .containsExactlyInAnyOrderElementsOf(expected);
    }
  }
}
