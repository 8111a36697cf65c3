package io.tealrun.internal.report;

import io.tealrun.CheckFailedException;
import io.tealrun.TealrunException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Errors in a form that quotes no data. */
final class Errors {
  /** A value that does not fit its column or Java type. DuckDB relays the first kind as text. */
  private static final Pattern MISFIT =
      Pattern.compile(
          "(?s)(?<=, which cannot hold ).*(?= exactly\\.| because it is too long\\.)"
              + "|(?<= has )the time .*(?=, which does not exist in )"
              + "|(?<= holds )(?!NULL).*(?=, which does not convert exactly)");

  /** A value in a file that could not be read as it was typed. */
  private static final Pattern IN_FILE = Pattern.compile("(?s)the value «.*»");

  /** Where the words of DuckDB, or of a database that is loaded from, begin. */
  private static final Pattern FOREIGN_WORDS =
      Pattern.compile("\\w Error: |\\bERROR: | refused a row: ");

  private static final String NAME = "(?:\"[^\"\\n]+\"|[\\w.]+)";

  /**
   * The sentences known to quote only SQL text, types or paths. Any kind of error can quote a
   * value, and so can the suggestions after these sentences: a PIVOT or a CSV file makes names of
   * values.
   */
  private static final Pattern WITHOUT_VALUES =
      Pattern.compile(
          String.join(
              "|",
              // What tealrun itself raises through DuckDB.
              "Column .+ is NOT NULL, and the query gives it NULL\\.$",
              "Column .+, which cannot hold a value (?:exactly|because it is too long)\\.[\\w ,;.]+$",
              "Column .+ has a value, which does not exist in [\\w ,./+-]+$",
              "Column .+ is void, and the query gives it a value\\.[\\w '.]+$",
              "(?<=Parser Error: )syntax error(?: at end of input)?",
              "(?<=Catalog Error: )(?:[A-Za-z]+ )?(?:Function|Type|Table|View) with name "
                  + NAME
                  + " (?:does not exist|already exists)!",
              "(?<=Binder Error: )(?:"
                  + String.join(
                      "|",
                      "Referenced (?:column|table) " + NAME + " (?:was )?not found[A-Za-z ]*[!.]",
                      "[A-Za-z ]+ " + NAME + " does not have a column named " + NAME,
                      "Ambiguous reference to (?:column name|table) " + NAME,
                      "column " + NAME + " must appear in the GROUP BY clause[a-z ]*\\.?",
                      "No function matches the given name and argument types '[\\w(), \\[\\]+*/%|~-]+'\\.",
                      "Cannot (?:compare|mix) values of type [\\w(), \\[\\]/]+ - an explicit cast is required")
                  + ")",
              "(?<=IO Error: )No files found that match the pattern \"[^\\n]+\"",
              "(?<=Out of Memory Error: )(?:could not|failed to) [a-z ]+ of size [\\w. ]+\\([\\w./ ]+\\)"));

  /** The ways in which a message names the keys inside a column, which may be data. */
  private static final List<Pattern> NESTED_KEYS =
      Stream.of(
              "(?s)(Column [^.\\n]+\\.)\\S.*?(?= has a value| is [A-Z][\\w(), ]+, which| is NOT NULL)",
              "(?s)(text column [^.\\n]+\\.)\\S.*?(?= as it was typed)",
              "([Cc]olumn [^.\\s\"]+\\.)\\S+",
              "(?s)(types = \\{'[^.}]+\\.).*(?=': ')",
              "(STRUCT\\().*(?=\\))",
              "(?s)(no key of the records\\. ).+")
          .map(Pattern::compile)
          .toList();

  private Errors() {}

  static String withoutData(TealrunException error) {
    String text = withoutValues(error);
    for (Pattern keys : NESTED_KEYS) {
      text = keys.matcher(text).replaceAll("$1…");
    }
    return text;
  }

  private static String withoutValues(TealrunException error) {
    String message = String.valueOf(error.getMessage());
    String withoutRows =
        badRows(error)
            .map(rows -> message.replace(String.valueOf(rows.getMessage()), rows.summary()))
            .orElse(message);
    String text =
        IN_FILE
            .matcher(MISFIT.matcher(withoutRows).replaceFirst("a value"))
            .replaceFirst("a value");
    Matcher foreign = FOREIGN_WORDS.matcher(text);
    if (!foreign.find()) {
      return text;
    }
    Matcher harmless =
        WITHOUT_VALUES
            .matcher(text)
            .region(foreign.end(), text.length())
            .useTransparentBounds(true);
    if (!harmless.lookingAt()) {
      return text.substring(0, foreign.end()) + "…";
    }
    return harmless.end() == text.length() ? text : text.substring(0, harmless.end()) + " …";
  }

  static Optional<CheckFailedException> badRows(Throwable error) {
    return Stream.iterate(error, Objects::nonNull, Throwable::getCause)
        .filter(CheckFailedException.class::isInstance)
        .map(CheckFailedException.class::cast)
        .reduce((outer, inner) -> inner);
  }
}
