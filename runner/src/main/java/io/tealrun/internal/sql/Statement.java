package io.tealrun.internal.sql;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One SQL statement, without its semicolon or the comments around it. Threads may share it. */
public final class Statement {
  private final String source;
  private final int line;
  private final String text;

  /** Where the text starts in the statement that it was cut from. */
  private final int start;

  private volatile @Nullable List<Token> tokens;
  private volatile @Nullable ParsedStatement parsed;
  private volatile @Nullable References references;

  /**
   * {@code source} is the file that it came from, and {@code line} where it starts there. Spark's
   * time travel is turned into DuckDB's.
   */
  public Statement(String source, int line, String text) {
    this(source, line, AsOfClauses.translate(new Statement(source, line, text, 0)), 0);
  }

  private Statement(String source, int line, String text, int start) {
    this.source = source;
    this.line = line;
    this.text = text;
    this.start = start;
  }

  /** Splits a script at its semicolons, leaving out empty statements. */
  public static List<Statement> split(String source, String script) {
    List<Statement> statements = new ArrayList<>();
    int line = 1;
    int counted = 0;
    int start = -1;
    int end = 0;
    List<Token> tokens = new ArrayList<>(Tokenizer.significant(source, script));
    tokens.add(new Token(Token.Kind.SYMBOL, ";", script.length()));
    for (Token token : tokens) {
      if (!token.is(";")) {
        start = start < 0 ? token.offset() : start;
        end = token.end();
      } else if (start >= 0) {
        line += Tokenizer.lineBreaks(script, counted, start);
        counted = start;
        statements.add(new Statement(source, line, script.substring(start, end)));
        start = -1;
      }
    }
    return statements;
  }

  public String source() {
    return source;
  }

  public int line() {
    return line;
  }

  public String text() {
    return text;
  }

  /** The tokens that are not layout. */
  public List<Token> tokens() {
    if (tokens == null) {
      tokens = Tokenizer.significant(source, text);
    }
    return tokens;
  }

  /** What kind of statement it is, and its parts. */
  public ParsedStatement parsed() {
    if (parsed == null) {
      parsed = new StatementParser(this).parse();
    }
    return parsed;
  }

  /**
   * The tables, files, calls and variables that it names. {@code parser} is used the first time.
   */
  public References references(QueryParser parser) {
    if (references == null) {
      references = new ReferenceFinder(parser).find(this);
    }
    return references;
  }

  /** DuckDB's tree of the queries and expressions in it, if it has any and they can be parsed. */
  public Optional<SyntaxTree> syntaxTree(QueryParser parser) {
    return StatementAsQuery.of(this).flatMap(query -> query.parse(parser));
  }

  /** The index of the token that starts at an offset; past the end if none does. */
  int indexAt(int offset) {
    int index =
        Collections.binarySearch(
            tokens(),
            new Token(Token.Kind.SPACE, "", offset),
            Comparator.comparingInt(Token::offset));
    return index < 0 ? tokens().size() : index;
  }

  /** Every name and string in it, for when a table could be hidden in any of them. */
  public Set<List<String>> dottedNames() {
    Set<List<String>> names = new LinkedHashSet<>();
    var in = new TokenCursor(tokens());
    while (!in.atEnd()) {
      List<String> name = in.dottedName();
      if (name.isEmpty()) {
        in.next();
      } else {
        names.add(name);
      }
    }
    return names;
  }

  /** Its names and strings in lower case, and the words within them. */
  public Set<String> words() {
    Set<String> words = new HashSet<>();
    for (List<String> name : dottedNames()) {
      for (String part : name) {
        words.add(Names.fold(part));
        words.addAll(List.of(Names.fold(part).split("[^\\p{L}\\p{N}_]+")));
      }
    }
    return words;
  }

  /** Whether any of these keywords or symbols is among its tokens. */
  public boolean hasAny(String... words) {
    return tokens().stream().anyMatch(token -> token.isAny(words));
  }

  /** The same place in the file with other text, which should keep the line breaks. */
  public Statement withText(String newText) {
    return newText.equals(text) ? this : new Statement(source, line, newText);
  }

  /** The part from {@code offset} on, as a statement of its own. */
  public Statement from(int offset) {
    return slice(offset, text.length());
  }

  /** The text from the first of these tokens to the last. */
  String textOf(List<Token> run) {
    return run.isEmpty() ? "" : text.substring(run.get(0).offset(), run.get(run.size() - 1).end());
  }

  Statement slice(int from, int to) {
    return new Statement(
        source, line + Tokenizer.lineBreaks(text, 0, from), text.substring(from, to), start + from);
  }

  Statement prefixed(String prefix) {
    return new Statement(source, line, prefix + text, start - prefix.length());
  }

  /** What to add to an offset in this part to get the offset in the whole that it was cut from. */
  public int offsetIn(Statement whole) {
    return start - whole.start;
  }

  /** Where the statement starts, as {@code file:line}. */
  public String place() {
    return source + ":" + line;
  }

  /** Where an offset into the text is, as {@code file:line}. */
  public String place(int offset) {
    return from(offset).place();
  }

  /** The place of the one line with a literal of one of these texts; else the statement's own. */
  public String placeOfLiteral(List<String> texts) {
    List<String> places =
        tokens().stream()
            .filter(token -> token.kind() == Token.Kind.STRING && texts.contains(token.unquoted()))
            .map(token -> place(token.offset()))
            .distinct()
            .limit(2)
            .toList();
    return places.size() == 1 ? places.get(0) : place();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Statement that
        && line == that.line
        && source.equals(that.source)
        && text.equals(that.text);
  }

  @Override
  public int hashCode() {
    return Objects.hash(source, line, text);
  }
}
