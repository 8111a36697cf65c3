package io.tealrun.internal.sql;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * Finds the columns that a predicate or a query holds to one literal, as {@code day = DATE
 * '2024-03-01'} does. It knows only the plainest forms, and only literals that stay apart whatever
 * type they are cast to. Each is given as its kind, a colon and its text.
 */
public final class FixedColumns {
  private static final Pattern DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");

  /** Even a FLOAT tells these apart. */
  private static final Pattern NUMBER = Pattern.compile("0|[1-9]\\d{0,6}");

  /** Not those that spell a boolean, a number or a time. */
  private static final Pattern WORD =
      Pattern.compile(
          "(?!(t|true|y|yes|f|false|n|no|inf|infinity|nan|epoch)$)[a-z]([a-z0-9_ -]*[a-z0-9])?");

  private static final String[] AFTER_WHERE = {
    "GROUP", "HAVING", "WINDOW", "QUALIFY", "ORDER", "LIMIT", "OFFSET"
  };

  private FixedColumns() {}

  /** Of the rows that match a predicate, which is in brackets. */
  public static Map<String, String> ofPredicate(Statement predicate) {
    List<Token> tokens = predicate.tokens();
    boolean bracketed = outermost(tokens).equals(List.of(0, tokens.size() - 1));
    return bracketed ? ofConjunction(tokens.subList(1, tokens.size() - 1)) : Map.of();
  }

  /**
   * Of a query's rows: by {@code literal AS column}, or by its WHERE for a column that it selects
   * as it is.
   */
  public static Map<String, String> ofQuery(Statement query) {
    List<Token> tokens = query.tokens();
    if (find(
                tokens,
                "UNION",
                "EXCEPT",
                "INTERSECT",
                "ROLLUP",
                "CUBE",
                "GROUPING",
                "PIVOT",
                "UNPIVOT",
                "PIVOT_WIDER",
                "PIVOT_LONGER")
            < tokens.size()
        || !Token.at(tokens, 0).isAny("SELECT", "FROM", "WITH")) {
      return Map.of();
    }
    List<Token> selected = clause(tokens, "SELECT", "FROM", "WHERE");
    List<List<Token>> items = split(selected, ",");
    Map<String, String> fixed = new TreeMap<>(ofConjunction(clause(tokens, "WHERE", AFTER_WHERE)));
    if (!selected.isEmpty() && !(selected.size() == 1 && selected.get(0).is("*"))) {
      fixed
          .keySet()
          .retainAll(
              items.stream()
                  .filter(item -> item.size() == 1)
                  .map(item -> name(item.get(0)))
                  .toList());
    }
    for (List<Token> item : items) {
      int as = item.size() - 2;
      if (Token.at(item, as).is("AS")) {
        fixed.remove(name(item.get(as + 1)));
        literal(item.subList(0, as)).ifPresent(value -> fixed.put(name(item.get(as + 1)), value));
      }
    }
    return fixed;
  }

  private static Map<String, String> ofConjunction(List<Token> tokens) {
    Map<String, String> fixed = new TreeMap<>();
    if (find(tokens, "OR", "CASE") < tokens.size()) {
      return fixed;
    }
    boolean upperBound = false;
    for (List<Token> term : split(tokens, "AND")) {
      int last = term.size() - 1;
      if (!upperBound && Token.at(term, 0).isName() && Token.at(term, 1).is("=")) {
        literal(term.subList(2, term.size()))
            .ifPresent(value -> fixed.put(name(term.get(0)), value));
      } else if (!upperBound && Token.at(term, last).isName() && Token.at(term, last - 1).is("=")) {
        literal(term.subList(0, last - 1))
            .ifPresent(value -> fixed.put(name(term.get(last)), value));
      }
      upperBound = find(term, "BETWEEN") < term.size();
    }
    return fixed;
  }

  private static Optional<String> literal(List<Token> tokens) {
    String shape =
        tokens.stream()
            .map(token -> isValue(token) ? "?" : token.text().toUpperCase(Locale.ROOT))
            .collect(joining(" "));
    String text =
        tokens.stream()
            .filter(FixedColumns::isValue)
            .findFirst()
            .map(Token::unquoted)
            .orElse("")
            .toLowerCase(Locale.ROOT);
    if (DATE.matcher(text).matches()
        && Set.of("?", "DATE ?", "CAST ( ? AS DATE )").contains(shape)) {
      return Optional.of("date:" + text);
    } else if (NUMBER.matcher(text).matches()
        && Set.of("?", "CAST ( ? AS BIGINT )").contains(shape)) {
      return Optional.of("number:" + text);
    }
    return shape.equals("?") && WORD.matcher(text).matches()
        ? Optional.of("word:" + text)
        : Optional.empty();
  }

  private static boolean isValue(Token token) {
    return token.kind() == Token.Kind.STRING || token.kind() == Token.Kind.NUMBER;
  }

  private static String name(Token token) {
    return Names.fold(token.unquoted());
  }

  /** What lies between a keyword and the first of some others; empty without the keyword. */
  private static List<Token> clause(List<Token> tokens, String start, String... ends) {
    List<Token> rest =
        tokens.subList(Math.min(find(tokens, start) + 1, tokens.size()), tokens.size());
    return rest.subList(0, find(rest, ends));
  }

  private static List<List<Token>> split(List<Token> tokens, String separator) {
    List<List<Token>> parts = new ArrayList<>();
    int start = 0;
    for (int index : outermost(tokens)) {
      if (tokens.get(index).is(separator)) {
        parts.add(tokens.subList(start, index));
        start = index + 1;
      }
    }
    parts.add(tokens.subList(start, tokens.size()));
    return parts;
  }

  /** The index of the first of these words outside brackets; past the end if there is none. */
  private static int find(List<Token> tokens, String... words) {
    return outermost(tokens).stream()
        .filter(index -> tokens.get(index).isAny(words))
        .findFirst()
        .orElse(tokens.size());
  }

  /** The indexes of the tokens that are not inside brackets. */
  private static List<Integer> outermost(List<Token> tokens) {
    List<Integer> found = new ArrayList<>();
    int depth = 0;
    for (int index = 0; index < tokens.size(); index++) {
      depth -= tokens.get(index).isAny(")", "]", "}") ? 1 : 0;
      if (depth == 0) {
        found.add(index);
      }
      depth += tokens.get(index).isAny("(", "[", "{") ? 1 : 0;
    }
    return found;
  }
}
