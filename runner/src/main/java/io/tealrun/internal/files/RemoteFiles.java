package io.tealrun.internal.files;

import static io.tealrun.internal.sql.Quote.string;

import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.QueryException;
import io.tealrun.StorageException;
import io.tealrun.TealrunException;
import io.tealrun.internal.duckdb.DuckException;
import io.tealrun.internal.duckdb.DuckParser;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.formats.FileFormats;
import io.tealrun.internal.scan.TableViews;
import io.tealrun.internal.sql.BarePaths;
import io.tealrun.internal.sql.Edits;
import io.tealrun.internal.sql.FileArgument;
import io.tealrun.internal.sql.Quote;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.storage.CacheLease;
import io.tealrun.internal.storage.Stores;
import io.tealrun.internal.util.Failures;
import io.tealrun.internal.util.Json;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Lets a session's SQL read files at URLs, through local copies.
 *
 * <p>Only DuckDB knows what a path expression comes to inside a view or a macro. So each is wrapped
 * in a macro that looks up the copies of its URLs and, lacking them, fails with a request for them.
 * That happens while the statement is bound, before it has done anything, and it is tried again.
 */
public final class RemoteFiles {
  private static final int MAX_REQUESTS = 1_000;
  private static final Pattern REQUEST =
      Pattern.compile("^[\\w :]*tealrun wants ([A-Z_]+) ([0-9A-F]+)");
  private static final String CREATE_MACROS =
      """
      CREATE TEMP MACRO tealrun_copies(need, paths) AS CASE
        WHEN list_count(paths) = len(paths) AND list_bool_or(list_transform(paths,
          lambda path: regexp_matches(path, '^[A-Za-z][A-Za-z0-9+.-]+://') AND path NOT ILIKE 'file:%'))
        THEN coalesce(
          (getvariable('tealrun_copies')::MAP(VARCHAR, VARCHAR[]))[need || md5(hex(to_json(paths)::VARCHAR))],
          error('tealrun wants ' || need || ' ' || hex(to_json(paths)::VARCHAR)))
        ELSE paths END;
      CREATE TEMP MACRO tealrun_file_list(need, paths VARCHAR[]) AS tealrun_copies(need, paths),
        (need, other) AS other;
      CREATE TEMP MACRO tealrun_files(need, path VARCHAR) AS tealrun_copies(need, [path])[1],
        (need, other) AS tealrun_file_list(need, other);
      """;

  private final Session session;
  private final Stores stores;
  private final CacheLease lease;
  private final FileReads reads;
  private final List<Path> folders = new ArrayList<>();
  private boolean inUse;
  private int requests;
  private int depth;

  public RemoteFiles(
      Session session, Stores stores, CacheLease lease, FileReads.Findings findings) {
    this.reads = new FileReads(session, lease, findings);
    this.session = session;
    this.stores = stores;
    this.lease = lease;
  }

  /** Runs one statement, with the views it defines on the way, on the files as they are now. */
  public <T> T during(Supplier<T> statement) {
    if (depth == 0 && requests > 0) {
      session.execute("RESET VARIABLE tealrun_copies");
      reads.forget();
      requests = 0;
    }
    depth++;
    try {
      return statement.get();
    } catch (TealrunException e) {
      throw withUrls(e);
    } finally {
      depth--;
    }
  }

  public FileReads reads() {
    return reads;
  }

  /** The error without paths of copies, or the secrets of URLs. */
  public TealrunException withUrls(TealrunException error) {
    String shown = Mirror.shown(reads.shown(String.valueOf(error.getMessage())), folders);
    return shown.equals(error.getMessage()) ? error : error.withMessage(shown, null);
  }

