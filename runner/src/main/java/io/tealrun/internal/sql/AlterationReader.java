package io.tealrun.internal.sql;

import static java.util.stream.Collectors.joining;

import io.tealrun.QueryException;
import io.tealrun.internal.sql.Alteration.AddColumn;
import io.tealrun.internal.sql.Alteration.ColumnType;
import io.tealrun.internal.sql.Alteration.CommentOnColumn;
import io.tealrun.internal.sql.Alteration.CommentOnTable;
import io.tealrun.internal.sql.Alteration.DropColumn;
import io.tealrun.internal.sql.Alteration.RenameColumn;
import io.tealrun.internal.sql.Alteration.SetNullable;
import io.tealrun.internal.sql.Alteration.SetProperties;
import io.tealrun.internal.sql.Alteration.SetType;
import io.tealrun.internal.sql.Alteration.UnsetProperties;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Reads an {@link Alteration}. A clause that it does not know is refused, never ignored. */
final class AlterationReader {
  private static final String[] AFTER_TYPE = {
    ",",
    ")",
    "NOT",
    "NULL",
    "DEFAULT",
    "USING",
    "PRIMARY",
    "UNIQUE",
    "CHECK",
    "CONSTRAINT",
    "REFERENCES",
    "GENERATED",
    "AS",
    "COLLATE",
    "COMMENT",
    "FIRST",
    "AFTER"
  };
  private static final String NO_DEFAULTS = "A lakehouse table's column takes no DEFAULT.";

  private final Statement statement;
  private final TokenCursor in;

  AlterationReader(Statement statement) {
    this.statement = statement;
    this.in = new TokenCursor(statement.tokens());
  }

  Optional<Alteration> read() {
    Alteration alteration;
    if (in.accept("COMMENT", "ON", "TABLE")) {
      in.dottedName();
      alteration = new CommentOnTable(comment());
    } else if (in.accept("COMMENT", "ON", "COLUMN")) {
      List<String> name = column();
      alteration = new CommentOnColumn(name.get(name.size() - 1), comment());
    } else if (in.accept("ALTER", "TABLE")) {
      in.accept("IF", "EXISTS");
      in.dottedName();
      if (isOfAnotherKind()) {
        return Optional.empty();
      }
      alteration = action();
    } else {
      return Optional.empty();
    }
    if (in.at(",")) {
      throw refusal("Make one change in each ALTER TABLE.");
    } else if (!in.atEnd()) {
      throw unexpected("the end of the statement");
    }
    return Optional.of(alteration);
  }

  private boolean isOfAnotherKind() {
    return in.at("RENAME", "TO")
        || in.at("DROP", "CONSTRAINT")
        || Stream.of("CONSTRAINT", "CHECK", "PRIMARY", "UNIQUE", "FOREIGN")
            .anyMatch(word -> in.at("ADD", word));
  }

  private Alteration action() {
    if (in.accept("SET", "TBLPROPERTIES")) {
      Map<String, String> properties = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
      list(() -> property(properties));
      return new SetProperties(Map.copyOf(properties));
    } else if (in.accept("UNSET", "TBLPROPERTIES")) {
      boolean ifExists = in.accept("IF", "EXISTS");
      List<String> keys = new ArrayList<>();
      list(() -> keys.add(key()));
      return new UnsetProperties(List.copyOf(keys), ifExists);
    } else if (!in.atAny("ADD", "DROP", "RENAME", "ALTER")) {
      throw unexpected("ADD, DROP, RENAME, ALTER, SET TBLPROPERTIES or UNSET TBLPROPERTIES");
    }
    Token verb = in.next();
    in.accept("COLUMN");
    if (verb.is("ADD")) {
      return add();
    } else if (verb.is("DROP")) {
      boolean ifExists = in.accept("IF", "EXISTS");
      List<String> column = column();
      in.accept("RESTRICT");
      return new DropColumn(column, ifExists);
    } else if (verb.is("RENAME")) {
      List<String> column = column();
      expect("TO");
      return new RenameColumn(column, name());
    }
    return alterColumn(column());
  }

  private Alteration add() {
    if (in.at("COLUMNS", "(") || in.at("(")) {
      throw refusal("Add one column in each ALTER TABLE, as in ADD COLUMN c INTEGER.");
    }
    boolean ifNotExists = in.accept("IF", "NOT", "EXISTS");
    List<String> column = column();
    ColumnType type = type(typeTokens());
    in.accept("NULL");
    in.accept("DEFAULT", "NULL");
    if (in.at("DEFAULT")) {
      throw refusal(
          NO_DEFAULTS + " Add the column without it, and give the rows their value with UPDATE.");
    } else if (in.at("NOT", "NULL")) {
      throw refusal(
          "A new column is NULL in the rows already there. Add it, fill it with UPDATE, and then say ALTER COLUMN … SET NOT NULL.");
    }
    return new AddColumn(column, type, ifNotExists);
  }

