package io.tealrun.internal.files;

import static io.tealrun.internal.sql.Quote.string;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.tealrun.QueryException;
import io.tealrun.TealrunException;
import io.tealrun.internal.duckdb.DuckException;
import io.tealrun.internal.duckdb.DuckParser;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.formats.InputFile;
import io.tealrun.internal.formats.ParquetFormat;
import io.tealrun.internal.scan.TableViews;
import io.tealrun.internal.sql.ColumnUses;
import io.tealrun.internal.sql.FileArgument;
import io.tealrun.internal.sql.ParsedStatement;
import io.tealrun.internal.sql.Quote;
import io.tealrun.internal.sql.References;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.sql.Token;
import io.tealrun.internal.storage.CacheLease;
import io.tealrun.internal.storage.Stores;
import io.tealrun.internal.util.Failures;
import io.tealrun.internal.util.Json;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.function.IORunnable;

/**
 * Answers the requests that a session's SQL makes for files: for copies of those at URLs, and for
 * plans by which to read them exactly.
 *
 * <p>Only DuckDB knows what a path expression comes to inside a view or a macro. So each is wrapped
 * in a macro that looks up its answer and, lacking one, fails with a request for it. That happens
 * while the statement is bound, before it has done anything, and it is tried again.
 */
public final class FileRequests {
  private static final int MAX_REQUESTS = 1_000;
  private static final Pattern REQUEST =
      Pattern.compile("^[\\w :]*tealrun wants ([A-Z_]+) ([0-9A-F]+)");
  private final Session session;
  private final Consumer<String> checkPublished;
  private final RemoteFiles remote;
  private final FileRedirects redirects;
  private final FileReads reads;
  private final DeferredReads deferred;

  /** The statements that have made the session's views and macros. */
  private final Set<Statement> definitions = new LinkedHashSet<>();

  private Statement outermost = new Statement("", 1, "");

  /** Whether no rows will be read before the deferred reads are settled. */
  private boolean mayDefer;

  private int requests;
  private int depth;

  public FileRequests(
      Session session,
      Stores stores,
      PendingFiles pending,
      CacheLease lease,
      FileReads.Findings findings) {
    this.reads = new FileReads(session, lease, this::uses, findings);
    this.session = session;
    this.remote = new RemoteFiles(stores, lease);
    this.checkPublished = path -> pending.checkNotMatchedBy(path, stores);
    this.redirects =
        new FileRedirects(session, remote, /* asksForLocalFiles= */ !pending.isEmpty());
    this.deferred = new DeferredReads(session);
  }

  /** Runs one statement, with the views it defines on the way, on the files as they are now. */
  public <T> T during(Statement statement, Supplier<T> run) {
    if (statement.parsed() instanceof ParsedStatement.CreateView
        || statement.parsed() instanceof ParsedStatement.CreateMacro) {
      definitions.add(statement);
    }
    if (depth == 0) {
      outermost = statement;
      if (statement.parsed() instanceof ParsedStatement.Create
          && !statement.references(new DuckParser(session)).mayReadFiles()) {
        reading(statement, reads::checkEarlierColumns);
      }
    }
    if (depth == 0 && requests > 0) {
      session.execute("RESET VARIABLE tealrun__copies");
      reads.forget();
      requests = 0;
    }
    depth++;
    try {
      return run.get();
    } catch (TealrunException e) {
      throw withUrls(e);
    } finally {
      depth--;
    }
  }

  private ColumnUses uses() {
    return ColumnUses.of(outermost, definitions, new DuckParser(session));
  }

  /** Throws if a path that the statement spells out is that of an export which is only staged. */
  public void checkPublished(Statement statement, Supplier<List<FileArgument>> files) {
    if (redirects.asksForLocalFiles()) {
      reading(
          statement,
          () ->
              files.get().stream()
                  .flatMap(file -> file.literalsIn(statement).orElse(List.of()).stream())
                  .map(Token::unquoted)
                  .forEach(checkPublished));
    }
  }

  public FileRedirects redirects() {
    return redirects;
  }

  public FileReads reads() {
    return reads;
  }

  /** The error without paths of copies, or the secrets of URLs. */
  public TealrunException withUrls(TealrunException error) {
    String shown = remote.shown(reads.shown(String.valueOf(error.getMessage())));
    return shown.equals(error.getMessage()) ? error : error.withMessage(shown, null);
  }

  /** For a statement that needs columns but no rows. */
  public void prepareColumns() {
    mayDefer = true;
  }

  /** For a statement whose plan cannot be known. */
  public void prepareAllFiles(Statement statement) {
    mayDefer = false;
    reading(statement, deferred::settleWhole);
  }

