package io.tealrun.internal.write;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.internal.duckdb.DuckParser;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.sql.Names;
import io.tealrun.internal.sql.References;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.sql.SyntaxTree;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds SQL that picks each key's latest change by an order in which an old and a new row can tie.
 * An update's two rows have the same commit, and a deleted row has the values that it was inserted
 * with.
 */
final class TiedChanges {

  private static final Set<String> ALL_TYPES =
      Set.of("insert", "update_postimage", "delete", "update_preimage");

  private static final Pattern COMMIT = Pattern.compile("(?i)_commit_(version|timestamp)");
  private static final Pattern PICKS_BY_ARGUMENT =
      Pattern.compile("arg_?(max|min)(_null)?|(max|min)_by");

  /** The functions with an order that treat tied rows alike. */
  private static final Set<String> FAIR =
      Set.of("rank", "dense_rank", "count", "count_star", "sum", "avg", "min", "max");

  private final List<JsonNode> nodes;
  private final Set<String> commitColumns = new HashSet<>();
  private final Set<String> typeColumns = new HashSet<>(Set.of("_change_type"));

  private TiedChanges(SyntaxTree tree) {
    this.nodes = tree.nodes();
    for (JsonNode node : nodes) {
      String column = columnOf(node);
      Stream<String> names =
          Stream.of(column, Names.fold(node.path("alias").asText()))
              .filter(name -> !name.isEmpty());
      if (COMMIT.matcher(column).matches()) {
        names.forEach(commitColumns::add);
      } else if (column.equals("_change_type")) {
        names.forEach(typeColumns::add);
      }
    }
  }

  /** The types of change among which a query picks in that way; none if it does not. */
  static Set<String> typesPickedBy(Statement query, Session duckdb) {
    if (!COMMIT.matcher(query.text()).find()) {
      return Set.of();
    }
    return query.syntaxTree(new DuckParser(duckdb)).stream()
        .flatMap(tree -> new TiedChanges(tree).typesPicked())
        .collect(toSet());
  }

  /** The types of change among which a query picks by the values of their rows alone. */
  static Set<String> typesPickedByRows(Statement query, Session duckdb) {
    if (!query.hasAny("row_number", "DISTINCT")
        && !PICKS_BY_ARGUMENT.matcher(Names.fold(query.text())).find()) {
      return Set.of();
    }
    return query.syntaxTree(new DuckParser(duckdb)).stream()
        .flatMap(tree -> new TiedChanges(tree).typesPickedByRows())
        .collect(toSet());
  }

  private Stream<String> typesPicked() {
    return typesPickedIn(selects(), order -> uses(order, commitColumns));
  }

  private Stream<String> typesPickedByRows() {
    return typesPickedIn(
        selects().filter(select -> readsChanges(select.path("from_table"), new HashSet<>())),
        order -> order.findValue("column_names") != null && !uses(order, commitColumns));
  }

  private Stream<JsonNode> selects() {
    return nodes.stream().filter(node -> node.has("select_list"));
  }

  /** An order that has the type of the change breaks every tie. */
  private Stream<String> typesPickedIn(Stream<JsonNode> selects, Predicate<JsonNode> mayTie) {
    return selects
        .filter(
            select -> orderings(select).anyMatch(mayTie.and(order -> !uses(order, typeColumns))))
        .flatMap(select -> typesIn(select, new HashSet<>()).stream());
  }

  private boolean readsChanges(JsonNode from, Set<String> ctesEntered) {
    return from.findValuesAsText("function_name").stream()
            .anyMatch(References.CHANGES::equalsIgnoreCase)
        || from.findValuesAsText("table_name").stream()
            .flatMap(name -> cte(name, ctesEntered).stream())
            .anyMatch(query -> readsChanges(query, ctesEntered));
  }

  /** The orders that choose among a SELECT's rows. A plain ORDER BY chooses none. */
  private static Stream<JsonNode> orderings(JsonNode select) {
    JsonNode modifiers = select.path("modifiers");
    boolean distinctOn = !modifiers.findPath("distinct_on_targets").isEmpty();
    return Stream.concat(
        distinctOn ? modifiers.findValues("orders").stream() : Stream.empty(),
        Stream.of("select_list", "qualify", "having")
            .flatMap(clause -> calls(select.path(clause)))
            .flatMap(TiedChanges::orderingsOfCall));
  }

