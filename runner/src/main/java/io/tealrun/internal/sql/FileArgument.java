package io.tealrun.internal.sql;

import java.util.List;
import java.util.Optional;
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
          "read_csv(_auto)?|read_(nd)?json(_objects)?(_auto)?|read_(parquet|text|blob|xlsx)|glob|sniff_csv"
              + "|parquet_(scan|schema|(file_|kv_|full_)?metadata)");

  /** Whether a table function's first argument names files. */
  static boolean readsFiles(String function) {
    return READER.matcher(function).matches();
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
