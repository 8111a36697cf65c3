package io.tealrun.internal.sql;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Tells from syntax trees whether a statement needs a column's spelling or its value. It goes by
 * names alone, so the columns of one name count as one.
 */
public final class ColumnUses {
  public static final ColumnUses NONE = new ColumnUses();

  /** Stands for every column, where an expression does not name those that it reads. */
  private static final String ALL = "*";

  private static final Pattern TEXT_TYPE = Pattern.compile("(?i)n?(var|bp)?char|text|string");
  private static final Pattern JOINING = Pattern.compile("\\|\\||concat(_ws)?");
  private static final Pattern ORDERING =
      Pattern.compile(
          "(arg_?)?(min|max)(_by|_null|_nulls_last)?|greatest|least|median|(approx_)?quantile.*"
              + "|(list|array)_(min|max|median|(reverse_)?sort|grade_up|aggr.*)");

  /** The functions whose result is not ordered as their arguments are. */
  private static final Pattern CONVERTING = Pattern.compile("(try_)?strptime|count|len(gth)?");

  private enum Use {
    /** Passed on, grouped by or tested for NULL, which its text will do for. */
    CARRIED,
    CAST_TO_TEXT,
    JOINED_AS_TEXT,
    /** Any other use of its value. */
    COMPUTED,
    /** Its order decides which rows or values the result has. */
    COMPARED
  }

  private final Map<Use, Set<String>> names = new EnumMap<>(Use.class);

  /** The expressions that each alias is given to. */
  private final Map<String, List<JsonNode>> aliases = new HashMap<>();

  private final Set<String> renamedByPosition = new HashSet<>();
  private final Set<String> macros = new HashSet<>();
  private final Set<String> followed = new HashSet<>();

  private ColumnUses() {
    for (Use use : Use.values()) {
      names.put(use, new HashSet<>());
    }
  }

  /** {@code definitions} make the views and macros that the statement may use. */
  public static ColumnUses of(
      Statement statement, Collection<Statement> definitions, QueryParser parser) {
    var uses = new ColumnUses();
    List<SyntaxTree> trees = new ArrayList<>();
    for (Statement part : uses.reached(statement, definitions, parser)) {
      part.syntaxTree(parser).ifPresent(trees::add);
    }
    trees.forEach(tree -> tree.nodes().forEach(uses::noteAliases));
    for (int i = 0; i < trees.size(); i++) {
      JsonNode root = trees.get(i).root();
      if (i == 0 && root.has("select_list")) {
        uses.walkSelect(root, Use.CARRIED, /* outermost= */ true);
      } else {
        uses.walk(root, Use.CARRIED);
      }
    }
    return uses;
  }

  public boolean castsToText(String column) {
    return has(Use.CAST_TO_TEXT, column);
  }

  /** Whether it casts columns to text without naming them, as with {@code COLUMNS(*)}. */
  public boolean castsUnnamedToText() {
    return named(Use.CAST_TO_TEXT).contains(ALL);
  }

  /** Whether it casts the column to text, or joins it with other text. */
  public boolean makesText(String column) {
    return castsToText(column) || has(Use.JOINED_AS_TEXT, column);
  }

  /** Whether it makes text of the column, and has no other use for its value. */
  public boolean needsOnlyText(String column) {
    return makesText(column)
        && !has(Use.COMPUTED, column)
        && !named(Use.COMPUTED).contains(ALL)
        && !compares(column);
  }

  /** Whether the order of the column's values decides which rows or values the result has. */
  public boolean compares(String column) {
    return has(Use.COMPARED, column) || named(Use.COMPARED).contains(ALL);
  }

  /** A field goes by the last part of its path too. */
  private boolean has(Use use, String column) {
    Set<String> used = named(use);
    String name = Names.fold(column);
    return used.contains(name) || used.contains(name.substring(name.lastIndexOf('.') + 1));
  }

  private Set<String> named(Use use) {
    return names.getOrDefault(use, Set.of());
  }

  private List<Statement> reached(
      Statement statement, Collection<Statement> definitions, QueryParser parser) {
    List<Statement> parts = new ArrayList<>(List.of(statement));
    for (int i = 0; i < parts.size(); i++) {
      Statement part = parts.get(i);
      part.references(parser).positions().queries().forEach(inner -> parts.add(inner.query()));
      Set<String> mentioned = new HashSet<>();
      if (!definitions.isEmpty()) {
        part.dottedNames().forEach(name -> mentioned.add(last(name)));
      }
      for (Statement definition : definitions) {
        if (definition.parsed() instanceof ParsedStatement.Create create
            && mentioned.contains(last(create.target()))
            && !parts.contains(definition)) {
          parts.add(definition);
          if (create instanceof ParsedStatement.CreateMacro) {
            macros.add(last(create.target()));
          }
        }
      }
    }
    return parts;
  }

  private void noteAliases(JsonNode node) {
    if (node.has("class") && node.has("alias")) {
      alias(node.get("alias"), node);
    }
    node.path("replace_list").forEach(entry -> alias(entry.path("key"), entry.path("value")));
    for (String list : List.of("column_name_alias", "aliases")) {
      node.path(list).forEach(name -> renamedByPosition.add(Names.fold(name.asText())));
    }
  }

  private void alias(JsonNode name, JsonNode expression) {
    aliases.computeIfAbsent(Names.fold(name.asText()), unused -> new ArrayList<>()).add(expression);
  }

