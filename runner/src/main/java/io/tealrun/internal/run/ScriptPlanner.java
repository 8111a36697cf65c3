package io.tealrun.internal.run;

import io.tealrun.QueryException;
import io.tealrun.internal.catalog.Catalog;
import io.tealrun.internal.catalog.CatalogEntry;
import io.tealrun.internal.catalog.CatalogEntry.Definition;
import io.tealrun.internal.catalog.CatalogEntry.LakehouseTable;
import io.tealrun.internal.catalog.Lakehouse;
import io.tealrun.internal.catalog.Sessions;
import io.tealrun.internal.catalog.StatementRules;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.duckdb.DuckParser;
import io.tealrun.internal.lineage.ViewSources;
import io.tealrun.internal.sql.MoveStatement;
import io.tealrun.internal.sql.ParsedStatement;
import io.tealrun.internal.sql.ParsedStatement.Create;
import io.tealrun.internal.sql.ParsedStatement.CreateMacro;
import io.tealrun.internal.sql.ParsedStatement.CreateView;
import io.tealrun.internal.sql.ParsedStatement.Drop;
import io.tealrun.internal.sql.References;
import io.tealrun.internal.sql.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tells, before any statement runs, which ones write lakehouse tables, and refuses those that would
 * change one in another way. It remembers what earlier scripts define. Its one thread closes it.
 */
public final class ScriptPlanner implements AutoCloseable {
  private final Lakehouse lakehouse;
  private final Catalog catalog;
  private final DuckParser parser;
  private final ViewSources views;

  /** The DROP of each table that a later CREATE TABLE will replace. */
  private final Map<TableName, ParsedStatement> dropped = new LinkedHashMap<>();

  public ScriptPlanner(Sessions sessions) {
    this.lakehouse = sessions.lakehouse();
    this.catalog = sessions.catalog().overlay(Catalog.Layer.SCRIPT);
    this.parser = new DuckParser(sessions.database());
    this.views = new ViewSources(lakehouse, parser);
  }

  public List<ScriptPart> read(List<Statement> script) {
    List<ScriptPart> parts = new ArrayList<>();
    for (int i = 0; i < script.size(); i++) {
      ParsedStatement written = script.get(i).parsed();
      ParsedStatement statement = written.unexplained();
      TableName table = target(statement).orElse(null);
      refuseReadsOfDropped(statement);
      if (table != null
          && written.dropsTable()
          && isCreatedAnew(table, script.subList(i + 1, script.size()))) {
        dropped.put(table, statement);
        continue;
      }
      Optional<ScriptPart.Command> command = command(written, table);
      if (command.isPresent()) {
        parts.add(command.get());
        if (statement instanceof CreateView view && view.query().isPresent()) {
          views.expect(command.get().table(), view.query().get(), Optional.empty());
        }
      } else if (table != null && exists(table)) {
        throw StatementRules.cannotChange(statement);
      } else {
        StatementRules.check(statement, catalog, lakehouse);
        if (!isNeedlessStandIn(statement)) {
          catalog.apply(written, Set.of());
        }
        parts.add(new ScriptPart.Plain(written));
      }
    }
    if (!dropped.isEmpty()) {
      throw StatementRules.cannotChange(dropped.values().iterator().next());
    }
    return parts;
  }

  /** Whether the next of these statements to give a table that name is a CREATE TABLE. */
  private boolean isCreatedAnew(TableName table, List<Statement> later) {
    for (Statement statement : later) {
      ParsedStatement parsed = statement.parsed();
      boolean creates = parsed.createsPersistentTable();
      List<String> name =
          creates
              ? parsed.target()
              : MoveStatement.of(parsed).map(MoveStatement::nameAfter).orElse(List.of());
      if (lakehouse.qualify(name).equals(Optional.of(table))) {
        return creates;
      }
    }
    return false;
  }

