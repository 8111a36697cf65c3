package io.tealrun.internal.lineage;

import io.tealrun.Lineage;
import io.tealrun.internal.catalog.Catalog;
import io.tealrun.internal.catalog.Lakehouse;
import io.tealrun.internal.catalog.Sessions;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.duckdb.DuckParser;
import io.tealrun.internal.sql.ParsedStatement;
import io.tealrun.internal.sql.ParsedStatement.Change;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.write.QuarantineOutbox;
import io.tealrun.internal.write.WriteRequest;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Works out the lineage of tasks from their SQL, in the order in which they will run. It needs no
 * data, only the definitions of stored views. One thread uses it, and closes it.
 */
public final class LineageAnalyzer implements AutoCloseable {
  private final Lakehouse lakehouse;
  private final Catalog script;
  private final DuckParser parser;
  private final ViewSources views;

  public LineageAnalyzer(Sessions sessions) {
    this.lakehouse = sessions.lakehouse();
    this.script = sessions.catalog().overlay(Catalog.Layer.SCRIPT);
    this.parser = new DuckParser(sessions.database());
    this.views = new ViewSources(lakehouse, parser);
  }

  /** A task's statements, whose own objects end with it. */
  public TaskLineage ofTask(List<Statement> statements, Optional<TableName> writes) {
    LineageBuilder builder = builder();
    statements.forEach(statement -> builder.addOwn(statement.parsed()));
    writes.ifPresent(script::expectWrite);
    return builder.build(writes);
  }

  /** A task that makes a write, with all its statements. */
  public TaskLineage ofWrite(List<Statement> statements, WriteRequest write) {
    // Its own commit would otherwise count as a change to its input.
    List<Statement> own = write.checks().selfReferences(write.table(), lakehouse);
    TaskLineage task =
        ofTask(
            statements.stream().filter(statement -> !own.contains(statement)).toList(),
            Optional.of(write.table()));
    Optional<TableName> quarantine = QuarantineOutbox.tableOf(write);
    quarantine.ifPresent(script::expectWrite);
    return new TaskLineage(
        task.reads(),
        task.writes(),
        task.unknown(),
        task.files(),
        task.unrepeatable(),
        task.definitions(),
        quarantine);
  }

  /** A step that stores a view of a query, or without one drops it. Its readers read its tables. */
  public TaskLineage ofView(
      TableName view, Optional<Statement> query, List<Statement> checks, Optional<Path> base) {
    TaskLineage lineage =
        ofTask(Stream.concat(query.stream(), checks.stream()).toList(), Optional.of(view));
    query.ifPresent(definition -> views.expect(view, definition, base));
    return lineage;
  }

  /** A statement that changes a lakehouse table in place. */
  public TaskLineage ofChange(ParsedStatement statement, TableName table) {
    script.expectWrite(table);
    return builder().add(statement).build(Optional.of(table));
  }

  /**
   * A script's statement whose effect later steps see, which makes it a barrier. Later calls know
   * what it defines.
   */
  public TaskLineage ofShared(Statement statement) {
    TaskLineage read = readByShared(statement.parsed());
    return statement.parsed().returnsRows()
        ? read
        : new TaskLineage(
            read.reads(),
            read.writes(),
            read.unknown().or(() -> Optional.of(TaskLineage.SHARED)),
            read.files(),
            read.unrepeatable(),
            read.definitions());
  }

  /** A step that keeps a source's rows as a temporary table, having run these queries for it. */
  public TaskLineage ofSource(String table, List<Statement> queries) {
    Set<TableName> reads = ofTask(queries, Optional.empty()).reads();
    script.expectSource(table);
    return new TaskLineage(
        reads,
        Optional.empty(),
        Optional.of(TaskLineage.SHARED),
        List.of(),
        Optional.of("it reads a source"),
        List.of());
  }

  /** What each statement of a script reads and writes. */
  public static Lineage describe(Sessions sessions, String script) {
    List<Lineage.Entry> entries = new ArrayList<>();
    try (var analyzer = new LineageAnalyzer(sessions)) {
      for (Statement statement : Statement.split("script", script)) {
        TaskLineage lineage = analyzer.ofScriptStatement(statement.parsed());
        entries.add(
            new Lineage.Entry(
                statement.text(),
                lineage.reads().stream().map(TableName::toString).toList(),
                lineage.writes().map(TableName::toString),
                lineage.unknown()));
      }
    }
    return new Lineage(List.copyOf(entries));
  }

  /** Any statement of a script, leaving out that later ones may have to wait for it. */
  private TaskLineage ofScriptStatement(ParsedStatement written) {
    ParsedStatement statement = written.executed();
    Optional<TableName> target = script.tableWrittenBy(statement, table -> false);
    if (target.isEmpty()) {
      return readByShared(written);
    } else if (statement instanceof Change) {
      return builder().add(statement).build(target);
    } else if (Catalog.namesStoredView(statement)) {
      return ofView(target.get(), statement.query(), List.of(), Optional.empty());
    }
    return ofTask(statement.query().stream().toList(), target);
  }

  private TaskLineage readByShared(ParsedStatement statement) {
    TaskLineage lineage = builder().add(statement).build(Optional.empty());
    script.apply(statement, lineage.reads());
    return lineage;
  }

  private LineageBuilder builder() {
    return new LineageBuilder(script.overlay(Catalog.Layer.TASK), lakehouse, parser, views);
  }

  @Override
  public void close() {
    parser.close();
  }
}
