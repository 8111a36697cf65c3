package io.tealrun.internal.write;

import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.internal.delta.DeltaType;
import io.tealrun.internal.delta.DeltaType.Struct;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.sql.Names;
import io.tealrun.internal.sql.References;
import io.tealrun.internal.sql.SyntaxTree;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Traces the names at one place in a syntax tree to the columns of Delta tables, through subqueries
 * and CTEs. A column that a query computes counts as a plain string.
 *
 * @param tables the tables and CTEs in reach, by {@link Names#key}
 * @param from the items of the innermost FROM clause
 */
record ColumnScope(Map<String, Relation> tables, List<Relation> from, @Nullable ColumnScope outer) {
  /** A table or a query. Unless it is {@code complete}, it may have other columns too. */
  record Relation(String alias, List<Field> columns, boolean complete) {
    private static final Relation UNKNOWN = new Relation("", List.of(), false);

    static Relation of(Struct schema) {
      return new Relation(
          "",
          schema.fields().stream().map(column -> column.withType(column.declaredType())).toList(),
          true);
    }

    Optional<Field> column(String name) {
      return columns.stream().filter(column -> column.name().equalsIgnoreCase(name)).findFirst();
    }

    Relation as(String name, List<String> columnNames) {
      List<Field> renamed = new ArrayList<>(columns);
      for (int i = 0; i < Math.min(columnNames.size(), renamed.size()); i++) {
        renamed.set(i, renamed.get(i).withName(columnNames.get(i)));
      }
      return new Relation(name, renamed, complete);
    }
  }

  /** What a name means. It is not {@code certain} if a nearer table may have such a column too. */
  record Found(Field field, boolean inStruct, boolean certain) {}

  /** The scope outside any query. */
  static ColumnScope of(Map<String, Relation> tables) {
    return new ColumnScope(tables, List.of(), null);
  }

  /** The scope after the definition of one more CTE. */
  ColumnScope with(JsonNode cte) {
    Map<String, Relation> more = new HashMap<>(tables);
    JsonNode definition = cte.path("value");
    more.put(
        Names.fold(cte.path("key").asText()),
        result(queryIn(definition)).as("", texts(definition.path("aliases"))));
    return new ColumnScope(more, from, outer);
  }

  /** The scope of the clauses of a SELECT, whose CTEs this one has. */
  ColumnScope inside(JsonNode select) {
    return new ColumnScope(tables, relations(select.path("from_table")), this);
  }

  /** The tables that an item of a FROM clause joins. */
  List<Relation> relations(JsonNode item) {
    return switch (item.path("type").asText()) {
      case "EMPTY" -> List.of();
      case "JOIN" ->
          Stream.of("left", "right").flatMap(side -> relations(item.path(side)).stream()).toList();
      case "BASE_TABLE" -> {
        List<String> name = SyntaxTree.name(item);
        yield named(table(name), item, name.get(name.size() - 1));
      }
      case "SUBQUERY" -> named(result(queryIn(item.path("subquery"))), item, "");
      default -> named(resultOfCall(item.path("function")), item, "");
    };
  }

  private static List<Relation> named(Relation relation, JsonNode item, String ownName) {
    return List.of(
        relation.as(item.path("alias").asText(ownName), texts(item.path("column_name_alias"))));
  }

  private static List<String> texts(JsonNode list) {
    return list.valueStream().map(JsonNode::asText).toList();
  }

  private Relation table(List<String> name) {
    return tables.getOrDefault(Names.key(name), Relation.UNKNOWN);
  }

  /** The key in {@link #tables} of what a table macro gives. */
  static String keyOfMacro(String name) {
    return name + "()";
  }

  /** A feed of changes has its table's columns, and some more. */
  private Relation resultOfCall(JsonNode call) {
    String function = Names.fold(call.path("function_name").asText());
    String name = call.at("/arguments/0/expression/literal/text").asText();
    return List.of(References.CHANGES, References.TABLE_CHANGES, "query_table").contains(function)
        ? new Relation("", table(References.tableIn(name)).columns(), false)
        : tables.getOrDefault(keyOfMacro(function), Relation.UNKNOWN);
  }

  private static JsonNode queryIn(JsonNode holder) {
    return holder.has("query_node") ? holder.get("query_node") : holder.findPath("node");
  }

  /** The columns of a query. As in Spark, those of a union are its first part's. */
  Relation result(JsonNode query) {
    ColumnScope scope = this;
    for (JsonNode cte : query.at("/cte_map/map")) {
      scope = scope.with(cte);
    }
    if (query.has("select_list")) {
      return scope.inside(query).selected(query.get("select_list"));
    }
    JsonNode first = query.has("left") ? query.get("left") : query.at("/children/0");
    return first.isMissingNode() ? Relation.UNKNOWN : scope.result(first);
  }

  private Relation selected(JsonNode items) {
    List<Field> columns = new ArrayList<>();
    boolean complete = true;
    for (JsonNode item : items) {
      if (item.path("class").asText().equals("STAR")) {
        for (Relation relation : from) {
          if (item.path("relation_name")
              .asText(relation.alias())
              .equalsIgnoreCase(relation.alias())) {
            relation.columns().forEach(column -> underStar(item, column).ifPresent(columns::add));
            complete &= relation.complete();
          }
        }
      } else {
        List<String> name = SyntaxTree.columnName(item);
        String alias = item.path("alias").asText(name.isEmpty() ? "" : name.get(name.size() - 1));
        columns.add(find(name).map(found -> found.field().withName(alias)).orElse(computed(alias)));
      }
    }
    return new Relation("", columns, complete);
  }

  /** A column as the EXCLUDE, REPLACE and RENAME of a star leave it. */
  private static Optional<Field> underStar(JsonNode star, Field column) {
    if (Stream.concat(
            star.path("exclude_list").valueStream(),
            star.path("qualified_exclude_list").findValues("column").stream())
        .anyMatch(name -> name.asText().equalsIgnoreCase(column.name()))) {
      return Optional.empty();
    } else if (entry(star.path("replace_list"), column).isPresent()) {
      return Optional.of(computed(column.name()));
    }
    return Optional.of(
        entry(star.path("rename_list"), column)
            .map(name -> column.withName(name.asText()))
            .orElse(column));
  }

  private static Optional<JsonNode> entry(JsonNode list, Field column) {
    return list.valueStream()
        .filter(
            entry ->
                entry
                    .at("/key/column")
                    .asText(entry.path("key").asText())
                    .equalsIgnoreCase(column.name()))
        .map(entry -> entry.path("value"))
        .findFirst();
  }

  private static Field computed(String name) {
    return Field.of(name, DeltaType.Primitive.STRING);
  }

  /** The columns of the table that a name means, as in {@code t['k']}, unless it means a column. */
  List<Field> row(List<String> name) {
    if (name.size() != 1 || find(name).isPresent()) {
      return List.of();
    }
    return from.stream()
        .filter(relation -> relation.alias().equalsIgnoreCase(name.get(0)))
        .findFirst()
        .map(Relation::columns)
        .orElseGet(() -> outer == null ? List.of() : outer.row(name));
  }

  /** The column or struct field that a dotted name means, if that is known. */
  Optional<Found> find(List<String> name) {
    return name.isEmpty() ? Optional.empty() : find(name, /* certain= */ true);
  }

  private Optional<Found> find(List<String> name, boolean certain) {
    for (Relation relation : from) {
      for (int column = 1; column < name.size(); column++) {
        // A schema may come before the table's name, but so may a struct before a field's.
        if (relation.alias().equalsIgnoreCase(name.get(column - 1))
            && relation.column(name.get(column)).isPresent()) {
          return follow(relation, name.subList(column, name.size()), /* certain= */ true);
        }
      }
    }
    return from.stream()
        .flatMap(relation -> follow(relation, name, certain).stream())
        .findFirst()
        .or(
            () ->
                outer == null
                        || (name.size() > 1
                            && from.stream()
                                .anyMatch(
                                    relation -> relation.alias().equalsIgnoreCase(name.get(0))))
                    ? Optional.empty()
                    : outer.find(name, certain && from.stream().allMatch(Relation::complete)));
  }

  private static Optional<Found> follow(Relation relation, List<String> path, boolean certain) {
    Optional<Field> field = relation.column(path.get(0));
    for (String part : path.subList(1, path.size())) {
      // A map is taken whole, whichever of its keys is named.
      field =
          field.flatMap(
              parent ->
                  parent.type() instanceof Struct struct
                      ? struct.field(part)
                      : Optional.of(parent).filter(map -> map.type().isNested()));
    }
    return field.map(found -> new Found(found, path.size() > 1, certain));
  }
}