  private static Stream<JsonNode> calls(JsonNode node) {
    return Stream.concat(
        node.has("function_name") ? Stream.of(node) : Stream.empty(),
        node.valueStream().flatMap(TiedChanges::calls));
  }

  private static Stream<JsonNode> orderingsOfCall(JsonNode call) {
    String function = Names.fold(call.path("function_name").asText());
    if (PICKS_BY_ARGUMENT.matcher(function).matches()) {
      return Stream.of(call.path("arguments").path(1));
    }
    return FAIR.contains(function)
        ? Stream.empty()
        : Stream.of("orders", "order_bys", "arg_orders").map(call::path);
  }

  private static boolean uses(JsonNode expression, Set<String> columns) {
    return columns.contains(columnOf(expression))
        || expression.valueStream().anyMatch(part -> uses(part, columns));
  }

  /** The types that a SELECT's own filter and those of its inputs leave. */
  private Set<String> typesIn(JsonNode select, Set<String> ctesEntered) {
    return common(
        Stream.of(
            typesKeptBy(select.path("where_clause")),
            typesFrom(select.path("from_table"), ctesEntered)));
  }

  private Set<String> typesFrom(JsonNode table, Set<String> ctesEntered) {
    if (table.has("subquery")) {
      return typesIn(table.path("subquery").path("node"), ctesEntered);
    } else if (table.has("left")) {
      return common(
          Stream.of("left", "right").map(side -> typesFrom(table.path(side), ctesEntered)));
    }
    return cte(table.path("table_name").asText(), ctesEntered)
        .map(query -> typesIn(query, ctesEntered))
        .orElse(ALL_TYPES);
  }

  /** The query of the CTE of that name, unless it has been entered already. */
  private Optional<JsonNode> cte(String name, Set<String> entered) {
    return nodes.stream()
        .filter(cte -> cte.path("value").has("query_node"))
        .filter(cte -> cte.path("key").asText().equalsIgnoreCase(name))
        .findFirst()
        .filter(cte -> entered.add(name))
        .map(cte -> cte.path("value").path("query_node"));
  }

  private Set<String> typesKeptBy(JsonNode condition) {
    Stream<Set<String>> parts = condition.path("children").valueStream().map(this::typesKeptBy);
    return switch (condition.path("type").asText()) {
      case "CONJUNCTION_AND" -> common(parts);
      case "CONJUNCTION_OR" -> parts.flatMap(Set::stream).collect(toSet());
      case "COMPARE_EQUAL", "COMPARE_IN" -> typesNamedIn(condition).orElse(ALL_TYPES);
      case "COMPARE_NOTEQUAL", "COMPARE_NOT_IN" -> typesNotNamedIn(condition);
      case "OPERATOR_NOT" -> {
        JsonNode negated = condition.path("children").path(0);
        yield negated.path("type").asText().matches("COMPARE_(EQUAL|IN)")
            ? typesNotNamedIn(negated)
            : ALL_TYPES;
      }
      default -> ALL_TYPES;
    };
  }

  private Set<String> typesNotNamedIn(JsonNode comparison) {
    Set<String> others = new HashSet<>(ALL_TYPES);
    typesNamedIn(comparison).ifPresent(others::removeAll);
    return others;
  }

  /** Empty unless it compares the type of a change with literals. */
  private Optional<Set<String>> typesNamedIn(JsonNode comparison) {
    List<JsonNode> operands = SyntaxTree.compared(comparison);
    List<JsonNode> literals = operands.stream().filter(operand -> operand.has("literal")).toList();
    return literals.size() == operands.size() - 1
            && operands.stream().map(TiedChanges::columnOf).anyMatch(typeColumns::contains)
        ? Optional.of(
            literals.stream()
                .map(operand -> operand.path("literal").path("text").asText())
                .collect(toSet()))
        : Optional.empty();
  }

  private static Set<String> common(Stream<Set<String>> sets) {
    Set<String> types = new HashSet<>(ALL_TYPES);
    sets.forEach(types::retainAll);
    return types;
  }

  /** Empty unless the node is a column. */
  private static String columnOf(JsonNode node) {
    List<String> name = SyntaxTree.columnName(node);
    return name.isEmpty() ? "" : Names.fold(name.get(name.size() - 1));
  }
}
