package io.tealrun.internal.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.internal.delta.Change;
import io.tealrun.internal.sql.QueryParser;
import io.tealrun.internal.sql.References;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.sql.SyntaxTree;
import java.util.List;

/**
 * Tells whether a session's SQL takes the rows of {@code changes} without asking what kind of
 * change each is.
 */
final class ChangeTypeUse {
  private boolean takesRows;
  private boolean asks;

  void note(Statement statement, References references, QueryParser parser) {
    if (references.calls().contains(References.CHANGES)
        || statement.tokens().stream()
            .anyMatch(
                token ->
                    token.isName()
                        && token.unquoted().equalsIgnoreCase(Change.CHANGE_TYPE.name()))) {
      statement
          .syntaxTree(parser)
          .ifPresent(
              tree -> {
                takesRows |= givesChanges(tree.root());
                asks |=
                    tree.nodes().stream()
                        .map(SyntaxTree::columnName)
                        .flatMap(List::stream)
                        .anyMatch(Change.CHANGE_TYPE.name()::equalsIgnoreCase);
              });
    }
  }

  /** A subquery in an expression, as after IN, only picks other rows. */
  private static boolean givesChanges(JsonNode node) {
    return node.path("function_name").asText().equalsIgnoreCase(References.CHANGES)
        || (!node.path("class").asText().equals("SUBQUERY")
            && node.valueStream().anyMatch(ChangeTypeUse::givesChanges));
  }

  boolean isBlind() {
    return takesRows && !asks;
  }
}
