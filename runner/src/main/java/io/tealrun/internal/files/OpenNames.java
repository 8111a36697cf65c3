package io.tealrun.internal.files;

import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.internal.sql.Names;
import io.tealrun.internal.sql.ParsedStatement;
import io.tealrun.internal.sql.QueryParser;
import io.tealrun.internal.sql.References;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.sql.TokenCursor;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Tells from syntax trees whether a statement might bind with another meaning, rather than fail, if
 * a reader lacked some of its files' columns. It errs towards yes.
 */
final class OpenNames {
  /** DuckDB calls these only where no column has the name. */
  private static final Set<String> KEYWORDS =
      Set.of("user", "current_user", "session_user", "current_role");

  private final List<JsonNode> nodes = new ArrayList<>();
  private final Set<String> macros = new HashSet<>();
  private final Set<String> tables = new HashSet<>();
  private boolean hidesSql;

  /** {@code definitions} make the views and macros that the statement may use. */
  OpenNames(Statement statement, Collection<Statement> definitions, QueryParser parser) {
    add(statement, parser);
    definitions.forEach(definition -> add(definition, parser));
    nodes.stream()
        .filter(node -> !node.has("class"))
        .flatMap(node -> Stream.of(node.path("alias"), node.path("table_name")))
        .forEach(name -> tables.add(Names.fold(name.asText())));
  }

  private void add(Statement statement, QueryParser parser) {
    References references = statement.references(parser);
    hidesSql |= references.mayReadUnnamedTables() || !references.positions().queries().isEmpty();
    if (statement.parsed() instanceof ParsedStatement.CreateMacro macro) {
      macros.add(Names.fold(macro.targetName()));
    } else if (statement.parsed() instanceof ParsedStatement.CreateView) {
      // The tree lacks a view's column list, which names columns by position.
      var head = new TokenCursor(statement.tokens());
      head.skipTo("(", "AS");
      hidesSql |= head.at("(");
    }
    statement.syntaxTree(parser).ifPresent(tree -> nodes.addAll(tree.nodes()));
  }

  /** {@code isColumn} tells the names, in lower case, that the reader is known to have. */
  boolean exist(Predicate<String> isColumn) {
    List<JsonNode> unknown =
        nodes.stream()
            .filter(node -> node.has("column_names") && !isColumn.test(firstName(node)))
            .toList();
    return hidesSql
        || nodes.stream().anyMatch(node -> matchesUnnamed(node) || seesOuterColumns(node))
        || unknown.stream().anyMatch(this::meansNoColumnToo)
        || nodes.stream().anyMatch(node -> node.has("select_list") && offersAny(node, unknown));
  }

  /** Columns that are named by position, or matched without being named. */
  private static boolean matchesUnnamed(JsonNode node) {
    return Stream.of("column_name_alias", "aliases", "rename_list").anyMatch(node::has)
        || node.path("ref_type").asText().equals("NATURAL")
        || node.path("class").asText().equals("POSITIONAL_REFERENCE");
  }

  /** A subquery in an expression, or a subquery or table macro that follows another table. */
  private boolean seesOuterColumns(JsonNode node) {
    if (!node.has("join_type")) {
      return node.path("class").asText().equals("SUBQUERY");
    }
    JsonNode right = node.path("right");
    return right.findValue("select_list") != null
        || right.findValuesAsText("function_name").stream()
            .map(Names::fold)
            .anyMatch(macros::contains);
  }

  private boolean meansNoColumnToo(JsonNode reference) {
    String name = firstName(reference);
    return reference.path("column_names").size() == 1
        && (KEYWORDS.contains(name) || tables.contains(name));
  }

  /** Whether a SELECT has something of its own for a name that a file's column would outrank. */
  private boolean offersAny(JsonNode select, List<JsonNode> references) {
    JsonNode items = select.path("select_list");
    Set<String> aliases = new HashSet<>();
    items.forEach(item -> aliases.add(Names.fold(item.path("alias").asText())));
    boolean star = items.findValuesAsText("class").contains("STAR");
    boolean mixesColumns = star && select.path("from_table").has("join_type");
    Set<JsonNode> inside = Collections.newSetFromMap(new IdentityHashMap<>());
    inside.addAll(select.findParents("column_names"));
    // A macro's names are bound where it is called, and its arguments inside it.
    boolean shared = star || !macros.isEmpty();
    return references.stream()
        .anyMatch(
            reference ->
                (aliases.contains(firstName(reference)) && (shared || inside.contains(reference)))
                    || (mixesColumns && !inside.contains(reference)));
  }

  private static String firstName(JsonNode reference) {
    return Names.fold(reference.path("column_names").path(0).asText());
  }
}
