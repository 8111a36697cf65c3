package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExportSamplesTest {
  @TempDir Path folder;

  @Test
  void theRollingAverageIsExportedByRegion() throws IOException {
    PipelineFile sample = copyOf("rolling-average");
    try (Tealrun con = sample.configure(Tealrun.builder()).build()) {
      con.run(sample.pipeline()).orThrow();
    }
    Path out = folder.resolve("lake/retail.Lakehouse/Files/exports/rolling_average");
    assertThat(Files.readAllLines(out.resolve("region=north/data_0.csv")))
        .containsExactlyInAnyOrder(
            "day,amount,average_7d",
            "2024-03-01,100.00,100.00",
            "2024-03-02,110.50,105.25",
            "2024-03-03,120.50,110.33",
            "2024-03-09,200.50,160.50");
    assertThat(Files.readAllLines(out.resolve("region=south/data_0.csv")))
        .containsExactlyInAnyOrder(
            "day,amount,average_7d", "2024-03-01,60.00,60.00", "2024-03-02,90.00,75.00");
  }

  @Test
  void theViewOverHivePartitionsReadsOnlyTheWantedDates() throws IOException {
    PipelineFile sample = copyOf("hive-dates");
    try (Tealrun con = sample.configure(Tealrun.builder()).build()) {
      con.run(sample.pipeline()).orThrow();
      Path archive = folder.resolve("lake/sensors.Lakehouse/Files/archive/readings");
      // DuckDB takes the columns from the first file, so that one stays readable.
      for (String day : List.of("02", "05")) {
        Files.writeString(archive.resolve("day=2024-03-" + day + "/data_0.parquet"), "unreadable");
      }
      RunOptions viewOnly = RunOptions.DEFAULTS.select("daily_peaks");
      assertThat(con.run(sample.pipeline(), viewOnly).orThrow().tasks().get(1).rowsWritten())
          .isEqualTo(2);
      assertThat(
              con.sql("SELECT concat_ws('|', day, peak, readings) FROM daily_peaks")
                  .list(String.class))
          .containsExactlyInAnyOrder("2024-03-03|35|24", "2024-03-04|36|24");

      Files.writeString(archive.resolve("day=2024-03-04/data_0.parquet"), "unreadable");
      assertThatThrownBy(() -> con.run(sample.pipeline(), viewOnly).orThrow())
          .hasMessageContaining("day=2024-03-04");
    }
  }

  private PipelineFile copyOf(String name) throws IOException {
    Path sample = Path.of("..", "sample-sql", name);
    try (Stream<Path> tree = Files.walk(sample)) {
      for (Path file :
          tree.filter(Files::isRegularFile)
              .filter(path -> !path.startsWith(sample.resolve("lake")))
              .toList()) {
        Path copy = folder.resolve(sample.relativize(file));
        Files.createDirectories(copy.getParent());
        Files.copy(file, copy);
      }
    }
    return PipelineFile.load(folder.resolve("pipeline.yaml"));
  }
}
