package io.tealrun.internal.catalog;

import io.tealrun.TableNotFoundException;
import io.tealrun.internal.duckdb.DuckException;
import io.tealrun.internal.duckdb.DuckParser;
import io.tealrun.internal.files.FileRequests;
import io.tealrun.internal.scan.TableViews;
import io.tealrun.internal.sql.Effect;
import io.tealrun.internal.sql.ParsedStatement;
import io.tealrun.internal.sql.ParsedStatement.Call;
import io.tealrun.internal.sql.ParsedStatement.CreateMacro;
import io.tealrun.internal.sql.ParsedStatement.CreateView;
import io.tealrun.internal.sql.ParsedStatement.Insert;
import io.tealrun.internal.sql.References;
import io.tealrun.internal.sql.Statement;
import java.util.function.Function;

/**
 * Runs a {@link LakehouseSession}'s statement once its names are bound. It gives the statement's
 * tables their files, and tries again each time that it can supply what DuckDB finds missing.
 */
record BoundRunner(
    Lakehouse lakehouse,
    DuckParser parser,
    Snapshots snapshots,
    SessionCatalog catalog,
    SessionEffects effects,
    StatementRewriter rewriter,
    FileRequests files,
    TableViews views) {
  /** {@code bound} is what the rewriter has made of {@code written}. */
  <T> T run(Statement written, Statement bound, boolean readsRows, Function<String, T> action) {
    References references = written.references(parser);
    while (true) {
      try {
        catalog.checkStoredViews();
        snapshots.checkInherited(written.parsed());
        files.prepareColumns();
        Statement statement = catalog.sparkText().fit(bound);
        prepareViews(
            statement.parsed(),
            readsRows,
            references.has(Effect.Kind.UNPARSED) ? statement.references(parser) : references);
        T result = action.apply(statement.text());
        if (!(written.parsed().executed() instanceof ParsedStatement.CopyTo)) {
          files.reads().checkUnchanged();
        }
        effects.noteChanges(references);
        return result;
      } catch (DuckException e) {
        if (files.supply(e, bound)
            || rewriter.changes().supply(e, bound)
            || catalog.loadMissingMacro(e)
            || files.reads().replanWithoutTargets(e)) {
          continue;
        }
        String missing = e.missingTable().orElseThrow(() -> e.at(bound));
        if (!catalog.loadMissing(missing, bound)) {
          String problem =
              "Table "
                  + missing
                  + " does not exist."
                  + new TableListing(lakehouse).didYouMean(missing, references.relations());
          throw new TableNotFoundException(String.valueOf(e.at(bound, problem).getMessage()));
        }
      }
    }
  }

  private void prepareViews(ParsedStatement statement, boolean readsRows, References references) {
    if (!readsRows || statement instanceof CreateView || statement instanceof CreateMacro) {
      views.prepareColumns();
    } else if (statement.query().isEmpty()
        || statement instanceof Call
        || references.has(Effect.Kind.UNPARSED)
        || references.has(Effect.Kind.DYNAMIC_PIVOT)) {
      // There is no plan to skip files by. A dynamic PIVOT reads rows while it is being planned.
      files.prepareAllFiles(statement.statement());
      views.prepareAllFiles();
    } else {
      Statement query =
          statement instanceof Insert ? statement.statement() : statement.query().get();
      files.prepareFor(query, references, views);
      views.prepareFor(query.text());
    }
  }
}
