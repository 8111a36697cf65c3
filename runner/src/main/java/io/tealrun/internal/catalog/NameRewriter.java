package io.tealrun.internal.catalog;

import static io.tealrun.internal.sql.Quote.identifier;

import io.tealrun.QueryException;
import io.tealrun.TableNotFoundException;
import io.tealrun.TealrunException;
import io.tealrun.internal.catalog.CatalogEntry.LakehouseTable;
import io.tealrun.internal.catalog.CatalogEntry.TableMacro;
import io.tealrun.internal.catalog.CatalogEntry.View;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.delta.TimeTravel;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.files.ComputedQueries;
import io.tealrun.internal.scan.TableScan;
import io.tealrun.internal.scan.TableViews;
import io.tealrun.internal.sql.BarePaths;
import io.tealrun.internal.sql.Edits;
import io.tealrun.internal.sql.Names;
import io.tealrun.internal.sql.Quote;
import io.tealrun.internal.sql.References;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.sql.TableReference;
import io.tealrun.internal.sql.TableReference.AsOf;
import io.tealrun.internal.sql.Token;
import io.tealrun.internal.storage.Location;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Rewrites the table names that DuckDB would not resolve as the catalog does: time travel, {@code
 * delta_scan}, names with a lakehouse, and names under {@code main} or {@code temp}. Any other name
 * is left as it is, and what it stands for is loaded.
 */
