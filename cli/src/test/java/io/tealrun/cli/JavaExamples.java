package io.tealrun.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tealrun.JavaTask;
import io.tealrun.Pipeline;
import io.tealrun.PipelineFile;
import io.tealrun.Task;
import io.tealrun.Tealrun;
import io.tealrun.cli.Page.Block;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.HierarchyTraversalMode;
import org.junit.platform.commons.support.ReflectionSupport;

/** Compiles the manual's Java, and runs it in one JVM, whose working folder its paths start at. */
final class JavaExamples {
  private static final Pattern CLASS = Pattern.compile("(?m)^(?:public )?class (\\w+)");
  private static final String CLASS_PATH = System.getProperty("java.class.path");

  /** A class's name, then its statements. The fields let a block declare its own {@code con}. */
  private static final String AROUND_STATEMENTS =
      """
      import io.tealrun.*; import java.math.*; import java.nio.file.*; import java.time.*;
      import java.util.*;
      class %s implements java.util.function.BiConsumer<Tealrun, Pipeline> {
        Tealrun con;
        Pipeline pipeline;
        public void accept(Tealrun givenCon, Pipeline givenPipeline) {
          con = givenCon;
          pipeline = givenPipeline;
          try {
            %s
          } catch (Exception e) {
            throw new IllegalStateException(e);
          }
        }
      }
      """;

  private JavaExamples() {}

  /** Returns what the examples printed. The first must be the README's program. */
  static String run(List<Block> blocks, Path folder) throws IOException, InterruptedException {
    Path classes = folder.resolve("classes");
    var javac = new ArrayList<>(List.of("-proc:none", "-cp", CLASS_PATH, "-d", classes.toString()));
    var java =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                CLASS_PATH + File.pathSeparator + classes,
                JavaExamples.class.getName()));
    for (Block block : blocks) {
      String place = block.toString().replaceAll("\\W", "_");
      Matcher declared = CLASS.matcher(block.code());
      boolean whole = declared.find();
      String name = whole ? declared.group(1) : "Statements";
      String source =
          whole ? withTaskImports(block.code()) : AROUND_STATEMENTS.formatted(name, block.code());
      Path file = Files.createDirectory(folder.resolve(place)).resolve(name + ".java");
      javac.add(Files.writeString(file, "package " + place + "; " + source).toString());
      if (!block.needsServer()) {
        java.add(place + "." + name);
      }
    }
    var errors = new ByteArrayOutputStream();
    var log = new PrintStream(errors, true, UTF_8);
    int status =
        ToolProvider.findFirst("javac").orElseThrow().run(log, log, javac.toArray(String[]::new));
    assertThat(status).as(errors.toString(UTF_8)).isZero();

    Process process =
        new ProcessBuilder(java).directory(folder.toFile()).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }

  private static String withTaskImports(String code) {
    return code.contains("implements JavaTask") ? "import io.tealrun.*; " + code : code;
  }

  /** Runs the README's program on an empty lakehouse, then the sample, then the other classes. */
  public static void main(String[] classes) throws Exception {
    Class.forName(classes[0])
        .getMethod("main", String[].class)
        .invoke(null, (Object) new String[0]);
    PipelineFile sample = PipelineFile.load(Path.of("sample-sql/pipeline.yaml"));
    try (Tealrun con = sample.configure(Tealrun.builder()).build()) {
      con.run(sample.pipeline()).orThrow();
      for (String name : List.of(classes).subList(1, classes.length)) {
        run(Class.forName(name), con, sample.pipeline());
      }
    }
  }

  private static void run(Class<?> type, Tealrun con, Pipeline pipeline) throws Exception {
    Object example = ReflectionSupport.newInstance(type);
    if (example instanceof BiConsumer) {
      ReflectionSupport.invokeMethod(
          type.getMethod("accept", Tealrun.class, Pipeline.class), example, con, pipeline);
    } else if (example instanceof JavaTask task) {
      con.run(Pipeline.of(List.of(Task.java("example", task))).baseFolder(Path.of("sample-sql")))
          .orThrow();
    } else {
      List<Method> tests =
          AnnotationSupport.findAnnotatedMethods(type, Test.class, HierarchyTraversalMode.TOP_DOWN);
      assertThat(tests).as("Tests of " + type).isNotEmpty();
      for (Method test : tests) {
        Path tempDir = Files.createTempDirectory(Path.of("").toAbsolutePath(), test.getName());
        ReflectionSupport.invokeMethod(test, ReflectionSupport.newInstance(type), tempDir);
      }
    }
  }
}
