package io.tealrun.internal.files;

import static io.tealrun.internal.sql.Quote.string;

import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.QueryException;
import io.tealrun.internal.duckdb.DuckParser;
import io.tealrun.internal.duckdb.DuckType;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.formats.FileColumn;
import io.tealrun.internal.sql.Names;
import io.tealrun.internal.sql.SyntaxTree;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Traces a query's columns to those of its files, and refuses to make text of a number, date or
 * boolean that a file has spelled in another way. A column that keeps its name is read as text in
 * the first place.
 */
public final class FileOrigins {
  /** The expressions that read columns without naming them. */
  private static final Set<String> UNNAMED = Set.of("STAR", "POSITIONAL_REFERENCE", "SUBQUERY");

  /** The queries in which a column has values from expressions of other names. */
  private static final Set<String> UNIONS = Set.of("SET_OPERATION_NODE", "RECURSIVE_CTE_NODE");

  private final Session session;
  private final String query;
  private final List<FileColumn> inFiles;
  private final List<FileColumn> respelled;

  public FileOrigins(Session session, String query, List<FileColumn> inFiles) {
    this.session = session;
    this.query = query;
    this.inFiles = inFiles;
    this.respelled = inFiles.stream().filter(file -> file.lostSpelling().isPresent()).toList();
  }

  /** Checks the query's column at a position, at any depth, against the one that it fills. */
  public void checkSpelling(int position, DuckType from, String column, DuckType to) {
    if (respelled.isEmpty()) {
      return;
    } else if (from instanceof DuckType.Scalar scalar) {
      if (isText(to) && !isText(from)) {
        checkScalar(position, scalar, column);
      }
    } else if (from instanceof DuckType.ListOf list) {
      checkSpelling(
          position,
          list.element(),
          column,
          to instanceof DuckType.ListOf other ? other.element() : to);
    } else if (from instanceof DuckType.MapOf map) {
      checkSpelling(
          position, map.value(), column, to instanceof DuckType.MapOf other ? other.value() : to);
    } else {
      for (DuckType.Member member : ((DuckType.Struct) from).members()) {
        checkSpelling(
            position, member.type(), column + "." + member.name(), fieldOf(to, member.name()));
      }
    }
  }

  private static DuckType fieldOf(DuckType type, String name) {
    if (type instanceof DuckType.Struct struct) {
      for (DuckType.Member member : struct.members()) {
        if (member.name().equalsIgnoreCase(name)) {
          return member.type();
        }
      }
    }
    return type instanceof DuckType.MapOf map ? map.value() : type;
  }

  private static boolean isText(DuckType type) {
    return type instanceof DuckType.Scalar scalar && scalar.name().equals("VARCHAR");
  }

  private void checkScalar(int position, DuckType.Scalar type, String column) {
    List<FileColumn> suspects =
        respelled.stream()
            .filter(file -> innermost(DuckType.parse(file.type())).equals(type))
            .toList();
    if (suspects.isEmpty()) {
      return;
    }
    List<FileColumn> origins = origins(position);
    if (column.contains(".")) {
      String field = Names.fold(column.substring(column.lastIndexOf('.')));
      List<FileColumn> namesakes =
          origins.stream().filter(file -> Names.fold(file.name()).endsWith(field)).toList();
      origins = namesakes.isEmpty() ? origins : namesakes;
    }
    for (FileColumn file : suspects) {
      if (origins.contains(file)) {
        throw new QueryException(
            "%s, which is read as %s and would not reach the text column %s as it was typed. Give the reader the option types = {%s: %s}, or cast it in the query. As text it also sorts as text, so convert it wherever the query compares it."
                .formatted(
                    file.lostSpelling().orElseThrow(),
                    type.sql(),
                    column,
                    string(file.name()),
                    string(file.type().replace(type.sql(), "VARCHAR"))));
      }
    }
  }

  private static DuckType innermost(DuckType type) {
    if (type instanceof DuckType.ListOf list) {
      return innermost(list.element());
    }
    return type instanceof DuckType.MapOf map ? innermost(map.value()) : type;
  }

  /** The files' columns that the query's column at a position may come from; in doubt, all. */
  public List<FileColumn> origins(int position) {
    return origins(session.describe(query).get(position).name());
  }

  /** The files' columns that the query's column of this name may come from; in doubt, all. */
  private List<FileColumn> origins(String name) {
    Optional<JsonNode> tree = parse(query);
    List<JsonNode> expressions = new ArrayList<>();
    if (tree.isPresent() && Collections.disjoint(tree.get().findValuesAsText("type"), UNIONS)) {
      collectAliased(tree.get(), name, expressions);
    } else {
      return named(name).isEmpty() ? inFiles : named(name);
    }
    if (expressions.isEmpty() && !named(name).isEmpty()) {
      return named(name);
    } else if (expressions.isEmpty() && (name.contains("(") || name.contains("["))) {
      // Without an alias, a column is called as its expression is written.
      parse("SELECT " + name).ifPresent(expressions::add);
    }
    List<FileColumn> origins = new ArrayList<>();
    for (JsonNode expression : expressions) {
      if (!Collections.disjoint(expression.findValuesAsText("class"), UNNAMED)) {
        return inFiles;
      }
      for (JsonNode reference : expression.findValues("column_names")) {
        List<FileColumn> read = named(reference.path(reference.size() - 1).asText());
        if (read.isEmpty()) {
          return inFiles;
        }
        origins.addAll(read);
      }
    }
    return expressions.isEmpty() ? inFiles : origins;
  }

  private static void collectAliased(JsonNode node, String name, List<JsonNode> found) {
    if (node.has("class") && node.path("alias").asText().equalsIgnoreCase(name)) {
      found.add(node);
    } else {
      node.forEach(child -> collectAliased(child, name, found));
    }
  }

  /** The columns and fields of this name, and the fields inside them. */
  private List<FileColumn> named(String name) {
    String part = "." + Names.fold(name) + ".";
    return inFiles.stream()
        .filter(file -> ("." + Names.fold(file.name()) + ".").contains(part))
        .toList();
  }

  private Optional<JsonNode> parse(String sql) {
    return new DuckParser(session).parse(sql).map(SyntaxTree::root);
  }
}
