package io.tealrun.internal.files;

import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.internal.duckdb.DuckParser;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.sql.Edits;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.sql.SyntaxTree;
import io.tealrun.internal.sql.Token;
import io.tealrun.internal.sql.TokenCursor;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Makes the {@code filename} that readers offer unasked show URLs. No subquery can offer a column
 * that {@code *} leaves out, so each mention of it is wrapped instead.
 */
final class VirtualFilename {
  private static final String RESULT_NAME = "a name in the result";

  private final Session session;
  private final Statement statement;
  private final Edits edits;
  private final Set<Integer> wrapped = new HashSet<>();

  VirtualFilename(Session session, Statement statement, Edits edits) {
    this.session = session;
    this.statement = statement;
    this.edits = edits;
  }

  /** What a reader in this statement wants of its files. */
  FileCopies.Need need() {
    var in = new TokenCursor(statement.tokens());
    while (!in.atEnd()) {
      if (in.next().is("USING") && in.accept("(")) {
        do {
          if (in.dottedName().stream().anyMatch("filename"::equalsIgnoreCase)) {
            return FileCopies.Need.JOIN_KEY;
          }
        } while (in.accept(","));
      }
    }
    return FileCopies.Need.CONTENT;
  }

  /** Wraps the mentions in the innermost query around the token at that index. */
  void showUrlsAround(int reader) {
    List<Token> tokens = statement.tokens();
    if (tokens.stream().noneMatch(VirtualFilename::isFilename)) {
      return;
    }
    for (int open = reader - 1; open >= 0; open--) {
      if (tokens.get(open).is("(")) {
        Token close = new TokenCursor(tokens.subList(open, tokens.size())).skip();
        if (close.offset() > tokens.get(reader).offset()
            && wrapIn(tokens.get(open).end(), close.offset())) {
          return;
        }
      }
    }
    statement
        .parsed()
        .query()
        .map(Statement::text)
        .filter(statement.text()::endsWith)
        .ifPresent(
            query -> wrapIn(statement.text().length() - query.length(), statement.text().length()));
  }

  /** Tells whether that part of the text is a query. */
  private boolean wrapIn(int start, int end) {
    String query = statement.text().substring(start, end);
    Optional<SyntaxTree> tree = new DuckParser(session).parse(query);
    tree.ifPresent(
        parsed -> visit(parsed.root(), "", start, query.getBytes(StandardCharsets.UTF_8)));
    return tree.isPresent();
  }

  private void visit(JsonNode node, String role, int start, byte[] query) {
    if (node.path("class").asText().equals("COLUMN_REF")) {
      int bytes = node.path("query_location").asInt(-1);
      if (bytes >= 0 && bytes < query.length && !role.equals(RESULT_NAME)) {
        wrap(
            start + new String(query, 0, bytes, StandardCharsets.UTF_8).length(),
            role.equals("select_list") && !node.has("alias"));
      }
    } else if (node.isArray()) {
      node.forEach(child -> visit(child, role, start, query));
    } else if (!node.path("type").asText().equals("TABLE_FUNCTION")) {
      for (Map.Entry<String, JsonNode> child : node.properties()) {
        boolean sortsResult =
            child.getKey().equals("modifiers")
                ? resultHidesIt(node)
                : role.equals(RESULT_NAME) && !node.has("class");
        visit(child.getValue(), sortsResult ? RESULT_NAME : child.getKey(), start, query);
      }
    }
  }

  /** Whether a bare {@code ORDER BY filename} means a column of the query's result. */
  private static boolean resultHidesIt(JsonNode query) {
    return !query.has("select_list")
        || query
            .path("select_list")
            .valueStream()
            .anyMatch(column -> column.path("alias").asText().equalsIgnoreCase("filename"));
  }

  private void wrap(int offset, boolean namesColumn) {
    List<Token> rest =
        statement.tokens().stream().dropWhile(token -> token.offset() < offset).toList();
    var in = new TokenCursor(rest);
    in.dottedName();
    if (in.position() > 0 && isFilename(rest.get(in.position() - 1)) && wrapped.add(offset)) {
      Token last = rest.get(in.position() - 1);
      edits
          .insert(offset, " tealrun_url(")
          .insert(last.end(), namesColumn ? ") AS " + last.text() + " " : ")");
    }
  }

  private static boolean isFilename(Token token) {
    return token.isName() && token.unquoted().equalsIgnoreCase("filename");
  }
}
