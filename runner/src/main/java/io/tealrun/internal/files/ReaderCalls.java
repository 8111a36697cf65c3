package io.tealrun.internal.files;

import static io.tealrun.internal.sql.Quote.identifier;
import static io.tealrun.internal.sql.Quote.string;

import io.tealrun.QueryException;
import io.tealrun.internal.files.FileCopies.Need;
import io.tealrun.internal.formats.FileFormat;
import io.tealrun.internal.formats.FileFormats;
import io.tealrun.internal.formats.ZipMembers;
import io.tealrun.internal.sql.BarePaths;
import io.tealrun.internal.sql.Edits;
import io.tealrun.internal.sql.FileArgument;
import io.tealrun.internal.sql.FileArgument.Reader;
import io.tealrun.internal.sql.NameUses;
import io.tealrun.internal.sql.QueryParser;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.sql.Token;
import io.tealrun.internal.storage.Stores;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Edits a statement's calls of {@code read_csv} and its kin to read copies, yet show URLs. */
final class ReaderCalls {
  /** An option of each reader that DuckDB itself does not have. */
  private static final Map<String, String> SAMPLE_OPTIONS =
      Map.of("read_xlsx", "sheet = 'Orders'", "read_pdf", "allow_textless = true");

  private final Statement statement;
  private final List<FileArgument> files;
  private final Edits edits;
  private final QueryParser parser;
  private final NameUses filename;
  private final Set<NameUses.Column> wrapped = new HashSet<>();

  ReaderCalls(Statement statement, List<FileArgument> files, Edits edits, QueryParser parser) {
    this.statement = statement;
    this.files = files;
    this.edits = edits;
    this.parser = parser;
    this.filename = new NameUses(statement, "filename");
  }

  void redirectFunction(FileArgument argument) {
    Reader call = argument.reader().orElseThrow();
    Optional<String> column = pathColumn(call);
    Need need = call.function().equals("glob") ? Need.NAMES : Need.CONTENT;
    Need wanted = column.isEmpty() ? needWithoutPathColumn(call, call.function()) : need;
    Optional<FileFormat> format = formatOf(call);
    if (format.isEmpty() && SAMPLE_OPTIONS.containsKey(call.function())) {
      // DuckDB would look for an extension before it saw what is wrong.
      throw new QueryException(
          "%s: Each option of %s needs a name and a value, as in %s."
              .formatted(
                  statement.place(call.start()),
                  call.function(),
                  SAMPLE_OPTIONS.get(call.function())));
    }
    if (format.isPresent()) {
      String paths = CheckedCalls.oneLine(argument.tokensIn(statement));
      boolean constant = argument.literalsIn(statement).isPresent();
      edits.replace(
          call.start(),
          call.close(),
          " "
              + CheckedCalls.of(
                  format.get(), call.function(), wanted, paths, constant, call.options()));
    } else {
      edits.insert(argument.start(), lookUp(wanted)).insert(argument.end(), ")");
    }
    if (column.isEmpty()) {
      if (format.isPresent() && !format.get().reader().equals(call.function())) {
        edits.insert(call.end(), defaultAlias(call, call.function()));
      }
      showUrlsAround(call);
      return;
    } else if (call.before().is("CALL")) {
      edits.replace(call.before().offset(), call.before().end(), "FROM");
    }
    edits
        .insert(
            call.start(),
            "(SELECT * REPLACE (tealrun__url(%1$s) AS %1$s)%2$s FROM "
                .formatted(identifier(column.get()), virtualColumns(call)))
        .insert(call.end(), ")" + defaultAlias(call, call.function()));
  }

  /**
   * The format of a call that has to be planned. One with an unnamed option is DuckDB's to refuse.
   */
  static Optional<FileFormat> formatOf(Reader call) {
    return call.options().stream()
            .anyMatch(option -> option.name().isEmpty() || option.value().isEmpty())
        ? Optional.empty()
        : FileFormats.readBy(call.function());
  }

  /** A bare path becomes a call, so that a view over it looks for its files each time. */
  void redirectTable(FileArgument argument) {
    String url = argument.pathIn(statement);
    String path = url.matches("(?is)https?:.*") ? url.replaceFirst("(?s)[?#].*", "") : url;
    String name = path.substring(path.lastIndexOf('/') + 1);
    String function =
        functionForZip(url)
            .or(() -> BarePaths.functionFor(name))
            .orElseThrow(
                () ->
                    new QueryException(
                        statement.place(argument.start())
                            + ": The name of "
                            + path
                            + " does not tell its format. Use read_csv, read_json, read_parquet, read_xlsx or read_pdf."));
    Need need = needWithoutPathColumn(argument.reader().orElseThrow(), function);
    String call =
        FileFormats.readBy(function)
            .map(format -> CheckedCalls.of(format, function, need, string(url), true, List.of()))
            .orElseGet(() -> function + "(" + lookUp(need) + string(url) + "))");
    Reader table = argument.reader().orElseThrow();
    edits.replace(
        table.start(),
        table.end(),
        (table.before().isAny("DESCRIBE", "SUMMARIZE") ? " FROM " : " ")
            + call
            + defaultAlias(table, name.replaceFirst("\\..*", "")));
    showUrlsAround(table);
  }

