package io.tealrun.internal.sql;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * A place where a statement names files.
 *
 * @param function the table function that reads them, in lower case; empty for a bare path
 * @param start where the path, or the expression that gives it, starts in the statement's text
 */
public record FileArgument(Use use, String function, int start, int end) {
  /** How the files are named. */
  public enum Use {
    /** The first argument of {@code read_csv} and its kin. */
    FUNCTION,
    /** {@code FROM 'file.csv'}. */
    TABLE,
    /** {@code COPY t FROM 'file.csv'}. */
    COPY_FROM,
    /** {@code COPY … TO 'file.csv'}. */
    COPY_TO
  }

  private static final Pattern READER =
      Pattern.compile(
          "read_(csv|json|ndjson|parquet|text|blob|xlsx)\\w*|glob|sniff_csv|parquet_(scan|schema|\\w*metadata)",
          Pattern.CASE_INSENSITIVE);
  private static final Pattern DATA_FILE =
      Pattern.compile(
          ".*\\.(csv|tsv|json|jsonl|ndjson|parquet)(\\.(gz|zst))?(\\?.*)?",
          Pattern.CASE_INSENSITIVE);
  private static final Set<String> BEFORE_TABLE =
      Set.of("FROM", "JOIN", "PIVOT", "UNPIVOT", "DESCRIBE", "SUMMARIZE", "USING");
  private static final Set<String> AFTER_TABLES =
      Set.of(
          "SELECT",
          "WHERE",
          "GROUP",
          "HAVING",
          "ORDER",
          "QUALIFY",
          "LIMIT",
          "VALUES",
          "SET",
          "RETURNING");
  private static final Pattern URL = Pattern.compile("(?is)[a-z][a-z0-9+.-]+://.*");

  /** Functions in whose arguments FROM is no clause. */
  private static final Pattern WORDY_CALL = Pattern.compile("(?i)trim|substring|extract|overlay");

  /** Whether a table function's first argument names files. */
  public static boolean readsFiles(String function) {
    return READER.matcher(function).matches();
  }

  /** Every such place in a statement, from left to right. */
  public static List<FileArgument> find(Statement statement) {
    List<Token> tokens = statement.tokens();
    List<FileArgument> found = new ArrayList<>();
    var inFromClause = new BitSet();
    var inWordyCall = new BitSet();
    int depth = 0;
    for (int i = 1; i < tokens.size(); i++) {
      Token before = tokens.get(i - 1);
      Token token = tokens.get(i);
      String word = before.text().toUpperCase(Locale.ROOT);
      String earlier = i > 1 ? tokens.get(i - 2).text() : "";
      boolean operator =
          word.equals("FROM") && (earlier.equalsIgnoreCase("DISTINCT") || inWordyCall.get(depth));
      if (before.is("(") || before.is("[") || before.is("{")) {
        inFromClause.clear(++depth);
        inWordyCall.set(depth, WORDY_CALL.matcher(earlier).matches());
      } else if (before.is(")") || before.is("]") || before.is("}")) {
        depth = Math.max(0, depth - 1);
      } else if ((word.equals("FROM") && !operator) || AFTER_TABLES.contains(word)) {
        inFromClause.set(depth, word.equals("FROM"));
      }
      boolean tableHere =
          (BEFORE_TABLE.contains(word) && !operator) || (before.is(",") && inFromClause.get(depth));
      if (token.is("(")
          && before.isName()
          && READER.matcher(before.unquoted()).matches()
          && i + 1 < tokens.size()) {
        firstArgument(before, tokens.subList(i + 1, tokens.size())).ifPresent(found::add);
      } else if (token.kind() == Token.Kind.STRING && depth == 0 && tokens.get(0).is("COPY")) {
        if (before.is("TO") || before.is("FROM")) {
          found.add(
              new FileArgument(
                  before.is("TO") ? Use.COPY_TO : Use.COPY_FROM, "", token.offset(), token.end()));
        }
      } else if (tableHere
          && (DATA_FILE.matcher(token.unquoted()).matches()
              || URL.matcher(token.unquoted()).matches())) {
        found.add(new FileArgument(Use.TABLE, "", token.offset(), token.end()));
      }
    }
    return found;
  }

  private static Optional<FileArgument> firstArgument(Token function, List<Token> arguments) {
    var in = new TokenCursor(arguments);
    int start = in.peek().offset();
    int end = start;
    while (!in.atEnd() && !in.at(",") && !in.at(")")) {
      end = in.skip().end();
    }
    return end == start
        ? Optional.empty()
        : Optional.of(
            new FileArgument(
                Use.FUNCTION, function.unquoted().toLowerCase(Locale.ROOT), start, end));
  }

  /** The SQL that names the files. */
  public String textIn(Statement statement) {
    return statement.text().substring(start, end);
  }

  /** The paths, if they are written out as one string or a list of strings. */
  public Optional<List<Token>> literalsIn(Statement statement) {
    List<Token> paths =
        Tokenizer.significant(statement.source(), textIn(statement)).stream()
            .filter(token -> !token.is("[") && !token.is("]") && !token.is(","))
            .map(token -> new Token(token.kind(), token.text(), start + token.offset()))
            .toList();
    return use != Use.FUNCTION
            || paths.stream().allMatch(token -> token.kind() == Token.Kind.STRING)
        ? Optional.of(paths)
        : Optional.empty();
  }

  /** The path itself, for every use but {@link Use#FUNCTION}. */
  public String pathIn(Statement statement) {
    return Tokenizer.tokenize(statement.source(), textIn(statement)).get(0).unquoted();
  }
}