  /** {@code use} is what is done with the node's result. */
  private void walk(JsonNode node, Use use) {
    if (node.has("select_list")) {
      walkSelect(node, use, /* outermost= */ false);
    } else if (isA(node, "COLUMN_REF")) {
      note(last(SyntaxTree.columnName(node)), use);
    } else if (isA(node, "STAR") || isA(node, "POSITIONAL_REFERENCE")) {
      named(use).add(ALL);
      walk(node.path("replace_list"), use);
    } else if (node.isArray()) {
      node.forEach(child -> walk(child, use));
    } else {
      Use inner = node.has("class") ? useOfOperands(node, use) : use;
      node.forEachEntry(
          (key, child) ->
              walk(
                  child,
                  switch (key) {
                    case "orders", "arg_orders" -> Use.COMPARED;
                    case "partitions" -> Use.CARRIED;
                    default -> inner;
                  }));
    }
  }

  private Use useOfOperands(JsonNode expression, Use ofResult) {
    String type = expression.path("type").asText() + expression.path("comparison_type").asText();
    String function = Names.fold(expression.path("function_name").asText());
    if (isA(expression, "CAST")) {
      return isText(expression.path("type_expr")) ? Use.CAST_TO_TEXT : Use.COMPUTED;
    } else if (type.matches(".*COMPARE_(LESS|GREATER|(NOT_)?BETWEEN).*")
        || ORDERING.matcher(function).matches()
        || macros.contains(function)) {
      return Use.COMPARED;
    } else if (type.matches("OPERATOR_IS_(NOT_)?NULL")
        || expression.path("subquery_type").asText().endsWith("EXISTS")) {
      return Use.CARRIED;
    } else if (JOINING.matcher(function).matches()) {
      return Use.JOINED_AS_TEXT;
    }
    boolean keepsOrder = !type.contains("COMPARE_") && !CONVERTING.matcher(function).matches();
    return ofResult == Use.COMPARED && keepsOrder ? Use.COMPARED : Use.COMPUTED;
  }

  private static boolean isText(JsonNode type) {
    String name = type.path("type_name").asText();
    return name.equals("list") ? isText(type.at("/children/0")) : TEXT_TYPE.matcher(name).matches();
  }

  private void note(String name, Use use) {
    named(use).add(name);
    if (use == Use.COMPARED && renamedByPosition.contains(name)) {
      named(use).add(ALL);
    }
    if (followed.add(use + name)) {
      aliases.getOrDefault(name, List.of()).forEach(expression -> walk(expression, use));
    }
  }

  private void walkSelect(JsonNode select, Use use, boolean outermost) {
    JsonNode items = select.path("select_list");
    walk(items, use);
    select.forEachEntry(
        (key, child) -> {
          if (!key.equals("select_list") && !key.equals("modifiers")) {
            walk(child, Use.CARRIED);
          }
        });
    JsonNode modifiers = select.path("modifiers");
    // By itself, the last ORDER BY chooses no rows.
    Use ofKeys = outermost && modifiers.size() == 1 ? Use.COMPUTED : Use.COMPARED;
    for (JsonNode modifier : modifiers) {
      if (modifier.has("orders")) {
        modifier.get("orders").forEach(key -> walk(sortKey(key.path("expression"), items), ofKeys));
      } else {
        walk(modifier, Use.CARRIED);
      }
    }
    noteReturned(select, outermost);
  }

  /** What a key of ORDER BY stands for, if it is ALL, a position or an alias. */
  private static JsonNode sortKey(JsonNode key, JsonNode items) {
    if (isA(key, "STAR")) {
      return items;
    } else if (isA(key, "CONSTANT")) {
      boolean star = items.findValuesAsText("class").contains("STAR");
      return star ? items : items.path(key.at("/literal/text").asInt() - 1);
    }
    List<String> name = SyntaxTree.columnName(key);
    return items
        .valueStream()
        .filter(
            item -> name.size() == 1 && item.path("alias").asText().equalsIgnoreCase(name.get(0)))
        .findFirst()
        .orElse(key);
  }

  /** A column that is returned as it is, beside its text, has to keep its type. */
  private void noteReturned(JsonNode select, boolean outermost) {
    Set<String> asText = new HashSet<>();
    select.forEachEntry(
        (key, clause) -> {
          if (!key.equals("from_table") && !key.equals("cte_map")) {
            var own = new ColumnUses();
            own.walk(clause, Use.CARRIED);
            asText.addAll(own.named(Use.CAST_TO_TEXT));
            asText.addAll(own.named(Use.JOINED_AS_TEXT));
          }
        });
    for (JsonNode item : select.path("select_list")) {
      if (isA(item, "COLUMN_REF")) {
        String name = last(SyntaxTree.columnName(item));
        if (asText.contains(name) || (outermost && !aliases.containsKey(name))) {
          named(Use.COMPUTED).add(name);
        }
      } else if (isA(item, "STAR")) {
        Set<String> returned = new HashSet<>(asText);
        List<String> leftOut = new ArrayList<>(item.path("replace_list").findValuesAsText("key"));
        leftOut.addAll(item.path("qualified_exclude_list").findValuesAsText("column"));
        item.path("exclude_list").forEach(name -> leftOut.add(name.asText()));
        leftOut.forEach(name -> returned.remove(Names.fold(name)));
        named(Use.COMPUTED).addAll(returned);
      }
    }
  }

  private static boolean isA(JsonNode node, String kind) {
    return node.path("class").asText().equals(kind);
  }

  private static String last(List<String> name) {
    return name.isEmpty() ? "" : Names.fold(name.get(name.size() - 1));
  }
}
