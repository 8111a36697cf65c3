package io.tealrun.internal.write;

import static io.tealrun.internal.sql.Quote.string;
import static java.util.stream.Collectors.joining;

import io.tealrun.QueryException;
import io.tealrun.RawSql;
import io.tealrun.internal.sql.Parameters;
import io.tealrun.internal.sql.ParsedStatement;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.sql.Token;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Substitutes parameters in the options of a write, which may also use its script's variables. */
record OptionText(List<ParsedStatement> script, Map<String, @Nullable Object> params) {
  Statement query(String source, String sql) {
    Statement query = substituted(source, sql);
    if (!(query.parsed() instanceof ParsedStatement.Query)) {
      throw new QueryException(source + " should be a query that returns the bad rows.");
    }
    return query;
  }

  Statement predicate(String source, String sql) {
    Statement predicate =
        new OptionText(script, Parameters.numbersAsText(params)).substituted(source, sql);
    return predicate.withText("(" + predicate.text() + ")");
  }

  String plain(String source, String text) {
    String result =
        substituted(source, string(text)).tokens().stream()
            .filter(token -> token.kind() == Token.Kind.STRING)
            .map(Token::unquoted)
            .collect(joining());
    if (result.isBlank()) {
      throw new QueryException(source + " is empty.");
    }
    return result;
  }

  private Statement substituted(String source, String sql) {
    List<Statement> statements = Statement.split(source, sql);
    if (statements.size() != 1) {
      throw new QueryException(
          source + " should be one piece of SQL, and has " + statements.size() + ".");
    }
    Map<String, @Nullable Object> values = new HashMap<>();
    script.stream()
        .filter(parsed -> parsed instanceof ParsedStatement.SetVariable)
        .forEach(
            parsed ->
                values.put(
                    parsed.target().get(0),
                    new RawSql("getvariable(" + string(parsed.targetName()) + ")")));
    values.putAll(params);
    values.put("result", new RawSql(RowChecks.RESULT));
    return Parameters.substitute(statements, values).get(0);
  }
}
