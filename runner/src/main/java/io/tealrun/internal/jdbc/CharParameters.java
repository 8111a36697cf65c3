package io.tealrun.internal.jdbc;

import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.QueryException;
import io.tealrun.internal.catalog.Lakehouse;
import io.tealrun.internal.delta.DeltaType.BoundedString;
import io.tealrun.internal.delta.DeltaType.Struct;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.duckdb.DuckParser;
import io.tealrun.internal.sql.Edits;
import io.tealrun.internal.sql.Names;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.sql.SyntaxTree;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Pads the texts of a batch that are compared with one of Spark's CHAR(n) columns. A statement's
 * literals are padded when it runs, but a batch has turned its parameters into columns.
 *
 * @param texts the {@linkplain Batch#column columns} of the parameters whose values are text
 */
record CharParameters(JdbcTarget target, Set<String> texts) {
  Statement padIn(Statement change) {
    var edits = new Edits(change);
    try (var parser = new DuckParser(target.sessions().get().database())) {
      change.syntaxTree(parser).ifPresent(tree -> pad(change, tree, edits));
    }
    return edits.apply();
  }

  private void pad(Statement change, SyntaxTree tree, Edits edits) {
    List<List<JsonNode>> comparisons =
        tree.comparisons().stream()
            .filter(operands -> operands.stream().anyMatch(this::isMadeOfTexts))
            .toList();
    Optional<Struct> schema = comparisons.isEmpty() ? Optional.empty() : schemaOf(change);
    for (List<JsonNode> operands : comparisons) {
      BoundedString type =
          operands.stream()
              .flatMap(
                  operand ->
                      schema
                          .flatMap(columns -> charType(columns, SyntaxTree.columnName(operand)))
                          .stream())
              .findFirst()
              .orElse(null);
      for (JsonNode operand : operands) {
        if (type != null && isMadeOfTexts(operand)) {
          if (!isText(operand)) {
            throw new QueryException(
                "A batch cannot pad a value that is computed from a parameter for a %s column. Compare the parameter itself, or put rtrim(…) around both sides."
                    .formatted(type.spelling()));
          }
          String trimmed = "rtrim(" + SyntaxTree.columnName(operand).get(0) + ", ' ')";
          edits.replace(
              tree.startOf(operand), tree.endOf(operand), " " + type.padSql(trimmed) + " ");
        }
      }
    }
  }

  /** Whether it would be a constant in a statement of its own. */
  private boolean isMadeOfTexts(JsonNode operand) {
    List<JsonNode> columns = operand.findParents("column_names");
    return !columns.isEmpty() && columns.stream().allMatch(this::isText);
  }

  private boolean isText(JsonNode operand) {
    return texts.contains(Names.key(SyntaxTree.columnName(operand)));
  }

  private Optional<Struct> schemaOf(Statement change) {
    Lakehouse lakehouse = target.lakehouse();
    return lakehouse
        .name(change.parsed().target())
        .flatMap(name -> lakehouse.table(name).latest())
        .map(table -> table.definition().schema());
  }

  /** The type of the column or field that a name means after any table's name, if it is CHAR(n). */
  private static Optional<BoundedString> charType(Struct schema, List<String> name) {
    Field found = Field.of("row", schema);
    for (String part : name) {
      if (found.type() instanceof Struct struct) {
        found = struct.field(part).orElse(found);
      }
    }
    return found.charType();
  }
}
