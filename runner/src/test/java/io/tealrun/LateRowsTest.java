package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The incremental load that the manual teaches loses no row. */
class LateRowsTest {
  @RegisterExtension final TestLake lake = new TestLake();

  @Test
  void aRowThatCommitsBelowTheWatermarkIsLoaded() throws IOException, SQLException {
    String url = "jdbc:duckdb:" + lake.folder().resolve("shop.duckdb");
    String manual = Files.readString(Path.of("../docs/guides/sources.md"));
    String task =
        StringUtils.substringBetween(manual, "- jdbc: orders\n", "```")
            .replaceFirst("(?s).*?(?=  query:)", "- jdbc: orders\n  url: '" + url + "'\n");
    Path file = Files.writeString(lake.folder().resolve("p.yaml"), "tasks:\n" + task);
    Pipeline pipeline = PipelineFile.load(file).pipeline();

    try (Connection database = DriverManager.getConnection(url);
        Statement shop = database.createStatement()) {
      shop.execute("CREATE TABLE orders AS FROM (VALUES (1), (3)) v(id)");
      lake.con().run(pipeline).orThrow();
      shop.execute("INSERT INTO orders VALUES (4)");
      assertThat(lake.con().run(pipeline).orThrow().tasks().get(0).rowsWritten()).isOne();
      shop.execute("INSERT INTO orders VALUES (2), (5)");
      lake.con().run(pipeline).orThrow();
    }

    assertThat(lake.rows("FROM orders ORDER BY id")).containsExactly("1", "2", "3", "4", "5");
  }
}
