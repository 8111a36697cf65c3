package io.tealrun.cli;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.tealrun.Tealrun;
import io.tealrun.TealrunException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jline.reader.Candidate;
import org.jline.reader.Completer;
import org.jline.reader.LineReader;
import org.jline.reader.ParsedLine;

/** Offers table names, and the columns of the tables that the input names. Opens no other table. */
final class ShellCompleter implements Completer {
  private static final Pattern PLAIN_NAME = Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_]*");

  private static final String RESERVED_WORDS =
      "SELECT [keyword_name] FROM duckdb_keywords() WHERE keyword_category IN ('reserved', 'type_function')";

  private final Tealrun con;
  private Set<String> reserved = Set.of();

  ShellCompleter(Tealrun con) {
    this.con = con;
  }

  @Override
  public void complete(LineReader reader, ParsedLine line, List<Candidate> candidates) {
    if (reserved.isEmpty()) {
      reserved = names(RESERVED_WORDS).stream().map(parts -> parts.get(0)).collect(toSet());
    }
    List<List<String>> tables = new ArrayList<>(names("SELECT [name] FROM (SHOW TABLES)"));
    tables.addAll(names("SELECT [schema, name] FROM (SHOW ALL TABLES)"));
    String qualifier = line.word().substring(0, line.word().lastIndexOf('.') + 1);
    Set<String> offers = new TreeSet<>();
    for (List<String> table : tables) {
      offers.add(spelled(table));
      if (isNamedIn(line.line(), table)) {
        names("SELECT [column_name] FROM (DESCRIBE " + spelled(table) + ")")
            .forEach(column -> offers.add(qualifier + spelled(column)));
      }
    }
    offers.stream()
        .filter(offer -> offer.equals(Text.printable(offer)))
        .forEach(
            offer -> candidates.add(new Candidate(offer, offer, null, null, null, null, false)));
  }

  /** Dotted names as their parts. A damaged table has none, and says why when it is queried. */
  private List<List<String>> names(String query) {
    record Name(List<String> parts) {}
    try {
      return con.sql("FROM (" + query + ") AS names(parts)").list(Name.class).stream()
          .map(Name::parts)
          .toList();
    } catch (TealrunException unreadable) {
      return List.of();
    }
  }

  private static boolean isNamedIn(String input, List<String> table) {
    return Pattern.compile(
            "(?<![\\w.])" + Pattern.quote(String.join(".", table)) + "(?!\\w)",
            Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CHARACTER_CLASS)
        .matcher(input.replace("\"", ""))
        .find();
  }

  private String spelled(List<String> parts) {
    return parts.stream().map(this::quotedIfNeeded).collect(joining("."));
  }

  private String quotedIfNeeded(String name) {
    return PLAIN_NAME.matcher(name).matches() && !reserved.contains(name.toLowerCase(Locale.ROOT))
        ? name
        : '"' + name.replace("\"", "\"\"") + '"';
  }
}
