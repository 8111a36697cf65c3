package io.tealrun.internal.files;

import static io.tealrun.internal.sql.Quote.string;

import io.tealrun.QueryException;
import io.tealrun.internal.duckdb.DuckParser;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.formats.FileFormats;
import io.tealrun.internal.sql.Edits;
import io.tealrun.internal.sql.FileArgument;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.storage.Stores;
import java.util.List;

/**
 * Rewrites the places where a statement names files, so that each asks {@link FileRequests} for
 * copies of its URLs, or for a plan by which to read them.
 */
public final class FileRedirects {
  private static final String CREATE_MACROS =
      """
      CREATE MACRO tealrun__copies(need, paths) AS CASE
        WHEN list_count(paths) = len(paths) AND list_bool_or(list_transform(paths,
          lambda path: getvariable('tealrun__local_files') IS NOT NULL
            OR regexp_matches(path, '^[A-Za-z][A-Za-z0-9+.-]+://') AND path NOT ILIKE 'file:%'))
        THEN coalesce(
          (getvariable('tealrun__copies')::MAP(VARCHAR, VARCHAR[]))[need || md5(hex(to_json(paths)::VARCHAR))],
          error('tealrun wants ' || need || ' ' || hex(to_json(paths)::VARCHAR)))
        ELSE paths END;
      CREATE MACRO tealrun__file_list(need, paths VARCHAR[]) AS tealrun__copies(need, paths),
        (need, other) AS other;
      CREATE MACRO tealrun__files(need, path VARCHAR) AS tealrun__copies(need, [path])[1],
        (need, other) AS tealrun__file_list(need, other);
      """;

  private final Session session;
  private final RemoteFiles remote;
  private final boolean asksForLocalFiles;
  private boolean inUse;

  /** {@code asksForLocalFiles} has every computed path come to light, and not only URLs. */
  FileRedirects(Session session, RemoteFiles remote, boolean asksForLocalFiles) {
    this.asksForLocalFiles = asksForLocalFiles;
    this.session = session;
    this.remote = remote;
  }

  boolean asksForLocalFiles() {
    return asksForLocalFiles;
  }

  /** Whether any statement of the session has been rewritten. */
  boolean inUse() {
    return inUse;
  }

  /** The statement, reading copies wherever it could name a URL. */
  public Statement redirect(Statement statement, List<FileArgument> files) {
    List<FileArgument> arguments =
        files.stream().filter(argument -> isRedirected(argument, statement)).toList();
    if (arguments.isEmpty()) {
      return statement;
    } else if (!inUse) {
      session.defineForAll(CREATE_MACROS + Mirror.CREATE_MACRO);
      if (asksForLocalFiles) {
        session.execute("SET VARIABLE tealrun__local_files = true");
      }
      inUse = true;
    }
    var edits = new Edits(statement);
    var calls = new ReaderCalls(statement, files, edits, new DuckParser(session));
    for (FileArgument argument : arguments) {
      switch (argument.use()) {
        case FUNCTION -> calls.redirectFunction(argument);
        case TABLE -> calls.redirectTable(argument);
        case COPY_FROM ->
            edits.replace(
                argument.start(),
                argument.end(),
                string(
                    remote
                        .copy(
                            List.of(argument.pathIn(statement)), FileCopies.Need.CONTENT, statement)
                        .get(0)));
        case COPY_TO ->
            throw new QueryException(
                statement.place(argument.start())
                    + ": COPY cannot write to a URL. Copy to a local file and upload that with files(), or save the rows as a table.");
      }
    }
    return edits.apply();
  }

  /** Whether the argument is a URL, is computed, or names files that a reader would guess at. */
  public static boolean isRedirected(FileArgument argument, Statement statement) {
    return FileFormats.of(argument, statement).isPresent()
        || argument
            .literalsIn(statement)
            .map(paths -> paths.stream().anyMatch(path -> Stores.isRemote(path.unquoted())))
            .orElse(true);
  }
}