  private Optional<TableName> target(ParsedStatement statement) {
    List<String> name = statement.target();
    if (catalog.databaseOf(name).isPresent()) {
      return Optional.empty();
    } else if (statement.createsPersistentTable()
        && name.size() == 1
        && catalog
            .resolve(name, this::exists)
            .filter(entry -> !(entry instanceof LakehouseTable))
            .isPresent()) {
      throw StatementRules.refusal(
          statement,
          statement.targetName()
              + " is a TEMP table or a view, which would hide the new table. Drop it, or choose another name.");
    }
    return catalog.tableWrittenBy(statement, this::exists);
  }

  private boolean exists(TableName table) {
    return catalog.isWritten(table)
        || (!catalog.isVacated(table) && lakehouse.exists() && lakehouse.table(table).exists());
  }

  private boolean isNeedlessStandIn(ParsedStatement statement) {
    return statement instanceof Create create
        && create.makesRelation()
        && create.ifNotExists()
        && catalog.resolve(create.target(), this::exists).orElse(null)
            instanceof LakehouseTable table
        && exists(table.name());
  }

  private Optional<ScriptPart.Command> command(
      ParsedStatement statement, @Nullable TableName target) {
    var context =
        new StatementType.Context(
            lakehouse,
            Optional.ofNullable(target),
            () -> target != null && exists(target),
            dropped.containsKey(target));
    Optional<ScriptPart.Command> command =
        StatementType.ALL.stream()
            .flatMap(type -> type.read(statement, context).stream())
            .findFirst();
    if (command.isPresent()) {
      TableName table = command.get().table();
      ParsedStatement drop = dropped.remove(table);
      if (drop != null && !statement.createsPersistentTable()) {
        throw usesDropped(statement, table, drop);
      }
      catalog.expectWrite(table);
      command.get().vacates().ifPresent(old -> vacate(old, statement));
    }
    return command;
  }

  private void vacate(TableName table, ParsedStatement statement) {
    ParsedStatement drop = dropped.get(table);
    if (drop != null) {
      throw usesDropped(statement, table, drop);
    }
    catalog.vacate(table, Optional.empty());
  }

  /** The table is still there, so such a statement would see rows that the script has dropped. */
  private void refuseReadsOfDropped(ParsedStatement statement) {
    if (dropped.isEmpty()
        || statement instanceof Drop
        || statement instanceof CreateView
        || statement instanceof CreateMacro) {
      return;
    }
    for (TableName table : tablesReadBy(statement, new HashSet<>())) {
      ParsedStatement drop = dropped.get(table);
      if (drop != null) {
        throw usesDropped(statement, table, drop);
      }
    }
  }

  /** The lakehouse tables that a statement names, itself or through views and macros. */
  private Set<TableName> tablesReadBy(ParsedStatement statement, Set<CatalogEntry> seen) {
    References references = statement.statement().references(parser);
    Set<List<String>> names = new HashSet<>(references.relations());
    names.addAll(catalog.feedsReadBy(references));
    if (references.mayReadUnnamedTables()) {
      names.addAll(statement.query().orElse(statement.statement()).dottedNames());
    }
    List<CatalogEntry> entries = new ArrayList<>();
    names.forEach(name -> catalog.resolve(name, this::exists).ifPresent(entries::add));
    references.calls().forEach(name -> entries.addAll(catalog.macros(name)));
    Set<TableName> tables = new HashSet<>();
    for (CatalogEntry entry : entries) {
      if (entry instanceof LakehouseTable table) {
        tables.addAll(views.reachedFrom(table.name()));
      } else if (entry instanceof Definition definition && seen.add(entry)) {
        tables.addAll(tablesReadBy(definition.definition(), seen));
      }
    }
    return tables;
  }

  private static QueryException usesDropped(
      ParsedStatement statement, TableName table, ParsedStatement drop) {
    return StatementRules.refusal(
        statement,
        "This statement uses "
            + table
            + ", which "
            + drop.statement().place()
            + " drops. Leave out the DROP, and say CREATE OR REPLACE TABLE.");
  }

  @Override
  public void close() {
    parser.close();
  }
}