  /**
   * Raises a statement's next request for files, if it has one. Until all are met it has no plan to
   * skip table files by, and would fetch every one.
   */
  public void raiseRequests(String statement, TableViews views) {
    if (!inUse) {
      return;
    }
    views.prepareColumns();
    try {
      session.execute("EXPLAIN " + statement);
    } catch (DuckException e) {
      if (REQUEST.matcher(String.valueOf(e.getMessage())).find()) {
        throw e;
      }
    }
  }

  /** The statement, reading copies wherever it could name a URL. */
  public Statement redirect(Statement statement, List<FileArgument> files) {
    List<FileArgument> arguments =
        files.stream().filter(argument -> isRedirected(argument, statement)).toList();
    if (arguments.isEmpty()) {
      return statement;
    } else if (!inUse) {
      session.execute(CREATE_MACROS + Mirror.CREATE_MACRO);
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
                    copy(List.of(argument.pathIn(statement)), FileCopies.Need.CONTENT, statement)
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
    boolean checked =
        argument.use() == FileArgument.Use.TABLE
            ? BarePaths.functionFor(argument.pathIn(statement))
                .flatMap(FileFormats::readBy)
                .isPresent()
            : FileFormats.readBy(argument.function()).isPresent();
    return checked
        || argument
            .literalsIn(statement)
            .map(paths -> paths.stream().anyMatch(path -> Stores.isRemote(path.unquoted())))
            .orElse(true);
  }

  /** Fetches the files that the error asks for, if it does, and tells whether to try again. */
  public boolean supply(DuckException error, Statement statement) {
    Matcher request = REQUEST.matcher(String.valueOf(error.getMessage()));
    if (!inUse || !request.find()) {
      return false;
    } else if (++requests > MAX_REQUESTS) {
      throw new QueryException(
          statement.place()
              + ": The statement names URLs in over "
              + MAX_REQUESTS
              + " places, or in an expression that keeps changing. Put them in one list or variable.");
    }
    String json = new String(HexFormat.of().parseHex(request.group(2)), StandardCharsets.UTF_8);
    if (request.group(1).equals(CheckedCalls.REQUEST)) {
      plan(Json.parse(json), statement);
      return true;
    }
    List<String> copies =
        copy(
            Json.parse(json).valueStream().map(JsonNode::asText).toList(),
            FileCopies.Need.valueOf(request.group(1)),
            statement);
    session.execute(
        "SET VARIABLE tealrun_copies = map_concat(getvariable('tealrun_copies')::MAP(VARCHAR, VARCHAR[]), MAP {"
            + string(request.group(1))
            + " || md5("
            + string(request.group(2))
            + "): "
            + Quote.list(copies)
            + "})");
    return true;
  }

  private void plan(JsonNode request, Statement statement) {
    List<String> paths = FileReads.paths(request);
    List<String> local =
        paths.stream().anyMatch(Stores::isRemote)
            ? copy(paths, FileCopies.Need.valueOf(request.path("need").asText()), statement)
            : paths;
    try {
      reads.plan(request, local, path -> Mirror.shown(path, folders));
    } catch (IOException e) {
      throw Failures.ofIo(statement.place() + ": Cannot read its files: " + e, e);
    } catch (DuckException e) {
      throw e.at(statement);
    } catch (NoFilesException e) {
      throw new NoFilesException(statement.place() + ": " + e.getMessage());
    } catch (TealrunException e) {
      throw e.withMessage(statement.place() + ": " + e.getMessage(), e);
    }
  }

  private List<String> copy(List<String> paths, FileCopies.Need need, Statement statement) {
    try {
      Path folder = lease.newFolder();
      folders.add(folder);
      return new FileCopies(stores, lease, folder).layOut(paths, need);
    } catch (IOException e) {
      throw new StorageException(
          statement.place()
              + ": Cannot fetch "
              + paths.get(0)
              + (paths.size() > 1 ? " and the rest" : "")
              + ": "
              + e.getMessage(),
          e);
    } catch (TealrunException e) {
      throw e.withMessage(statement.place() + ": " + e.getMessage(), e);
    }
  }
}
