package io.tealrun.internal.files;

import static io.tealrun.internal.sql.Quote.string;

import io.tealrun.internal.sql.Names;
import io.tealrun.internal.sql.Quote;
import io.tealrun.internal.sql.Token;
import io.tealrun.internal.sql.TokenCursor;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The options of {@code COPY … FROM}, in either of its syntaxes, as a reader spells them. */
final class CopyOptions {
  private static final Map<String, String> READERS_NAMES =
      Map.of(
          "null", "nullstr",
          "delimiter", "delim",
          "date_format", "dateformat",
          "timestamp_format", "timestampformat");

  private final Map<String, String> values = new LinkedHashMap<>();
  private @Nullable String format;

  private CopyOptions() {}

  /** Reads all that follows the path; empty if that is malformed. */
  static Optional<CopyOptions> parse(TokenCursor in) {
    var options = new CopyOptions();
    in.accept("WITH");
    boolean wellFormed = in.accept("(") ? options.addList(in) : options.addWords(in);
    return wellFormed && in.atEnd() ? Optional.of(options) : Optional.empty();
  }

  /** {@code (FORMAT csv, HEADER, DELIMITER ';')}. */
  private boolean addList(TokenCursor in) {
    while (!in.atEnd() && !in.at(")")) {
      add(in.next().unquoted(), in.skipTo(",", ")"));
      in.accept(",");
    }
    return in.accept(")");
  }

  /** {@code CSV HEADER DELIMITER AS ';'}, as PostgreSQL once had it. */
  private boolean addWords(TokenCursor in) {
    while (!in.atEnd()) {
      if (in.accept("CSV")) {
        format = "csv";
      } else if (in.accept("HEADER")) {
        add("header", List.of());
      } else if (in.accept("FORCE", "NOT", "NULL")) {
        List<String> columns = new ArrayList<>();
        do {
          columns.addAll(in.dottedName());
        } while (in.accept(","));
        values.put("force_not_null", Quote.list(columns));
      } else if (in.atAny("NULL", "DELIMITER", "QUOTE", "ESCAPE", "ENCODING")) {
        String name = in.next().text();
        in.accept("AS");
        if (in.atEnd()) {
          return false;
        }
        add(name, List.of(in.next()));
      } else if (!in.acceptAny(",", "FREEZE", "OIDS")) {
        return false;
      }
    }
    return true;
  }

  private void add(String spelledName, List<Token> value) {
    String name = Names.fold(spelledName);
    if (name.equals("format") && value.size() == 1) {
      format = Names.fold(value.get(0).unquoted());
    } else {
      values.put(READERS_NAMES.getOrDefault(name, name), sql(name, value));
    }
  }

  /** COPY takes no value for true, a name for a string, and parentheses for a list. */
  private static String sql(String name, List<Token> value) {
    if (value.isEmpty()) {
      return "true";
    }
    List<Token> items = value.stream().filter(token -> !token.isAny("(", ",", ")")).toList();
    boolean words =
        items.stream().allMatch(token -> token.kind() == Token.Kind.STRING || token.isName());
    if (!words || items.isEmpty() || (value.size() > 1 && !value.get(0).is("("))) {
      return CheckedCalls.oneLine(value);
    } else if (items.size() > 1 || name.equals("force_not_null")) {
      return Quote.list(items.stream().map(Token::unquoted).toList());
    }
    Token only = items.get(0);
    return only.isName() && !only.isAny("true", "false") ? string(only.unquoted()) : only.text();
  }

  /** In lower case; empty if the file's name is to tell it. */
  Optional<String> format() {
    return Optional.ofNullable(format);
  }

  /** The SQL of each option's value, by its name, in a map that the caller may change. */
  Map<String, String> forReader() {
    return new LinkedHashMap<>(values);
  }
}
