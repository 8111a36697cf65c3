package io.tealrun.internal.sql;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Reads tokens from left to right. */
public final class TokenCursor {
  private final List<Token> tokens;
  private int position;

  public TokenCursor(List<Token> tokens) {
    this.tokens = tokens;
  }

  public boolean atEnd() {
    return position >= tokens.size();
  }

  /** How many tokens have been read. */
  public int position() {
    return position;
  }

  void moveTo(int earlier) {
    position = earlier;
  }

  public Token peek() {
    return tokens.get(position);
  }

  public Token next() {
    return tokens.get(position++);
  }

  /** The token that was read last. */
  public Token previous() {
    return Token.at(tokens, position - 1);
  }

  /** Whether one of these keywords or symbols comes next. */
  public boolean atAny(String... choices) {
    return Token.at(tokens, position).isAny(choices);
  }

  /** Whether a plain string comes next. */
  boolean atString() {
    return Token.at(tokens, position).kind() == Token.Kind.STRING;
  }

  /** Whether these keywords or symbols come next. */
  public boolean at(String... words) {
    for (int i = 0; i < words.length; i++) {
      if (!Token.at(tokens, position + i).is(words[i])) {
        return false;
      }
    }
    return true;
  }

  /** Moves past these keywords or symbols if they come next. */
  public boolean accept(String... words) {
    boolean found = at(words);
    position += found ? words.length : 0;
    return found;
  }

  /** Moves past one of these keywords if it comes next. */
  public boolean acceptAny(String... choices) {
    return Arrays.stream(choices).anyMatch(this::accept);
  }

  /** Reads {@code a.b.c}; empty if no name comes next. */
  public List<String> dottedName() {
    List<String> parts = new ArrayList<>();
    while (atString() || Token.at(tokens, position).isName()) {
      parts.add(next().unquoted());
      if (!accept(".")) {
        break;
      }
    }
    return parts;
  }

  /** Moves past one token or one whole bracketed group, and returns its last token. */
  public Token skip() {
    int depth = 0;
    Token token;
    do {
      token = next();
      if (token.is("(") || token.is("[") || token.is("{")) {
        depth++;
      } else if (token.is(")") || token.is("]") || token.is("}")) {
        depth--;
      }
    } while (depth > 0 && !atEnd());
    return token;
  }

  /** Moves to the next of these keywords or symbols outside brackets, and gives what it passed. */
  public List<Token> skipTo(String... stops) {
    int start = Math.min(position, tokens.size());
    while (!atEnd() && !atAny(stops)) {
      skip();
    }
    return tokens.subList(start, Math.min(position, tokens.size()));
  }

  /** Moves past the next such keyword outside brackets, and tells whether there was one. */
  public boolean skipPast(String word) {
    skipTo(word);
    return accept(word);
  }
}
