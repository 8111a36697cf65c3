package io.tealrun;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A copy of the warehouse sample, whose files arrive day by day. */
record WarehouseSample(Path folder) {
  private static final Path SAMPLE = Path.of("../sample-sql/warehouse");

  /** For each table a query, in which {@code %s} is the table, and its rows after the third day. */
  static final Map<String, List<String>> AFTER_THREE_DAYS =
      Map.of(
          "silver.customers",
              List.of(
                  "SELECT concat_ws(' ', id, name, city) AS line FROM %s",
                  "1 Harbour Cafe Tromso", "2 Old Mill Bakery Bergen", "4 Park Kitchen Bergen"),
          "silver.customer_history",
              List.of(
                  "SELECT concat_ws(' ', id, city, day(valid_from), hour(valid_from), day(valid_to), hour(valid_to)) AS line FROM %s",
                  "1 Oslo 1 8 2 9",
                  "1 Tromso 2 9",
                  "2 Bergen 1 8",
                  "3 Oslo 1 9 2 12",
                  "3 Bodo 2 12 2 18",
                  "4 Bergen 3 8"),
          "silver.orders",
              List.of(
                  "SELECT concat_ws(' ', order_id, amount) AS line FROM %s",
                  "101 40.00",
                  "102 25.50",
                  "103 12.00",
                  "104 5.00",
                  "105 60.00",
                  "107 8.00",
                  "108 30.00"),
          "silver.orders_quarantine",
              List.of(
                  "SELECT concat_ws(' ', order_id, amount) AS line FROM %s", "104", "106 99.00"),
          "gold.sales_by_city",
              List.of(
                  "SELECT concat_ws(' ', city, orders, revenue) AS line FROM %s",
                  "Oslo 3 57.00", "Bergen 2 55.50", "Tromso 1 60.00", "Bodo 1 8.00"));

  static WarehouseSample copiedTo(Path folder) throws IOException {
    try (Stream<Path> paths = Files.walk(SAMPLE)) {
      for (Path path :
          paths.skip(1).filter(path -> !path.startsWith(SAMPLE.resolve("lake"))).toList()) {
        Files.copy(path, folder.resolve(SAMPLE.relativize(path)));
      }
    }
    return new WarehouseSample(folder);
  }

  void land(String day) throws IOException {
    for (String kind : List.of("customers", "orders")) {
      String name = kind + "-" + day + ".csv";
      Files.copy(folder.resolve("later/" + name), folder.resolve("landing/" + name));
    }
  }

  Tealrun connect() {
    return file().configure(Tealrun.builder()).build();
  }

  RunResult run(RunOptions options) {
    try (Tealrun con = connect()) {
      return con.run(file().pipeline(), options);
    }
  }

  void runDay() {
    run(RunOptions.DEFAULTS).orThrow();
  }

  private PipelineFile file() {
    return PipelineFile.load(folder.resolve("pipeline.yaml"), Map.of());
  }

  Path tableFolder(String table) {
    return folder.resolve("lake/shop.Lakehouse/Tables/" + table.replace('.', '/'));
  }
}