  /**
   * Raises a query's next request for files, or if it has none, fetches what it needs of them.
   * Until all are met it has no plan to skip table files by, and would fetch every one.
   */
  public void prepareFor(Statement query, References references, TableViews views) {
    if (!redirects.inUse() || (definitions.isEmpty() && !references.mayReadFiles())) {
      mayDefer = false;
      return;
    }
    mayDefer = true;
    views.prepareColumns();
    try {
      session.execute("EXPLAIN " + query.text());
    } catch (DuckException e) {
      if (REQUEST.matcher(String.valueOf(e.getMessage())).find() || deferred.lackFiles()) {
        throw e;
      }
    }
    mayDefer = false;
    reading(query, () -> deferred.settleFor(query, definitions, views));
  }

  /** Fetches the files that the error asks for, if it does, and tells whether to try again. */
  public boolean supply(DuckException error, Statement statement) {
    Matcher request = REQUEST.matcher(String.valueOf(error.getMessage()));
    if (!redirects.inUse()) {
      return false;
    } else if (!request.find()) {
      // It may name a column that the sample lacks.
      boolean again = error.missingTable().isEmpty() && deferred.lackFiles();
      if (again) {
        reading(statement, deferred::chooseAllFiles);
      }
      return again;
    } else if (++requests > MAX_REQUESTS) {
      throw new QueryException(
          statement.place()
              + ": The statement names URLs in over "
              + MAX_REQUESTS
              + " places, or in an expression that keeps changing. Put them in one list or variable.");
    }
    String json = new String(HexFormat.of().parseHex(request.group(2)), StandardCharsets.UTF_8);
    if (request.group(1).equals(CheckedCalls.REQUEST)) {
      JsonNode call = Json.parse(json);
      reading(statement, call.path("paths"), () -> plan(call));
      return true;
    }
    List<String> paths = Json.parse(json).valueStream().map(JsonNode::asText).toList();
    reading(statement, () -> paths.forEach(checkPublished));
    List<String> copies = remote.copy(paths, FileCopies.Need.valueOf(request.group(1)), statement);
    session.execute(
        "SET VARIABLE tealrun__copies = map_concat(getvariable('tealrun__copies')::MAP(VARCHAR, VARCHAR[]), MAP {"
            + string(request.group(1))
            + " || md5("
            + string(request.group(2))
            + "): "
            + Quote.list(copies)
            + "})");
    return true;
  }

  private void plan(JsonNode request) throws IOException {
    deferred.dropForgotten();
    List<String> paths = FileReads.paths(request);
    paths.forEach(checkPublished);
    FileCopies.Need need = FileCopies.Need.valueOf(request.path("need").asText());
    JsonNode options = request.path("options");
    boolean deferrable =
        mayDefer
            && need == FileCopies.Need.CONTENT
            && !options.has(CopiedColumns.OPTION)
            && !options.has("schema")
            && !options.has("encryption_config");
    if (paths.stream().noneMatch(Stores::isRemote)) {
      planLocal(request, reads.find(request, paths, remote::shown), deferrable);
    } else if (deferrable && paths.stream().noneMatch(FileCopies::isOnTheWeb)) {
      planRemote(request, remote.list(paths));
    } else {
      reads.plan(request, reads.find(request, remote.copy(paths, need), remote::shown));
    }
  }

  private void planLocal(JsonNode request, List<InputFile> files, boolean deferrable)
      throws IOException {
    try {
      reads.plan(request, files);
    } catch (QueryException e) {
      var read = new DeferredRead(reads, request, files, (same, unused) -> same);
      if (!deferrable
          || !(FileReads.format(request) instanceof ParquetFormat)
          || !read.isWorthDeferring()) {
        throw e;
      }
      // What is wrong may be in a column or a folder that the statement does not read.
      deferred.add(read, outermost.text());
    }
  }

  private void planRemote(JsonNode request, RemoteFiles.Listing listing) throws IOException {
    List<InputFile> files = reads.find(request, listing.patterns(), remote::shown);
    var read = new DeferredRead(reads, request, files, listing.fetcher());
    if (read.isWorthDeferring()) {
      deferred.add(read, outermost.text());
    } else {
      reads.plan(request, listing.fetcher().fetch(files, FileCopies.WHOLE));
    }
  }

  private static void reading(Statement statement, IORunnable work) {
    reading(statement, MissingNode.getInstance(), work);
  }

  /** Gives any failure its place in the statement, which has asked for a path or a list of them. */
  private static void reading(Statement statement, JsonNode paths, IORunnable work) {
    try {
      work.run();
    } catch (IOException e) {
      throw Failures.ofIo(placeOf(e, statement, paths) + ": Cannot read its files: " + e, e);
    } catch (DuckException e) {
      throw e.at(statement);
    } catch (NoFilesException e) {
      throw new NoFilesException(statement.place() + ": " + e.getMessage());
    } catch (TealrunException e) {
      throw e.withMessage(placeOf(e, statement, paths) + ": " + e.getMessage(), e);
    }
  }

  private static String placeOf(Exception failure, Statement statement, JsonNode paths) {
    String message = String.valueOf(failure.getMessage());
    return statement.placeOfLiteral(
        paths.isTextual()
            ? List.of(paths.asText())
            : paths.valueStream().map(JsonNode::asText).filter(message::contains).toList());
  }
}
