package io.tealrun.internal.catalog;

import static io.tealrun.internal.sql.Quote.string;

import io.tealrun.internal.catalog.CatalogEntry.TableMacro;
import io.tealrun.internal.duckdb.DuckParser;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.files.CopyFromRewriter;
import io.tealrun.internal.files.FileRedirects;
import io.tealrun.internal.files.FileRequests;
import io.tealrun.internal.files.RelativePaths;
import io.tealrun.internal.sql.Edits;
import io.tealrun.internal.sql.FileArgument;
import io.tealrun.internal.sql.ParsedStatement;
import io.tealrun.internal.sql.Positions;
import io.tealrun.internal.sql.References;
import io.tealrun.internal.sql.Statement;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Turns a user's statement into the one that DuckDB runs, with its tables and files resolved. */
record StatementRewriter(
    Session session,
    DuckParser parser,
    Lakehouse lakehouse,
    Catalog connection,
    SessionCatalog catalog,
    NameRewriter names,
    TableChanges changes,
    LoggedCount count,
    FileRequests files) {
  /** Loads what a statement names, and gives the statement as DuckDB is to run it. */
  Statement bind(Statement written, References references, Optional<Path> base) {
    Statement answered = count.answer(written, references);
    return answered.equals(written) ? bindNames(written, references, base) : answered;
  }

  /** It also serves for the text in {@code query()}, which sees the CTEs around it. */
  private Statement bindNames(Statement written, References references, Optional<Path> base) {
    Statement answered = DescribeHistory.answer(written, lakehouse, catalog.names());
    if (!answered.equals(written)) {
      return bindNames(answered, answered.references(parser), base);
    }
    Statement quoted = names.quoteFileNames(written, references);
    if (!quoted.equals(written)) {
      return bindNames(quoted, quoted.references(parser), base);
    }
    catalog.loadFunctions(references);
    changes.define(written, references);
    catalog.loadTypes(written);
    var edits = new Edits(written);
    names.rewrite(written, references, edits);
    for (Positions.Listing listing : references.positions().listings()) {
      edits.replace(
          listing.start(), listing.end(), ShowTables.answer(listing, lakehouse, connection));
    }
    for (Positions.EmbeddedQuery embedded : references.positions().queries()) {
      Statement inner = bindNames(embedded.query(), embedded.query().references(parser), base);
      if (!inner.equals(embedded.query())) {
        edits.replace(embedded.start(), embedded.end(), " query(" + string(inner.text()) + ")");
      }
    }
    if (written.parsed() instanceof ParsedStatement.CopyFrom) {
      Statement insert = CopyFromRewriter.rewrite(edits.apply(), session);
      return bindFiles(insert, base, new Edits(insert));
    }
    return bindFiles(written, base, edits);
  }

  private Statement bindFiles(Statement written, Optional<Path> base, Edits edits) {
    Statement local = resolvePaths(written, base, edits);
    files.checkPublished(local, () -> filesOf(local));
    boolean redirected =
        filesOf(written).stream().anyMatch(file -> FileRedirects.isRedirected(file, written));
    return redirected ? files.redirects().redirect(local, filesOf(local)) : local;
  }

  Statement resolvePaths(Statement statement, Optional<Path> base, Edits edits) {
    base.ifPresent(folder -> RelativePaths.resolve(statement, filesOf(statement), folder, edits));
    return edits.apply();
  }

  /** A macro that has taken a reader's name may mean anything by its first argument. */
  private List<FileArgument> filesOf(Statement statement) {
    return statement.references(parser).positions().files().stream()
        .filter(file -> catalog.names().find(TableMacro.class, file.function()).isEmpty())
        .toList();
  }
}
