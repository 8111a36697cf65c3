package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WarehouseSampleTest {
  @TempDir Path folder;

  @Test
  void threeDaysWithATrialAMistakeAndAQuietDay() throws IOException {
    WarehouseSample sample = WarehouseSample.copiedTo(folder);
    sample.runDay();
    sample.land("2024-03-02");
    sample.run(RunOptions.DEFAULTS.dryRun()).orThrow();
    sample.runDay();
    sample.runDay();

    Path wrong =
        Files.writeString(
            folder.resolve("landing/orders-test.csv"),
            "order_id,customer_id,ordered_at,amount\n101,1,2024-03-01 10:00:00,1000000\n999,9,2024-03-01 10:00:00,1\n");
    String mistake = sample.run(RunOptions.DEFAULTS).orThrow().runId();
    Files.delete(wrong);
    try (Tealrun con = sample.connect()) {
      con.undo(mistake);
    }
    sample.land("2024-03-03");
    sample.runDay();
    assertThirdDay(sample);

    sample
        .run(
            RunOptions.DEFAULTS.fullRefresh().select("silver.customers", "silver.customer_history"))
        .orThrow();
    assertThirdDay(sample);
  }

  private static void assertThirdDay(WarehouseSample sample) {
    try (Tealrun con = sample.connect()) {
      WarehouseSample.AFTER_THREE_DAYS.forEach(
          (table, lines) ->
              assertThat(con.sql(lines.get(0).formatted(table)).list(String.class))
                  .as(table)
                  .containsExactlyInAnyOrderElementsOf(lines.subList(1, lines.size())));
      assertThat(
              con.sql("SELECT concat_ws(' ', id, revenue) FROM gold.customer_totals")
                  .list(String.class))
          .containsExactlyInAnyOrder("1 100.00", "2 25.50", "4 30.00");
    }
  }
}
