package io.tealrun.internal.write;

import static io.tealrun.internal.sql.Quote.identifier;

import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.internal.delta.ComputedColumn;
import io.tealrun.internal.delta.ComputedColumn.Identity;
import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.delta.TableSnapshot;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;

/** Moves the high-water marks of a table's identity columns beyond the values that rows have. */
final class IdentityMarks {
  private IdentityMarks() {}

  /** The writer's definition, with the marks that the rows of a FROM item reach. */
  static TableDefinition after(RowWriter writer, Supplier<String> rows) {
    TableDefinition after = writer.definition();
    for (Field column : writer.definition().schema().fields()) {
      if (ComputedColumn.of(column).orElse(null) instanceof Identity identity) {
        for (long value : furthest(writer, column, identity, rows.get())) {
          after = Identity.reaching(after, column.physicalName(), value);
        }
      }
    }
    return after;
  }

  /**
   * A version's definition, with the marks that its rows reach. Spark leaves the mark behind when
   * an insert supplies a value itself. Only files without statistics are opened.
   */
  static TableDefinition of(Transaction transaction, TableSnapshot base) {
    TableDefinition after = base.definition();
    for (Field column : base.definition().schema().fields()) {
      if (ComputedColumn.of(column).orElse(null) instanceof Identity identity
          && identity.allowsExplicitInsert()) {
        List<Long> values = new ArrayList<>();
        List<DataFile> unknown = new ArrayList<>();
        for (DataFile file : base.files()) {
          JsonNode bound =
              file.parsedStats()
                  .path(identity.step() > 0 ? "maxValues" : "minValues")
                  .path(column.physicalName());
          if (bound.isIntegralNumber()) {
            values.add(bound.asLong());
          } else {
            unknown.add(file);
          }
        }
        if (!unknown.isEmpty()) {
          RowWriter writer = transaction.writer(base.definition());
          values.addAll(furthest(writer, column, identity, writer.view(unknown)));
        }
        if (!values.isEmpty()) {
          long value = identity.step() > 0 ? Collections.max(values) : Collections.min(values);
          after = Identity.reaching(after, column.physicalName(), value);
        }
      }
    }
    return after;
  }

  /** The furthest value in the direction of the step, unless the rows have none. */
  private static List<Long> furthest(
      RowWriter writer, Field column, Identity identity, String rows) {
    String query =
        "SELECT %s(%s) AS id FROM %s HAVING count(%2$s) > 0"
            .formatted(identity.step() > 0 ? "max" : "min", identifier(column.name()), rows);
    return writer
        .session()
        .followUp(
            writer.sql(query), sql -> writer.session().duckdb().list(sql, row -> row.getLong(1)));
  }
}
