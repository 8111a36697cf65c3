package io.tealrun.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;
import org.duckdb.DuckDBDriver;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DatabaseSamplesTest {
  @TempDir Path copy;

  @Test
  void theIncrementalLoadTakesOnlyNewRows() throws IOException {
    String pipeline = copyOf("database-load");
    for (String day : List.of("2024-01-02", "2024-01-31", "2024-01-31")) {
      Invocation.of(Map.of(), "run", pipeline, "--param", "until=" + day).result();

      assertThat(csv("SELECT count(*) n, max(id) last_id FROM orders"))
          .isEqualTo(day.endsWith("02") ? "n,last_id\n2,2\n" : "n,last_id\n3,3\n");
    }
  }

  @Test
  void theIncrementalLoadFindsARowThatComesLate() throws IOException {
    Path pipeline = Path.of(copyOf("database-load"));
    Invocation.of(Map.of(), "run", pipeline.toString()).result();
    Files.writeString(
        pipeline,
        Files.readString(pipeline).replace("(VALUES", "(VALUES (0, DATE '2024-01-01', 1.00),"));

    Invocation.of(Map.of(), "run", pipeline.toString()).result();

    assertThat(csv("SELECT id FROM orders ORDER BY id")).isEqualTo("id\n0\n1\n2\n3\n");
  }

  @Test
  void theCustomerViewJoinsLakehouseDatabaseAndFile() throws IOException {
    Invocation.of(Map.of(), "run", copyOf("customer-view")).result();

    assertThat(csv("FROM customer_view ORDER BY id"))
        .isEqualTo(
            "id,name,revenue,open_tickets\n1,Harbour Cafe,478.90,2\n2,Hill Bakery,57.00,0\n");
  }

  @Test
  void aDriverComesFromTheDriversFolder() throws IOException {
    Path pipeline = Path.of(copyOf("database-load"));
    Files.writeString(pipeline, Files.readString(pipeline).replace("jdbc:duckdb:", "jdbc:other:"));
    try (var jar = new JarOutputStream(Files.newOutputStream(copy.resolve("other.jar")))) {
      jar.putNextEntry(new JarEntry("META-INF/services/" + Driver.class.getName()));
      jar.write(OtherDriver.class.getName().getBytes(java.nio.charset.StandardCharsets.UTF_8));
    }

    Invocation without = Invocation.of(Map.of(), "run", pipeline.toString());
    ClassLoader before = Thread.currentThread().getContextClassLoader();
    try {
      Invocation.of(Map.of(), "run", pipeline.toString(), "--drivers", copy.toString()).result();
    } finally {
      Thread.currentThread().setContextClassLoader(before);
    }

    assertThat(csv("SELECT count(*) n FROM orders")).isEqualTo("n\n3\n");
    assertThat(without.out() + without.err()).contains("No JDBC driver takes this url");
  }

  @Test
  void sqlServersDriverIsIncluded() throws IOException {
    Path pipeline = Path.of(copyOf("database-load"));
    Files.writeString(
        pipeline,
        Files.readString(pipeline).replace("jdbc:duckdb:", "jdbc:sqlserver://127.0.0.1:none"));

    Invocation run = Invocation.of(Map.of(), "run", pipeline.toString());

    assertThat(run.out() + run.err()).contains("The port number none is not valid");
  }

  /** Known only to the jar that the test makes. */
  public static final class OtherDriver extends DuckDBDriver {
    @Override
    public boolean acceptsURL(String url) {
      return url.equals("jdbc:other:");
    }

    @Override
    public Connection connect(String url, Properties properties) throws SQLException {
      return new DuckDBDriver().connect("jdbc:duckdb:", properties);
    }
  }

  private String copyOf(String sample) throws IOException {
    try (Stream<Path> files = Files.list(Path.of("../sample-sql", sample))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        Files.copy(file, copy.resolve(file.getFileName()));
      }
    }
    return copy.resolve("pipeline.yaml").toString();
  }

  private String csv(String sql) {
    return Invocation.of(
            Invocation.environment(copy.resolve("lake"), "shop"), "sql", sql, "--format=csv")
        .result();
  }
}