  /** Only a zip file that is at hand can show the format of its members. */
  private static Optional<String> functionForZip(String url) {
    boolean atHand =
        BarePaths.extension(url).equals("zip")
            && !Stores.isRemote(url)
            && RelativePaths.isLiteral(url);
    return atHand ? ZipMembers.functionFor(Path.of(RelativePaths.unescape(url))) : Optional.empty();
  }

  /**
   * Makes the {@code filename} that a reader offers unasked show URLs. No subquery can offer a
   * column that {@code *} leaves out, so each mention of it is wrapped instead.
   */
  private void showUrlsAround(Reader reader) {
    for (NameUses.Column column : filename.columnsAround(reader.start(), parser)) {
      if (wrapped.add(column)) {
        String name = column.name().text();
        List<String> around =
            switch (column.lends()) {
              case NOTHING -> List.of(" ", "");
              case RESULT_COLUMN -> List.of(" ", " AS " + name + " ");
              case LATERAL_COLUMN -> List.of(" unnest({" + name + ": ", "})");
              case STRUCT_FIELD -> List.of(name + " := ", "");
            };
        edits
            .insert(column.start(), around.get(0) + "tealrun__column_url(")
            .insert(column.name().end(), ")" + around.get(1));
      }
    }
  }

  private Need needWithoutPathColumn(Reader reader, String function) {
    if (filename.isJoinKey()
        && FileFormats.readBy(function).filter(FileFormat::namesItsFiles).isEmpty()) {
      return Need.JOIN_KEY;
    }
    return renamesColumns(reader) ? Need.RENAMED : Need.CONTENT;
  }

  /** Whether its alias has a list of names, as in {@code AS t(a, b)}. */
  private boolean renamesColumns(Reader reader) {
    return reader.aliased()
        && statement.tokens().stream()
            .dropWhile(token -> token.offset() < reader.end() || token.is("AS"))
            .skip(1)
            .limit(1)
            .anyMatch(token -> token.is("("));
  }

  private static String lookUp(Need need) {
    return " tealrun__files('" + need + "', ";
  }

  /** The column of the function's result that holds each file's path. */
  private static Optional<String> pathColumn(Reader call) {
    String function = call.function();
    if (function.equals("glob")) {
      return Optional.of("file");
    } else if (function.equals("read_text") || function.equals("read_blob")) {
      return Optional.of("filename");
    } else if (function.matches("parquet_(schema|(file_|kv_)?metadata)")) {
      return Optional.of("file_name");
    }
    Token value = call.option("filename").stream().findFirst().orElse(null);
    if (value == null || value.is("false") || value.text().equals("0")) {
      return Optional.empty();
    }
    boolean named = value.kind() == Token.Kind.STRING || value.kind() == Token.Kind.QUOTED_NAME;
    return Optional.of(named ? value.unquoted() : "filename");
  }

  /** A subquery would hide these from a statement that uses them. */
  private String virtualColumns(Reader call) {
    return Stream.of("file_index", "file_row_number")
        .filter(column -> call.function().matches("read_parquet|parquet_scan"))
        .filter(column -> isUsed(column) && !isTurnedOn(call, column))
        .map(column -> ", " + column)
        .collect(Collectors.joining());
  }

  /** Whether the statement has the name other than as a reader's option. */
  private boolean isUsed(String column) {
    long asOption =
        files.stream()
            .flatMap(file -> file.reader().stream())
            .filter(reader -> !reader.option(column).isEmpty())
            .count();
    return new NameUses(statement, column).count() > asOption;
  }

  private static boolean isTurnedOn(Reader call, String option) {
    List<Token> value = call.option(option);
    return !value.isEmpty() && !value.get(0).unquoted().matches("(?i)false|f|no?|0");
  }

  /** The name that DuckDB would have given, if the statement relies on it. */
  private String defaultAlias(Reader reader, String name) {
    return !reader.aliased() && new NameUses(statement, name).qualifiesAnother()
        ? " AS " + identifier(name) + " "
        : "";
  }
}