record NameRewriter(
    Session session,
    Lakehouse lakehouse,
    Snapshots snapshots,
    TableViews views,
    SessionCatalog catalog,
    Optional<Path> baseFolder) {

  void rewrite(Statement statement, References references, Edits edits) {
    Set<List<String>> replaced = new HashSet<>();
    Set<List<String>> kept = new HashSet<>();
    // What columns are to be qualified by, for each table that they can name in full.
    Map<String, Optional<String>> qualifiers = new HashMap<>();
    for (TableReference table : references.positions().tables()) {
      Optional<String> name;
      try {
        name = replacement(table);
      } catch (TealrunException e) {
        throw e.withMessage(statement.place(table.start()) + ": " + e.getMessage(), e);
      }
      if (name.isPresent()) {
        edits.replace(table.start(), table.end(), " " + name.get());
        table.asOf().ifPresent(asOf -> edits.replace(asOf.start(), asOf.end(), ""));
      }
      (name.isPresent() ? replaced : kept).add(table.name());
      if (!table.aliased() && !table.name().isEmpty()) {
        Optional<String> bare = Optional.of(identifier(lastPart(table)));
        qualifiers.merge(
            fullName(table.name()), name, (one, other) -> one.equals(other) ? one : bare);
      }
    }
    for (List<Token> column : references.positions().columns()) {
      requalify(column, qualifiers, edits);
    }

    references.positions().computed().stream()
        .filter(call -> catalog.names().find(TableMacro.class, call.function()).isEmpty())
        .forEach(call -> ComputedQueries.guard(call, edits));
    references.relations().stream()
        .filter(name -> kept.contains(name) || !replaced.contains(name))
        .forEach(catalog::load);
  }

  /**
   * The statement with quotes around each name such as {@code sales.csv} that can only be a file's.
   */
  Statement quoteFileNames(Statement statement, References references) {
    var edits = new Edits(statement);
    for (TableReference table : references.positions().tables()) {
      String dotted = String.join(".", table.name());
      if (table.name().size() > 1
          && table.asOf().isEmpty()
          && BarePaths.functionFor(dotted).isPresent()
          && !catalog.isLakehouseTable(table.name())
          && catalog.names().databaseOf(table.name()).isEmpty()
          && catalog.resolve(table.name()).stream().allMatch(LakehouseTable.class::isInstance)
          && Files.isRegularFile(baseFolder.orElse(Path.of("")).resolve(dotted))) {
        edits.replace(table.start(), table.end(), " " + Quote.string(dotted));
      }
    }
    return edits.apply();
  }

  private void requalify(
      List<Token> column, Map<String, Optional<String>> qualifiers, Edits edits) {
    for (int parts = Math.min(3, column.size() - 1); parts > 1; parts--) {
      List<String> table = column.subList(0, parts).stream().map(Token::unquoted).toList();
      Optional<String> qualifier = qualifiers.get(fullName(table));
      int start = column.get(0).offset();
      if (qualifier != null && qualifier.isPresent()) {
        edits.replace(start, column.get(parts - 1).end(), " " + qualifier.get());
        return;
      } else if (qualifier != null && parts == 3 && lakehouse.name(table).isPresent()) {
        edits.replace(start, column.get(1).offset(), " "); // DuckDB knows no lakehouse by name.
        return;
      }
    }
  }

  /** The same text for every spelling of a table's name. */
  private String fullName(List<String> name) {
    return Names.key(lakehouse.name(name).map(TableName::parts).orElse(name));
  }

  /** The new name ends as the old one did, so that columns can still be qualified by that part. */
  private Optional<String> replacement(TableReference table) {
    List<String> name = table.name();
    if (name.isEmpty() && catalog.names().find(TableMacro.class, "delta_scan").isPresent()) {
      return Optional.empty();
    } else if (name.isEmpty() && table.path().isEmpty()) {
      throw new QueryException(
          "Write t AT (VERSION => 3), t AT (TIMESTAMP => '2024-01-31') or delta_scan('path', version => 3).");
    } else if (!name.isEmpty() && table.asOf().isEmpty()) {
      Optional<String> listing = catalog.listing(name);
      if (listing.isPresent()) {
        catalog.load(name);
        return listing;
      }

      CatalogEntry entry = table.needsRewriting() ? catalog.resolve(name).orElse(null) : null;
      if (entry == null || entry.layer() == Catalog.Layer.TASK) {
        return Optional.empty();
      } else if (!(entry instanceof LakehouseTable)) {
        return Catalog.isLocal(name) ? Optional.of(sharedName(entry, table)) : Optional.empty();
      }
    }
    return snapshot(table)
        .map(found -> viewOf(lastPart(table), found))
        .or(() -> lakehouse.name(name).flatMap(catalog::storedView));
  }

  private String viewOf(String name, TableSnapshot snapshot) {
    TableScan scan = snapshots.files(snapshot);
    String view = views.addApart(name, snapshot, scan);
    catalog.sparkText().noteTable(view, scan);
    return view;
  }

  /**
   * The connection's temporary objects are not in DuckDB's {@code temp}, which is one session's.
   */
  private String sharedName(CatalogEntry entry, TableReference table) {
    catalog.load(table.name());
    return (entry instanceof View ? catalog.ownSchema() : SessionCatalog.SHARED_SCHEMA)
        + "."
        + identifier(lastPart(table));
  }

  private static String lastPart(TableReference table) {
    return table.name().isEmpty() ? "delta_scan" : table.name().get(table.name().size() - 1);
  }

  private Optional<TableSnapshot> snapshot(TableReference reference) {
    Optional<DeltaTable> table =
        reference
            .path()
            .map(this::tableAt)
            .or(() -> lakehouse.name(reference.name()).map(lakehouse::table));
    Optional<TableSnapshot> latest = table.flatMap(snapshots::read);
    if (latest.isEmpty() && reference.path().isPresent()) {
      throw new TableNotFoundException(
          "There is no Delta table at " + table.orElseThrow().location().url() + ".");
    } else if (latest.isEmpty() && reference.asOf().isPresent()) {
      throw new QueryException(
          "AT needs a lakehouse table, and " + String.join(".", reference.name()) + " is not one.");
    }
    return latest.map(
        snapshot -> reference.asOf().map(asOf -> travel(snapshot, asOf)).orElse(snapshot));
  }

  private DeltaTable tableAt(String expression) {
    Location folder =
        lakehouse.locate(
            constant("(" + expression + ")::VARCHAR", "The path of delta_scan"), baseFolder);
    return lakehouse.tableAt(folder);
  }

  private TableSnapshot travel(TableSnapshot latest, AsOf asOf) {
    snapshots.noteTimeTravel(latest.table());
    String value = "(" + asOf.expression() + ")";
    return switch (asOf.unit()) {
      case VERSION ->
          TimeTravel.toVersion(
              latest,
              Long.parseLong(
                  constant(
                      "CASE WHEN " + value + "::DOUBLE % 1 = 0 THEN " + value + "::BIGINT END",
                      "VERSION")));
      case TIMESTAMP ->
          TimeTravel.toTime(
              latest,
              Instant.ofEpochMilli(
                  Long.parseLong(constant("epoch_ms(" + value + "::TIMESTAMPTZ)", "TIMESTAMP"))));
    };
  }

  private String constant(String expression, String what) {
    String value = session.strings("SELECT " + expression).get(0);
    if (value == null) {
      throw new QueryException(what + " is NULL, or is not a whole value.");
    }
    return value;
  }
}
