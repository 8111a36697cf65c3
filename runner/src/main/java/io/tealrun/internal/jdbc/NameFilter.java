package io.tealrun.internal.jdbc;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The names that a call for metadata asks about, in any case. A null stands for all. */
record NameFilter(
    @Nullable String catalog, @Nullable String schemaPattern, @Nullable String tablePattern) {
  private static final Pattern PIECE = Pattern.compile("(?s)\\\\(.)|.");

  Predicate<String> schemas(String ownCatalog) {
    return catalog == null || catalog.isEmpty() || catalog.equalsIgnoreCase(ownCatalog)
        ? like(schemaPattern)
        : schema -> false;
  }

  Predicate<String> tables() {
    return like(tablePattern);
  }

  static Predicate<String> like(@Nullable String pattern) {
    if (pattern == null) {
      return name -> true;
    }
    String regex =
        PIECE
            .matcher(pattern)
            .results()
            .map(
                piece ->
                    switch (piece.group()) {
                      case "%" -> ".*";
                      case "_" -> ".";
                      default -> Pattern.quote(requireNonNullElse(piece.group(1), piece.group()));
                    })
            .collect(joining());
    return Pattern.compile(regex, Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE | Pattern.DOTALL)
        .asMatchPredicate();
  }
}
