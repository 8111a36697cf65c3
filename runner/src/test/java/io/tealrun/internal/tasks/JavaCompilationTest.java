package io.tealrun.internal.tasks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tealrun.JavaTask;
import io.tealrun.Outcome;
import io.tealrun.TaskContext;
import io.tealrun.TealrunException;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import javax.tools.ToolProvider;
import org.apache.commons.io.function.IOBiFunction;
import org.apache.commons.io.function.IOSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JavaCompilationTest {
  private static final TaskContext UNUSED =
      (TaskContext)
          Proxy.newProxyInstance(
              TaskContext.class.getClassLoader(),
              new Class<?>[] {TaskContext.class},
              (proxy, method, args) -> {
                throw new UnsupportedOperationException();
              });

  @ParameterizedTest
  @ValueSource(strings = {"", "/* package no; */\r\n// note\r\npackage a.b; import java.util.*;"})
  void compilesWithoutImportsAgainstTheApplication(String header) throws Exception {
    JavaTask task =
        compile(
            header
                + """
        public class LoadData implements JavaTask {
          record Row(String name) {}
          public Outcome run(TaskContext task) {
            var json = new com.fasterxml.jackson.databind.node.TextNode(new Row("é").name());
            return Outcome.nothingToDo(json.asText());
          }
        }
        """);
    assertThat(task.run(UNUSED)).isEqualTo(Outcome.nothingToDo("é"));
  }

  @Test
  void seesTheContextClassLoader(@TempDir Path folder) throws Exception {
    Path source =
        Files.writeString(
            folder.resolve("Lib.java"),
            "public class Lib { public static String name = \"lib\"; }");
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", source.toString()))
        .isZero();
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    try (var loader = new URLClassLoader(new URL[] {folder.toUri().toURL()}, before)) {
      thread.setContextClassLoader(loader);
      assertThat(compile(task("A", "", "Outcome.failure(Lib.name)")).run(UNUSED))
          .isEqualTo(Outcome.failure("lib"));
    } finally {
      thread.setContextClassLoader(before);
    }
  }

  @Test
  void runsNoCodeUntilTheTaskRuns() {
    JavaTask task = compile(task("A", "\nstatic int n = Integer.parseInt(\"boom\");", "null"));
    assertThatThrownBy(() -> task.run(UNUSED))
        .hasMessageContaining("boom")
        .hasStackTraceContaining("load_data.java:2");
  }

  @Test
  void compileErrorsGiveFileAndLine() {
    assertThatThrownBy(() -> compile("package a;\n\n" + task("A", "", "nothing")))
        .isInstanceOf(TealrunException.class)
        .hasMessageStartingWith("load_data.java:3: cannot find symbol");
  }

  @Test
  void needsExactlyOneTaskThatCanBeCreated() {
    assertThatThrownBy(() -> compile("class A {}")).hasMessageContaining("no top-level class");
    assertThatThrownBy(() -> compile(task("A", "", "null") + task("B", "", "null")))
        .hasMessageContaining("several tasks: A, B");
    assertThatThrownBy(() -> compile(task("A", "A(int n) {}", "null")))
        .hasMessageContaining("without parameters");
  }

  private static String task(String name, String members, String outcome) {
    return "class %s implements JavaTask { %s public Outcome run(TaskContext t) { return %s; } }"
        .formatted(name, members, outcome);
  }

  private static JavaTask compile(String source) {
    return JavaCompilation.compile(new TaskFile("load_data.java", source));
  }

  @Test
  void keptBytecodeServesOnlyTheSameTextAndJars(@TempDir Path folder) throws IOException {
    Path jar = Files.writeString(folder.resolve("library.jar"), "1");
    var compiled = new AtomicInteger();
    IOSupplier<Bytecode> compile =
        () -> new Bytecode(Map.of("T", new byte[] {(byte) compiled.incrementAndGet()}));
    IOBiFunction<String, Path, Byte> get =
        (text, entry) ->
            BytecodeCache.get(new TaskFile("t.java", text), Set.of(entry), compile)
                .classes()
                .get("T")[0];
    System.setProperty("tealrun.compiledTasks", folder.resolve("kept").toString());
    try {
      assertThat(List.of(get.apply("a", jar), get.apply("a", jar), get.apply("b", jar)))
          .map(Byte::intValue)
          .containsExactly(1, 1, 2);
      Files.writeString(jar, "22");
      assertThat(List.of(get.apply("a", jar), get.apply("a", folder), get.apply("a", folder)))
          .map(Byte::intValue)
          .containsExactly(3, 4, 5);
    } finally {
      System.clearProperty("tealrun.compiledTasks");
    }
  }
}