  private Alteration alterColumn(List<String> column) {
    if (in.accept("SET", "NOT", "NULL")) {
      return new SetNullable(column, false);
    } else if (in.accept("DROP", "NOT", "NULL")) {
      return new SetNullable(column, true);
    } else if (in.at("SET", "DEFAULT")) {
      throw refusal(NO_DEFAULTS + " Give the value in each write, as with coalesce.");
    } else if (!in.accept("SET", "DATA", "TYPE")
        && !in.accept("SET", "TYPE")
        && !in.accept("TYPE")) {
      throw unexpected("TYPE, SET NOT NULL or DROP NOT NULL");
    }
    List<Token> type = typeTokens();
    if (in.accept("USING") && !isPlainCast(in.skipTo(), column, type)) {
      throw refusal(
          "USING would change the stored values, which ALTER TABLE leaves as they are. Write the table anew, as in CREATE OR REPLACE TABLE t AS SELECT * REPLACE (… AS %s) FROM t."
              .formatted(column.get(0)));
    }
    return new SetType(column, type(type));
  }

  private static boolean isPlainCast(List<Token> using, List<String> column, List<Token> type) {
    String name = String.join(" . ", column);
    return using.stream().noneMatch(token -> token.kind() == Token.Kind.STRING)
        && Stream.of(
                name, name + " : : " + words(type), "CAST ( " + name + " AS " + words(type) + " )")
            .anyMatch(words(using)::equalsIgnoreCase);
  }

  private static String words(List<Token> tokens) {
    return tokens.stream().map(Token::unquoted).collect(joining(" "));
  }

  private List<Token> typeTokens() {
    List<Token> tokens = in.skipTo(AFTER_TYPE);
    if (tokens.isEmpty()) {
      throw unexpected("a type");
    }
    return tokens;
  }

  private static ColumnType type(List<Token> tokens) {
    List<String> words = new ArrayList<>();
    boolean wallClocks = false;
    for (int i = 0; i < tokens.size(); i++) {
      // Anywhere else it is the name of a struct's field.
      boolean sparks =
          tokens.get(i).is("TIMESTAMP_NTZ")
              && (i == tokens.size() - 1 || tokens.get(i + 1).isAny(",", ")", "["));
      words.add(sparks ? "TIMESTAMP" : tokens.get(i).text());
      wallClocks |= sparks;
    }
    return new ColumnType(String.join(" ", words), wallClocks);
  }

  private void list(Runnable item) {
    expect("(");
    do {
      item.run();
    } while (in.accept(","));
    expect(")");
  }

  private void property(Map<String, String> into) {
    String key = key();
    in.accept("=");
    String value;
    if (in.atAny("true", "false")) {
      value = Names.fold(in.next().text());
    } else {
      String sign = in.accept("-") ? "-" : "";
      boolean number = !sign.isEmpty() || nextIs(Token.Kind.NUMBER);
      if (number && !nextIs(Token.Kind.NUMBER)) {
        throw unexpected("a number");
      }
      value = number ? sign + in.next().text() : text();
    }
    if (into.put(key, value) != null) {
      throw refusal("Property " + key + " is given twice.");
    }
  }

  private String key() {
    String key = String.join(".", in.dottedName());
    if (key.isBlank()) {
      throw unexpected("a property's name");
    }
    return key;
  }

  private String comment() {
    expect("IS");
    return in.accept("NULL") ? "" : text();
  }

  private String text() {
    if (nextIs(Token.Kind.DOLLAR_STRING)) {
      String quoted = in.next().text();
      int tag = quoted.indexOf('$', 1) + 1;
      return quoted.substring(tag, quoted.length() - tag);
    } else if (!in.atString()) {
      throw unexpected("text in plain single quotes");
    }
    return in.next().unquoted();
  }

  private List<String> column() {
    List<String> names = new ArrayList<>();
    do {
      names.add(name());
    } while (in.accept("."));
    return List.copyOf(names);
  }

  private String name() {
    if (in.atEnd() || !in.peek().isName() || in.peek().unquoted().isEmpty()) {
      throw unexpected("a column's name");
    }
    return in.next().unquoted();
  }

  private boolean nextIs(Token.Kind kind) {
    return !in.atEnd() && in.peek().kind() == kind;
  }

  private void expect(String word) {
    if (!in.accept(word)) {
      throw unexpected(word);
    }
  }

  private QueryException unexpected(String wanted) {
    return refusal(
        "For a lakehouse table, expected %s but found %s."
            .formatted(wanted, in.atEnd() ? "the end of the statement" : in.peek().text()));
  }

  private QueryException refusal(String reason) {
    return new QueryException(statement.place(in.atEnd() ? 0 : in.peek().offset()) + ": " + reason);
  }
}
