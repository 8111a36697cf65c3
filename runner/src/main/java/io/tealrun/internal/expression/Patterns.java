package io.tealrun.internal.expression;

import static java.util.stream.Collectors.joining;

import io.tealrun.internal.delta.DeltaType.Primitive;
import io.tealrun.internal.sql.Quote;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** LIKE, and the regular expressions that Java's engine and DuckDB's RE2 have in common. */
final class Patterns {
  private static final String ESCAPE = "\\\\[dDwWstnrf\\p{Punct} ]";
  private static final String MEMBER = "(?:[^\\[\\]\\\\&]|&(?!&)|" + ESCAPE + ")";

  /** One atom, bracket or anchor, or a quantifier that is not possessive. */
  private static final Pattern PART =
      Pattern.compile(
          "\\[\\^?+"
              + MEMBER
              + "++]|"
              + ESCAPE
              + "|\\\\[Sz]|\\(\\?:|\\((?!\\?)"
              + "|(?:[*+?]|\\{\\d{1,3}(?:,\\d{0,3})?})\\??+(?![*+?{])|[^\\[\\\\(*+?{]");

  private static final String JAVA_LINE_ENDS = "\\n\\r\\x{85}\\x{2028}\\x{2029}";

  private Patterns() {}

  static Term like(Term value, String pattern, String escape) {
    if (escape.length() != 1) {
      throw new UntranslatableException("ESCAPE '" + escape + "'");
    }
    var regex = new StringBuilder("(?s)");
    int[] points = pattern.codePoints().toArray();
    boolean escaped = false;
    for (int point : points) {
      if (escaped && ("%_" + escape).indexOf(point) < 0) {
        break;
      } else if (!escaped && point == escape.charAt(0)) {
        escaped = true;
      } else {
        regex.append(
            !escaped && point == '%'
                ? ".*"
                : !escaped && point == '_' ? "." : "\\x{" + Integer.toHexString(point) + "}");
        escaped = false;
      }
    }
    if (escaped) {
      throw new UntranslatableException("LIKE with a stray escape in '" + pattern + "'");
    }
    return Term.of(
        Primitive.BOOLEAN,
        "regexp_full_match(%s, '%s')",
        value.require(Primitive.STRING, "LIKE"),
        regex);
  }

  static Term rlike(Term value, String java) {
    Term text = value.require(Primitive.STRING, "RLIKE");
    List<String> parts = parts(java);
    var regex = new StringBuilder();
    for (int i = 0; i < parts.size(); i++) {
      String part = parts.get(i);
      if (part.equals("$") && i < parts.size() - 1) {
        throw new UntranslatableException("$ before the end of the regular expression " + java);
      } else if (part.equals("$")) {
        // Java's also matches before a last line break.
        regex.append("[" + JAVA_LINE_ENDS + "]?\\z");
        text =
            text.failingIf(
                "regexp_matches(%s, '\\r\\n\\z')", "text that ends in CR LF, set against $");
      } else {
        regex.append(
            part.equals(".")
                ? "[^" + JAVA_LINE_ENDS + "]"
                : withSpaces(part, "\\t\\n\\x0B\\f\\r "));
      }
    }
    return Term.of(
        Primitive.BOOLEAN, "regexp_matches(%s, %s)", text, Quote.string(regex.toString()));
  }

  /** One of DuckDB's regular expressions, for Java. */
  static String toJava(String re2) {
    return parts(re2).stream()
        .map(
            part ->
                part.equals("$")
                    ? "\\z"
                    : part.equals(".") ? "[^\\n]" : withSpaces(part, "\\t\\n\\f\\r "))
        .collect(joining());
  }

  /** Spells out the white space, in which the two differ. */
  private static String withSpaces(String part, String spaces) {
    if (part.equalsIgnoreCase("\\s")) {
      return (part.equals("\\S") ? "[^" : "[") + spaces + "]";
    }
    return Pattern.compile(ESCAPE)
        .matcher(part)
        .replaceAll(
            escape ->
                Matcher.quoteReplacement(escape.group().equals("\\s") ? spaces : escape.group()));
  }

  private static List<String> parts(String regex) {
    List<String> parts = new ArrayList<>();
    Matcher next = PART.matcher(regex);
    for (int at = 0; at < regex.length(); at = next.end()) {
      if (!next.region(at, regex.length()).lookingAt()
          || next.group().matches("(?s).*(\\\\s-[^]]|[^\\[^]-\\\\s).*")) {
        throw new UntranslatableException(
            "the regular expression " + regex + " from " + regex.substring(at));
      }
      parts.add(next.group());
    }
    try {
      Pattern.compile(regex);
    } catch (PatternSyntaxException e) {
      throw new UntranslatableException(
          "the regular expression " + regex + ": " + e.getDescription());
    }
    return parts;
  }
}
