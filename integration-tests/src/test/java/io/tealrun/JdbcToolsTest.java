package io.tealrun;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.util.stream.IntStream;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sqlline.SqlLine;

/** Other people's JDBC clients on tealrun's driver. */
class JdbcToolsTest {
  @TempDir Path folder;

  /** Jdbi needs it public. */
  public record Order(long id, String customer, BigDecimal amount, Instant placed) {}

  @Test
  void jdbiReadsAndWritesThroughAPool() {
    Instant noon = Instant.parse("2024-03-01T12:00:00Z");
    try (Tealrun con = Tealrun.connect(folder, "shop", "dbo")) {
      var settings = new HikariConfig();
      settings.setDataSource(con.dataSource());
      settings.setMaximumPoolSize(3);
      try (var pool = new HikariDataSource(settings)) {
        Jdbi jdbi = Jdbi.create(pool);
        jdbi.useHandle(
            handle ->
                handle.execute(
                    "CREATE TABLE orders (id BIGINT, customer VARCHAR, amount DECIMAL(9, 2), placed TIMESTAMPTZ)"));
        IntStream.range(0, 4)
            .parallel()
            .forEach(
                writer ->
                    jdbi.useHandle(
                        handle -> {
                          PreparedBatch batch =
                              handle.prepareBatch(
                                  "INSERT INTO orders VALUES (:id, :customer, :amount, :placed)");
                          IntStream.range(0, 250)
                              .forEach(
                                  i ->
                                      batch
                                          .bindMethods(
                                              new Order(
                                                  250L * writer + i,
                                                  "O'Brien",
                                                  BigDecimal.valueOf(i, 2),
                                                  noon))
                                          .add());
                          assertThat(batch.execute()).hasSize(250).containsOnly(1);
                        }));

        jdbi.useHandle(
            handle -> {
              assertThat(
                      handle
                          .createUpdate("DELETE FROM orders WHERE id >= :first")
                          .bind("first", 900)
                          .execute())
                  .isEqualTo(100);
              assertThat(
                      handle
                          .createQuery("SELECT * FROM orders WHERE id IN (<ids>) ORDER BY id")
                          .bindList("ids", 251, 950)
                          .map(
                              (rows, context) ->
                                  new Order(
                                      rows.getLong("id"),
                                      rows.getString("customer"),
                                      rows.getBigDecimal("amount"),
                                      rows.getTimestamp("placed").toInstant()))
                          .list())
                  .containsExactly(new Order(251, "O'Brien", new BigDecimal("0.01"), noon));
              assertThat(
                      handle
                          .createQuery("SELECT count(DISTINCT id) FROM orders")
                          .mapTo(int.class)
                          .one())
                  .isEqualTo(900);
            });
        assertThatThrownBy(
                () -> jdbi.useTransaction(handle -> handle.execute("DELETE FROM orders")))
            .rootCause()
            .hasMessageContaining("no transactions");
      }
      assertThat(con.history("orders")).hasSize(6);
    }
  }

  @Test
  void sqlLineListsTheTablesAndQueriesOne() throws IOException {
    try (Tealrun con = Tealrun.connect(folder, "shop", "dbo")) {
      con.sql("CREATE TABLE silver.orders AS SELECT 42 AS id, 'Ada' AS customer");
    }
    var out = new ByteArrayOutputStream();
    var shell = new SqlLine();
    shell.setOutputStream(out);
    shell.setErrorStream(out);

    SqlLine.Status status =
        shell.begin(
            new String[] {
              "-u",
              "jdbc:tealrun:" + folder + "/shop",
              "-n",
              "",
              "-p",
              "",
              "--outputFormat=csv",
              "--historyFile=" + folder.resolve("history"),
              "-e",
              "!tables",
              "-e",
              "!columns orders",
              "-e",
              "SELECT * FROM silver.orders"
            },
            InputStream.nullInputStream(),
            /* saveHistory= */ false);

    assertThat(out.toString(UTF_8))
        .contains("'shop','silver','orders','TABLE'", "'orders','customer'", "'42','Ada'")
        .doesNotContain("Error");
    assertThat(status).isEqualTo(SqlLine.Status.OK);
  }
}
