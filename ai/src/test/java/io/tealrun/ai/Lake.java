package io.tealrun.ai;

import io.tealrun.Pipeline;
import io.tealrun.PipelineFile;
import io.tealrun.RunListener;
import io.tealrun.Task;
import io.tealrun.TaskResult;
import io.tealrun.Tealrun;
import io.tealrun.internal.storage.LocalLocation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A fresh local lakehouse for each test, with a connection to it. */
final class Lake implements BeforeEachCallback, AfterEachCallback {
  private final List<String> messages = new CopyOnWriteArrayList<>();
  private final CountDownLatch waiting = new CountDownLatch(1);
  private Path folder;
  private Tealrun con;

  @Override
  public void beforeEach(ExtensionContext context) throws IOException {
    folder = Files.createTempDirectory("lake");
    con = connect();
  }

  @Override
  public void afterEach(ExtensionContext context) throws IOException {
    con.close();
    LocalLocation.deleteTree(folder);
  }

  /** Another connection, which the caller closes. */
  Tealrun connect() {
    return Tealrun.builder()
        .workspace(folder)
        .lakehouse("test")
        .sqlFolder(folder)
        .listener(
            new RunListener() {
              @Override
              public void message(Task task, String text) {
                messages.add(text);
                if (text.startsWith("waiting for another task")) {
                  waiting.countDown();
                }
              }
            })
        .build();
  }

  Path folder() {
    return folder;
  }

  Tealrun con() {
    return con;
  }

  List<String> messages() {
    return messages;
  }

  /** Opens once a task has said that it waits for another. */
  CountDownLatch waiting() {
    return waiting;
  }

  /** Runs a task that has to succeed. */
  TaskResult run(Task task) {
    return con.run(List.of(task)).orThrow().tasks().get(0);
  }

  /** Runs a task that has to fail, and gives its error's message. */
  String failure(Task task) {
    return con.run(List.of(task)).tasks().get(0).error().orElseThrow().getMessage();
  }

  Pipeline load(String yaml) throws IOException {
    return PipelineFile.load(Files.writeString(folder.resolve("pipeline.yaml"), yaml)).pipeline();
  }

  /** Each row as DuckDB prints its values, joined by {@code |}, in the order of that text. */
  List<String> rows(String query) {
    return con.sql(
            "SELECT concat_ws('|', *COLUMNS(*)) FROM (SELECT coalesce(COLUMNS(*)::VARCHAR, 'NULL') FROM (%s)) ORDER BY 1"
                .formatted(query))
        .list(String.class);
  }

  boolean hasTable(String name) {
    return Files.exists(folder.resolve("test.Lakehouse/Tables/dbo/" + name + "/_delta_log"));
  }

  List<Path> answerFiles() throws IOException {
    return files().stream().filter(file -> file.toString().contains("answers")).toList();
  }

  List<Path> files() throws IOException {
    try (Stream<Path> tree = Files.walk(folder)) {
      return tree.filter(Files::isRegularFile).toList();
    }
  }
}
