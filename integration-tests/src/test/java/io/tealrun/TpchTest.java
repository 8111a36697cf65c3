package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;

import io.tealrun.tpch.TpchFolder;
import io.tealrun.tpch.TpchQuery;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class TpchTest {
  private static Tealrun con;
  private static RunResult run;

  @BeforeAll
  static void runThePipeline(@TempDir Path parent) throws Exception {
    TpchFolder folder = TpchFolder.write(parent, 0.01);
    con = folder.connect();
    run = con.run(folder.pipeline()).orThrow();
  }

  @AfterAll
  static void disconnect() {
    if (con != null) {
      con.close();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "region,5",
    "nation,25",
    "supplier,100",
    "customer,1500",
    "part,2000",
    "partsupp,8000",
    "orders,15000",
    "lineitem,60175"
  })
  void loadsEveryRow(String table, long rows) {
    assertThat(con.sql("SELECT count(*) FROM " + table).value(long.class)).isEqualTo(rows);
    assertThat(run.tasks())
        .filteredOn(task -> task.name().equals(table))
        .extracting(TaskResult::rowsWritten)
        .containsExactly(rows);
  }

  /** A table has no row order, so each published row is paired with any stored row like it. */
  @ParameterizedTest
  @MethodSource("io.tealrun.tpch.TpchQuery#all")
  void storesThePublishedAnswer(TpchQuery query) throws IOException {
    List<List<Object>> unpaired = new ArrayList<>();
    con.sql("FROM " + query.name())
        .maps()
        .forEach(row -> unpaired.add(new ArrayList<>(row.values())));

    for (List<String> published : query.answer()) {
      Optional<List<Object>> stored =
          unpaired.stream().filter(row -> matches(row, published)).findFirst();
      assertThat(stored).as("%s among %s", published, unpaired).isPresent();
      unpaired.remove(stored.orElseThrow());
    }
    assertThat(unpaired).isEmpty();
  }

  private static boolean matches(List<Object> row, List<String> published) {
    return row.size() == published.size()
        && IntStream.range(0, row.size()).allMatch(i -> matches(row.get(i), published.get(i)));
  }

  private static boolean matches(Object value, String published) {
    if (!(value instanceof Number) || published.equals("null")) {
      return String.valueOf(value).equals(published);
    }
    // The files drop trailing zeros, but never round to fewer than two decimals.
    BigDecimal expected = new BigDecimal(published);
    BigDecimal halfTheLastDigit = BigDecimal.valueOf(5, Math.max(2, expected.scale()) + 1);
    return new BigDecimal(value.toString()).subtract(expected).abs().compareTo(halfTheLastDigit)
        <= 0;
  }
}
