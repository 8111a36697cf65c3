package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Tasks and pipelines in subfolders, among an application's resources, and in other file systems.
 */
class PackagedTasksTest {
  @RegisterExtension final TestLake lake = new TestLake();

  private final ClassLoader before = Thread.currentThread().getContextClassLoader();

  @AfterEach
  void restoreLoader() {
    Thread.currentThread().setContextClassLoader(before);
  }

  private static void fill(Path root) throws IOException {
    Files.createDirectories(root.resolve("my jobs/staging"));
    Map<String, String> files =
        Map.of(
            "daily.yaml",
                "workspace: ./lake\nlakehouse: test\ntasks: [{sql: staging/orders__all, mode: overwrite}, {pipeline: staging/child.yaml}, {script: last.sql}]",
            "staging/orders__all.sql", "\uFEFFSELECT 1 AS id",
            "staging/child.yaml",
                "workspace: ./lake\ntasks: [{java: more}, {sql: totals, mode: overwrite, query: SELECT sum(id)::INT AS n FROM orders}]",
            "staging/more.java",
                "public class More implements JavaTask { public Outcome run(TaskContext task) { task.sql(\"INSERT INTO orders VALUES (2)\"); task.sql(\"CREATE TABLE start AS SELECT ? AS p\", task.path(\"\").toString()); return Outcome.success(); } }",
            "last.sql", "INSERT INTO totals VALUES (10);");
    for (Map.Entry<String, String> file : files.entrySet()) {
      Files.writeString(root.resolve("my jobs/" + file.getKey()), file.getValue());
    }
  }

  private FileSystem jar() throws IOException {
    return FileSystems.newFileSystem(lake.folder().resolve("an app.jar"), Map.of("create", "true"));
  }

  private void assertRuns(PipelineFile file) {
    assertThat(file.workspace()).contains(Path.of("lake").toAbsolutePath().toString());
    lake.connect(builder -> file.configure(builder).workspace(lake.folder()))
        .run(file.pipeline())
        .orThrow();

    assertThat(lake.rows("FROM totals ORDER BY n")).containsExactly("3", "10");
    assertThat(lake.rows("FROM start")).containsExactly(Path.of("").toAbsolutePath().toString());
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void resourcesWorkAlikeInAJarAndInAFolder(boolean inJar) throws IOException {
    Path root = lake.folder().resolve(inJar ? "an app.jar" : "classes");
    try (FileSystem jar = jar()) {
      fill(inJar ? jar.getPath("/") : root);
    }
    try (var loader = new URLClassLoader(new URL[] {root.toUri().toURL()}, before)) {
      Thread.currentThread().setContextClassLoader(loader);

      assertRuns(PipelineFile.fromClassPath("my jobs/daily.yaml"));
      Tealrun con = lake.connect(builder -> builder.sqlFolder("classpath:/my jobs/"));
      con.run(List.of(Task.sql("staging/orders__all", Mode.OVERWRITE))).orThrow();

      assertThat(lake.rows("FROM orders")).containsExactly("1");
      assertThatThrownBy(() -> con.run(List.of(Task.sql("absent", Mode.APPEND))))
          .hasMessageContaining("no my jobs/absent.sql on the class path");
      assertThatThrownBy(() -> PipelineFile.fromClassPath("absent.yaml"))
          .isInstanceOf(InvalidPipelineException.class);
    }
  }

  @Test
  void aPathMayBeOfAnyFileSystem() throws IOException {
    try (FileSystem jar = jar()) {
      fill(jar.getPath("/"));

      assertRuns(PipelineFile.load(jar.getPath("my jobs/daily.yaml")));
      Tealrun con = lake.connect(builder -> builder.sqlFolder(jar.getPath("my jobs")));
      assertThatThrownBy(() -> con.run(List.of(Task.sql("staging/orders_all", Mode.APPEND))))
          .hasMessageContaining("Did you mean 'staging/orders__all.sql'?");
    }
  }

  @Test
  void filesOfOneNameInTwoFoldersHaveToSayTheirTables() {
    SqlTask bronze = Task.sql("bronze/orders", Mode.OVERWRITE).query("SELECT 1 AS id");
    SqlTask silver = Task.sql("silver/orders", Mode.OVERWRITE).query("SELECT 2 AS id");

    assertThatThrownBy(() -> lake.run(bronze, silver))
        .hasMessageContaining("would both write dbo.orders");
    lake.run(bronze, silver.table("silver.orders")).orThrow();
    assertThat(lake.rows("FROM orders UNION ALL FROM silver.orders")).containsExactly("1", "2");
  }

  @Test
  void anUnknownKeyListsOnlyThoseOfItsKind() throws IOException {
    Path file =
        Files.writeString(lake.folder().resolve("p.yaml"), "tasks: [{java: a, colour: red}]");

    assertThatThrownBy(() -> PipelineFile.load(file))
        .hasMessageEndingWith("The keys here are java, args, params, timeout, for_each.");
  }

  @Test
  void tasksOfOneNameInTwoFoldersEachHaveTheirOffset() {
    lake.overwrite("source", "FROM (VALUES (1, 'eu'), (2, 'us')) AS v(id, region)");
    Pipeline both =
        Pipeline.of(
            Stream.of("eu", "us")
                .<Task>map(
                    region ->
                        Task.sql(region + "/orders", Mode.APPEND)
                            .table("orders")
                            .query(
                                "SELECT id FROM changes('source') WHERE region = '" + region + "'"))
                .toList());

    lake.con().run(both, RunOptions.DEFAULTS.select("eu")).orThrow();
    lake.con().run(both, RunOptions.DEFAULTS.select("us")).orThrow();
    assertThat(lake.rows("FROM orders ORDER BY id")).containsExactly("1", "2");

    lake.append("source", "FROM (VALUES (3, 'eu'), (4, 'us')) AS v(id, region)");
    lake.con().run(both).orThrow();
    assertThatThrownBy(
            lake.con().run(both, RunOptions.DEFAULTS.select("eu").fullRefresh())::orThrow)
        .hasMessageContaining("leaves out us/orders");
    lake.con().run(both, RunOptions.DEFAULTS.fullRefresh()).orThrow();
    assertThat(lake.rows("FROM orders ORDER BY id")).containsExactly("1", "2", "3", "4");
  }
}
