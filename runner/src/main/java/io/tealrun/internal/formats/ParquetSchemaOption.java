package io.tealrun.internal.formats;

import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.Column;
import io.tealrun.internal.sql.Quote;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Refuses a value that a type in read_parquet's option {@code schema} would round or cut. */
final class ParquetSchemaOption {
  private ParquetSchemaOption() {}

  static void check(FileRead read, JsonNode schema) throws IOException {
    var reader = new ParquetReader(read);
    List<ParquetGroup> groups = ParquetGroup.of(read, reader);
    for (Map.Entry<String, JsonNode> stated : schema.properties()) {
      String spelled = stated.getValue().path("type").asText("VARCHAR");
      String type = read.session().describe("SELECT NULL::" + spelled).get(0).type();
      for (ParquetGroup group : groups) {
        for (Column column : group.columns()) {
          if (column.name().equalsIgnoreCase(stated.getKey())) {
            check(reader, group, column, type);
          }
        }
      }
    }
  }

  private static void check(ParquetReader reader, ParquetGroup group, Column column, String type) {
    // Stating DOUBLE is how a user asks for rounding.
    boolean exact =
        (ColumnTypes.isNumeric(type) && !type.matches("FLOAT|DOUBLE")) || ColumnTypes.isDated(type);
    if (!exact || type.equals(column.type())) {
      return;
    }
    String comparedAs =
        !column.type().equals(ColumnTypes.TEXT)
            ? column.type()
            : ColumnTypes.isDated(type) ? "TIMESTAMPTZ" : "DOUBLE";
    Optional<InputFile> file =
        reader.fileWhere(
            group.files(),
            "try_cast(try_cast(%1$s AS %2$s) AS %3$s) IS DISTINCT FROM try_cast(%1$s AS %3$s)"
                .formatted(Quote.identifier(column.name()), type, comparedAs));
    if (file.isPresent()) {
      throw file.get()
          .error(
              "Column %s is %s, and has a value that %s cannot hold as it is. Give it another type in the option schema, and cast it in the query."
                  .formatted(column.name(), column.type(), type));
    }
  }
}
