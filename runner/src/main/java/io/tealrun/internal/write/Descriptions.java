package io.tealrun.internal.write;

import io.tealrun.Mode;
import io.tealrun.TableNotFoundException;
import io.tealrun.TealrunException;
import io.tealrun.WriteOptions;
import io.tealrun.WriteResult;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.delta.FieldPath;
import io.tealrun.internal.delta.Operation;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.util.Secrets;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a write's {@code description} and {@code columns} say of its table. As an operation, it
 * commits them for a write that was skipped, such as one without new files.
 */
public record Descriptions(WriteOptions options) implements TableOperation<WriteResult> {
  /** Refuses properties that would put a secret where every reader of the table sees it. */
  public static void refuseSecrets(Map<String, String> properties) {
    properties.forEach((key, value) -> refuseSecret("Property " + key, value));
  }

  static void refuseSecret(String subject, String text) {
    if (Secrets.appearIn(text)) {
      throw new TealrunException(subject + " would store a secret in the table's log.");
    }
  }

  /** Refuses a secret in any option that the table stores. */
  void refuseSecrets(String subject) {
    options
        .properties()
        .forEach((key, value) -> refuseSecret(subject + ": Property " + key, value));
    options.description().ifPresent(text -> refuseSecret(subject + ": The description", text));
    options
        .columns()
        .forEach((name, text) -> refuseSecret(subject + ": The comment on " + name, text));
  }

  /** The definition with them, which must have every column that they name. */
  TableDefinition applyTo(TableDefinition definition) {
    for (String name : options.columns().keySet()) {
      if (find(definition, name).isEmpty()) {
        throw RowChecks.noSuchColumn(
            "columns", name, definition.schema().fields().stream().map(Field::name).toList());
      }
    }
    return applyWherePossible(definition);
  }

  /** Whether a table that a write has skipped lacks some of them. */
  public boolean areDue(DeltaTable table) {
    return options.mode() != Mode.IGNORE
        && (options.description().isPresent() || !options.columns().isEmpty())
        && table
            .recent()
            .map(TableSnapshot::definition)
            .filter(definition -> !applyWherePossible(definition).equals(definition))
            .isPresent();
  }

  @Override
  public Prepared<WriteResult> prepare(Transaction transaction) {
    TableSnapshot base =
        transaction
            .base()
            .orElseThrow(
                () ->
                    new TableNotFoundException(
                        "Table " + transaction.table().name() + " is gone."));
    TableDefinition after = applyWherePossible(base.definition());
    boolean ofColumns = !after.schema().equals(base.definition().schema());
    return new DefinitionChange(
            after, ofColumns ? Operation.CHANGE_COLUMN : Operation.SET_TBLPROPERTIES, Map.of())
        .prepare(transaction);
  }

  /** With merge_schema, a column may be yet to come. */
  private TableDefinition applyWherePossible(TableDefinition definition) {
    TableDefinition after =
        options.description().map(definition::withDescription).orElse(definition);
    for (Map.Entry<String, String> comment : options.columns().entrySet()) {
      FieldPath column = find(after, comment.getKey()).orElse(null);
      if (column != null && !column.field().comment().orElse("").equals(comment.getValue())) {
        after = after.withSchema(column.replacedBy(column.field().withComment(comment.getValue())));
      }
    }
    return after;
  }

  /** A column whose own name has a dot comes before a struct's field. */
  private static Optional<FieldPath> find(TableDefinition definition, String name) {
    return FieldPath.find(definition.schema(), List.of(name))
        .or(() -> FieldPath.find(definition.schema(), List.of(name.split("\\.", -1))));
  }
}
