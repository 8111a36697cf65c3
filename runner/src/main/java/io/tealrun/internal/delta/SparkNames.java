package io.tealrun.internal.delta;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Dotted names of columns as Spark spells them, with backticks around the odd parts. */
final class SparkNames {
  private static final String PART = "(?:`(?:[^`]|``)*+`|[\\p{L}\\p{N}_]++)";
  private static final Pattern PARTS = Pattern.compile(PART);

  /** The regular expression of one. */
  static final String DOTTED = PART + "(?:\\s*\\.\\s*" + PART + ")*+";

  private SparkNames() {}

  static List<String> parts(String dotted) {
    return PARTS
        .matcher(dotted)
        .results()
        .map(MatchResult::group)
        .map(
            part ->
                part.startsWith("`")
                    ? part.substring(1, part.length() - 1).replace("``", "`")
                    : part)
        .toList();
  }

  static String dotted(List<String> parts) {
    return parts.stream().map(SparkNames::quoted).collect(joining("."));
  }

  static String quoted(String name) {
    return name.matches("[A-Za-z_]\\w*") ? name : "`" + name.replace("`", "``") + "`";
  }
}
