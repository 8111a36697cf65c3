package io.tealrun.internal.write;

import static io.tealrun.internal.sql.Quote.identifier;

import io.tealrun.CancelledException;
import io.tealrun.QueryException;
import io.tealrun.StorageException;
import io.tealrun.TableNotFoundException;
import io.tealrun.TealrunException;
import io.tealrun.WriteResult;
import io.tealrun.internal.catalog.LakehouseSession;
import io.tealrun.internal.catalog.ReadSet;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.result.ImmutableWriteResult;
import io.tealrun.internal.sql.Alteration;
import io.tealrun.internal.sql.Alteration.SetNullable;
import io.tealrun.internal.sql.ParsedStatement;
import java.util.List;
import java.util.Optional;

/** An ALTER TABLE or COMMENT ON, as one commit that changes metadata alone. */
public record AlterOperation(TableName name, ParsedStatement statement, Alteration alteration)
    implements TableOperation<WriteResult> {
  /** The table afterwards, worked out without reading a row; empty if IF EXISTS finds none. */
  public Optional<TableDefinition> plan(LakehouseSession session) {
    return change(session).map(DefinitionChange::definition);
  }

  @Override
  public Prepared<WriteResult> prepare(Transaction transaction) {
    Optional<DefinitionChange> change = change(transaction.session());
    if (change.isEmpty()) {
      return new Unchanged<>(
          ImmutableWriteResult.skipped(
              name.toString(), ReadSet.ABSENT, List.of(), "the table does not exist"));
    }
    Prepared<WriteResult> prepared = change.get().prepare(transaction);
    if (prepared instanceof Ready && alteration instanceof SetNullable set && !set.nullable()) {
      checkNoNulls(transaction, set.column().get(0));
    }
    return prepared;
  }

  private Optional<DefinitionChange> change(LakehouseSession session) {
    Optional<TableDefinition> current = session.snapshots().definition(name);
    if (current.isEmpty() && !Alteration.allowsMissingTable(statement)) {
      throw new TableNotFoundException(
          statement.statement().place() + ": Table " + name + " does not exist.");
    }
    return current.map(
        before -> {
          try {
            return new AlteredDefinition(name, session, before).after(alteration);
          } catch (StorageException | CancelledException e) {
            throw e;
          } catch (TealrunException e) {
            throw new QueryException(refusal() + e.getMessage(), e);
          }
        });
  }

  /** The transaction depends on this scan, so a rival's NULL has it start again. */
  private void checkNoNulls(Transaction transaction, String column) {
    RowWriter writer = transaction.writer(transaction.base().orElseThrow().definition());
    String rows = transaction.session().view(writer.scan(transaction.readFiles()));
    writer.refuse(
        writer.sql("FROM %s WHERE %s IS NULL".formatted(rows, identifier(column))),
        refusal() + "Column " + column + " is NULL in ");
  }

  private String refusal() {
    return statement.statement().place() + ": Cannot alter " + name + ". ";
  }
}
