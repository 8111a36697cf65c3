package io.tealrun;

import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.internal.storage.LocalLocation;
import io.tealrun.internal.util.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A fresh local lakehouse and task folder for each test, with a connection to them. */
public final class TestLake implements BeforeEachCallback, AfterEachCallback {
  private final List<Tealrun> connections = new ArrayList<>();
  private Path folder;

  @Override
  public void beforeEach(ExtensionContext context) throws IOException {
    folder = Files.createTempDirectory("lake");
    Files.createDirectory(folder.resolve("sql"));
    connect(builder -> builder);
  }

  @Override
  public void afterEach(ExtensionContext context) throws IOException {
    connections.forEach(Tealrun::close);
    LocalLocation.deleteTree(folder);
  }

  public Path folder() {
    return folder;
  }

  public Tealrun con() {
    return connections.get(0);
  }

  /** Another connection to the same lakehouse, closed with the test. */
  public Tealrun connect(UnaryOperator<TealrunBuilder> options) {
    Tealrun con =
        options
            .apply(
                Tealrun.builder()
                    .workspace(folder)
                    .lakehouse("test")
                    .sqlFolder(folder.resolve("sql")))
            .build();
    connections.add(con);
    return con;
  }

  /** Saves a task file and returns its task. */
  public SqlTask task(String name, Mode mode, String sql) {
    try {
      Files.writeString(folder.resolve("sql/" + name + ".sql"), sql);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Task.sql(name, mode);
  }

  public RunResult run(Task... tasks) {
    return con().run(List.of(tasks));
  }

  /** A task that runs SQL outside its run, as another writer would. */
  public Task rival(String sql) {
    return rival(() -> con().sql(sql));
  }

  /** A task that does another writer's work. */
  public Task rival(Runnable work) {
    return Task.java(
        "rival",
        task -> {
          work.run();
          return Outcome.success();
        });
  }

  public WriteResult overwrite(String table, String sql) {
    return con().sql(sql).write().mode(Mode.OVERWRITE).saveAsTable(table);
  }

  public WriteResult append(String table, String sql) {
    return con().sql(sql).write().mode(Mode.APPEND).saveAsTable(table);
  }

  /** Each row as DuckDB prints its values, joined by {@code |}. */
  public List<String> rows(String query) {
    return con()
        .sql(
            "SELECT concat_ws('|', *COLUMNS(*)) FROM (SELECT coalesce(COLUMNS(*)::VARCHAR, 'NULL') FROM ("
                + query
                + "))")
        .list(String.class);
  }

  /** Each column as {@code name TYPE}. */
  public List<String> columns(String table) {
    return con()
        .sql("SELECT column_name || ' ' || column_type FROM (DESCRIBE " + table + ")")
        .list(String.class);
  }

  public Path tableFolder(String table) {
    return folder.resolve("test.Lakehouse/Tables/dbo/" + table);
  }

  public Path commitFile(String table, long version) {
    return tableFolder(table).resolve(String.format(Locale.ROOT, "_delta_log/%020d.json", version));
  }

  /** The actions of one kind in a commit. */
  public List<JsonNode> actions(String table, long version, String kind) {
    try {
      return Files.readAllLines(commitFile(table, version)).stream()
          .map(Json::parse)
          .filter(action -> action.has(kind))
          .map(action -> action.get(kind))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Rewrites a commit, to get a table that only another engine would make. */
  public void editCommit(String table, long version, UnaryOperator<String> edit)
      throws IOException {
    Files.writeString(
        commitFile(table, version), edit.apply(Files.readString(commitFile(table, version))));
  }

  /** Everything in a table's folder. */
  public List<Path> contents(String table) throws IOException {
    try (Stream<Path> tree = Files.walk(tableFolder(table))) {
      return tree.sorted().toList();
    }
  }
}
