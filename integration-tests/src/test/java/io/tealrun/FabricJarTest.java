package io.tealrun;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tealrun.onelake.Item;
import io.tealrun.onelake.OneLakeServer;
import io.tealrun.onelake.Tokens;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/**
 * The jar for a Spark job definition, behind the libraries of Fabric's Runtime 2.0 on the class
 * path. Spark's session and notebookutils are stand-ins.
 */
@Tag("interop")
class FabricJarTest {
  private static final Path BUILT = Path.of("../fabric/target").toAbsolutePath();

  @RegisterExtension final TestOneLake lake = new TestOneLake("My Workspace", Item.Kind.LAKEHOUSE);
  @TempDir Path folder;

  @BeforeEach
  void buildTheHost() throws IOException {
    Path spark =
        Files.writeString(
            folder.resolve("SparkSession.java"),
            """
        package org.apache.spark.sql;
        public class SparkSession {
          public static SparkSession builder() { return new SparkSession(); }
          public void getOrCreate() { System.out.println("Spark has started."); }
        }""");
    Path tokens =
        Files.writeString(
            folder.resolve("credentials.java"),
            """
        package notebookutils;
        public class credentials {
          public static String getToken(String audience) { return System.getenv("TOKEN_" + audience); }
        }""");
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(
                    null, null, null, "-d", folder.toString(), spark.toString(), tokens.toString()))
        .isZero();
  }

  private record Ended(int status, String output) {}

  private Ended run(String tasks) throws IOException, InterruptedException {
    lake.lakehouse.put("Files/jobs/daily.yaml", ("tasks: " + tasks).getBytes(UTF_8));
    var job =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Djava.io.tmpdir=" + folder,
            "-cp",
            String.join(
                File.pathSeparator,
                BUILT + "/runtime/*",
                folder.toString(),
                BUILT + "/tealrun-fabric.jar"),
            "io.tealrun.fabric.Main",
            "run",
            "jobs/daily.yaml",
            "--from-files",
            "--workspace",
            "My Workspace",
            "--lakehouse",
            "Sales");
    job.environment()
        .putAll(
            Map.of(
                "XDG_CACHE_HOME", folder.toString(),
                "TEALRUN_STORAGE_ENDPOINT", lake.server.endpoint(),
                "TEALRUN_API_ENDPOINT", lake.server.endpoint(),
                "TOKEN_storage",
                    lake.server
                        .tokens()
                        .issue(OneLakeServer.OWNER, Tokens.STORAGE, Duration.ofHours(1)),
                "TOKEN_pbi",
                    lake.server
                        .tokens()
                        .issue(OneLakeServer.OWNER, Tokens.FABRIC, Duration.ofHours(1))));
    Process process = job.directory(folder.toFile()).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    return new Ended(process.waitFor(), output);
  }

  @Test
  void itRunsAPipelineFromFilesWithTheHostsTokens() throws Exception {
    lake.lakehouse.put("Files/jobs/staging/t.sql", "SELECT $n AS n".getBytes(UTF_8));
    // The runtime's OkHttp has no such class.
    lake.lakehouse.put(
        "Files/jobs/check.java",
        """
        public class Versions implements JavaTask {
          public Outcome run(TaskContext task) {
            task.log("OkHttp " + okhttp3.OkHttp.VERSION + ", sum " + task.sql("SELECT sum(n) FROM t").value(int.class));
            return Outcome.success();
          }
        }"""
            .getBytes(UTF_8));

    Ended job =
        run(
            "[{sql: staging/t, mode: append, for_each: {n: 1..12}}, {java: check}, {refresh: sql_endpoint}]");

    assertThat(job.output()).contains("Spark has started.", "OkHttp 5.", "sum 78");
    assertThat(job.status()).isZero();
    assertThat(lake.lakehouse.files("Tables/dbo/t/_delta_log"))
        .containsKey("00000000000000000010.checkpoint.parquet");
    assertThat(lake.lakehouse.sqlEndpoint().started()).isEqualTo(1);
    assertThat(folder).isDirectoryNotContaining("glob:**/tealrun-p*");
  }

  @Test
  void aFailedTaskFailsTheJob() throws Exception {
    Ended job = run("[{sql: t, mode: append, query: FROM absent}]");

    assertThat(job.output()).contains("Table absent does not exist", "tealrun ended with status 1");
    assertThat(job.status()).isNotZero();
  }
}
