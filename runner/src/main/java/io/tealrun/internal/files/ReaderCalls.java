package io.tealrun.internal.files;

import static io.tealrun.internal.sql.Quote.identifier;
import static io.tealrun.internal.sql.Quote.string;

import io.tealrun.QueryException;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.sql.Edits;
import io.tealrun.internal.sql.FileArgument;
import io.tealrun.internal.sql.ParsedStatement.Call;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.sql.Token;
import io.tealrun.internal.sql.TokenCursor;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Edits a statement's calls of {@code read_csv} and its kin to read copies, yet show URLs. */
final class ReaderCalls {
  private final Statement statement;
  private final List<Token> tokens;
  private final Edits edits;
  private final VirtualFilename virtualFilename;

  ReaderCalls(Session session, Statement statement, Edits edits) {
    this.statement = statement;
    this.tokens = statement.tokens();
    this.edits = edits;
    this.virtualFilename = new VirtualFilename(session, statement, edits);
  }

  void redirectFunction(FileArgument argument) {
    String function = argument.function();
    int name = indexAt(argument.start()) - 2;
    var in = new TokenCursor(tokens.subList(name + 1, tokens.size()));
    in.skip();
    Optional<String> column =
        pathColumn(function, tokens.subList(name + 2, name + 1 + in.position()));
    FileCopies.Need need =
        function.equals("glob") ? FileCopies.Need.NAMES : FileCopies.Need.CONTENT;
    edits
        .insert(argument.start(), lookUp(column.isEmpty() ? virtualFilename.need() : need))
        .insert(argument.end(), ")");
    if (column.isEmpty()) {
      virtualFilename.showUrlsAround(name);
      return;
    }
    in.accept("WITH", "ORDINALITY");
    int last = name + in.position();
    int first = name;
    while (first > 1 && tokens.get(first - 1).is(".")) {
      first -= 2;
    }
    if (first == 1 && statement.parsed() instanceof Call) {
      edits.replace(0, tokens.get(0).end(), "FROM");
    }
    String path = identifier(column.get());
    edits
        .insert(
            tokens.get(first).offset(),
            "(SELECT * REPLACE (tealrun_url("
                + path
                + ") AS "
                + path
                + ")"
                + virtualColumns(function)
                + " FROM ")
        .insert(tokens.get(last).end(), ")" + defaultAlias(function, first, last));
  }

  /** A bare path becomes a call, so that a view over it looks for its files each time. */
  void redirectTable(FileArgument argument) {
    String url = argument.pathIn(statement);
    String path = url.matches("(?is)https?:.*") ? url.replaceFirst("(?s)[?#].*", "") : url;
    String name = path.substring(path.lastIndexOf('/') + 1);
    String function =
        switch (name.toLowerCase(Locale.ROOT)
            .replaceFirst("\\.(gz|zst)$", "")
            .replaceFirst(".*\\.", "")) {
          case "csv", "tsv" -> "read_csv_auto";
          case "json", "jsonl", "ndjson" -> "read_json_auto";
          case "parquet" -> "read_parquet";
          default ->
              throw new QueryException(
                  statement.place(argument.start())
                      + ": The name of "
                      + path
                      + " does not tell its format. Use read_csv, read_json or read_parquet.");
        };
    int at = indexAt(argument.start());
    boolean needsQuery = tokens.get(at - 1).is("DESCRIBE") || tokens.get(at - 1).is("SUMMARIZE");
    edits.replace(
        argument.start(),
        argument.end(),
        (needsQuery ? " FROM " : " ")
            + function
            + "("
            + lookUp(virtualFilename.need())
            + string(url)
            + "))"
            + defaultAlias(name.replaceFirst("\\..*", ""), at, at));
    virtualFilename.showUrlsAround(at);
  }

  private static String lookUp(FileCopies.Need need) {
    return " tealrun_files('" + need + "', ";
  }

  /** The column of the function's result that holds each file's path. */
  private static Optional<String> pathColumn(String function, List<Token> arguments) {
    if (function.equals("glob")) {
      return Optional.of("file");
    } else if (function.equals("read_text") || function.equals("read_blob")) {
      return Optional.of("filename");
    } else if (function.matches("parquet_(schema|(file_|kv_)?metadata)")) {
      return Optional.of("file_name");
    }
    var in = new TokenCursor(arguments);
    while (in.skipPast(",") && !in.atEnd()) {
      if (in.peek().isName()
          && in.next().unquoted().equalsIgnoreCase("filename")
          && (in.accept(":", "=") || in.accept("=", ">") || in.accept("="))
          && !in.atEnd()) {
        Token value = in.peek();
        if (value.kind() == Token.Kind.STRING || value.kind() == Token.Kind.QUOTED_NAME) {
          return Optional.of(value.unquoted());
        }
        return value.is("false") || value.text().equals("0")
            ? Optional.empty()
            : Optional.of("filename");
      }
    }
    return Optional.empty();
  }

  /** A subquery would hide these from a statement that uses them. */
  private String virtualColumns(String function) {
    return Stream.of("file_index", "file_row_number")
        .filter(column -> function.matches("read_parquet|parquet_scan"))
        .filter(
            column ->
                positionsOf(column).count() > 0 && positionsOf(column).noneMatch(this::isOption))
        .map(column -> ", " + column)
        .collect(Collectors.joining());
  }

  private boolean isOption(int at) {
    var in = new TokenCursor(tokens.subList(at + 1, tokens.size()));
    return in.at("=", "true") || in.at(":", "=") || in.at("=", ">");
  }

  /** The name that DuckDB would have given, if the statement relies on it. */
  private String defaultAlias(String name, int first, int last) {
    boolean qualifies =
        positionsOf(name).anyMatch(at -> at + 1 < tokens.size() && tokens.get(at + 1).is("."));
    boolean aliased =
        (first > 0 && tokens.get(first - 1).is(":"))
            || (last + 1 < tokens.size() && tokens.get(last + 1).is("AS"))
            || positionsOf(name).anyMatch(at -> at == last + 1);
    return qualifies && !aliased ? " AS " + identifier(name) + " " : "";
  }

  private IntStream positionsOf(String name) {
    return IntStream.range(0, tokens.size())
        .filter(at -> tokens.get(at).isName() && tokens.get(at).unquoted().equalsIgnoreCase(name));
  }

  private int indexAt(int offset) {
    return (int) tokens.stream().takeWhile(token -> token.offset() < offset).count();
  }
}
