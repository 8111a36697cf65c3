package io.tealrun.internal.api;

import io.tealrun.SqlScript.Part;
import io.tealrun.TealrunException;
import io.tealrun.internal.sql.ParsedStatement;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.sql.Token;
import io.tealrun.internal.sql.TokenCursor;
import io.tealrun.internal.sql.Tokenizer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds where the statements of a script end, as {@link io.tealrun.SqlScript} describes. */
final class ScriptSplitter {
  private ScriptSplitter() {}

  static List<Part> split(String script) {
    List<ParsedStatement> statements =
        Statement.split("SQL", script).stream().map(Statement::parsed).toList();
    int[] partEnd = new int[statements.size()];
    Map<String, Integer> nextCreate = new HashMap<>();
    for (int i = statements.size() - 1; i >= 0; i--) {
      ParsedStatement parsed = statements.get(i);
      partEnd[i] = parsed.dropsTable() ? nextCreate.getOrDefault(parsed.targetName(), i) : i;
      if (parsed.createsPersistentTable()) {
        nextCreate.put(parsed.targetName(), i);
      }
    }
    List<Part> parts = new ArrayList<>();
    for (int first = 0, last = 0, i = 0; i < statements.size(); i++) {
      last = Math.max(last, partEnd[i]);
      if (i == last) {
        parts.add(joined(statements.subList(first, i + 1)));
        first = i + 1;
      }
    }
    return List.copyOf(parts);
  }

  /** Keeps each statement on its line. */
  private static Part joined(List<ParsedStatement> statements) {
    Statement first = statements.get(0).statement();
    var sql = new StringBuilder(first.text());
    for (int i = 1; i < statements.size(); i++) {
      Statement before = statements.get(i - 1).statement();
      Statement next = statements.get(i).statement();
      int gap = next.line() - before.from(before.text().length()).line();
      sql.append(';').append("\n".repeat(gap)).append(next.text());
    }
    return new Part(first.line(), sql.toString());
  }

  static boolean isComplete(String script) {
    try {
      List<Token> tokens = Tokenizer.significant("SQL", script);
      return tokens.isEmpty() || tokens.get(tokens.size() - 1).is(";");
    } catch (TealrunException unclosed) {
      return false;
    }
  }

  static Optional<String> schemaUsedBy(String statement) {
    List<Statement> script = Statement.split("SQL", statement);
    if (script.size() != 1) {
      return Optional.empty();
    }
    var in = new TokenCursor(script.get(0).tokens());
    List<String> name = in.accept("USE") ? in.dottedName() : List.of();
    return name.size() == 1 && in.atEnd() ? Optional.of(name.get(0)) : Optional.empty();
  }
}
