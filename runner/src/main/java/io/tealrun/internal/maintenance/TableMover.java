package io.tealrun.internal.maintenance;

import io.tealrun.TableNotFoundException;
import io.tealrun.internal.catalog.DroppedTables;
import io.tealrun.internal.catalog.Lakehouse;
import io.tealrun.internal.catalog.ReadSet;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.delta.FolderMove;
import io.tealrun.internal.delta.Operation;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.write.Author;
import io.tealrun.internal.write.TableMove;
import java.util.Map;
import java.util.Optional;

/** Drops and renames a lakehouse's tables, and brings dropped ones back. It deletes no table. */
public record TableMover(Lakehouse lakehouse, Author author) {
  /** False if there is no such table. */
  public boolean drop(TableName name) {
    Optional<TableSnapshot> table = lakehouse.table(name).latest();
    return table.isPresent() && drop(name, table.get()).isPresent();
  }

  /** Gives the table's new place; empty if it was no longer there. */
  public Optional<DeltaTable> drop(TableName name, TableSnapshot table) {
    DeltaTable place = lakehouse.dropped(name).placeFor(name, lakehouse.tableToWrite(name));
    var move = new FolderMove(table, place, "drop");
    move.check();
    announce(Optional.of(name), Optional.empty(), table);
    return move.out() ? Optional.of(place) : Optional.empty();
  }

  /** False if there is no such table. */
  public boolean rename(TableName name, TableName newName) {
    Optional<TableSnapshot> table = lakehouse.table(name).latest();
    return table.isPresent() && rename(name, table.get(), newName, newName.table());
  }

  /** {@code spelling} is what its folder is to be called. */
  public boolean rename(TableName name, TableSnapshot table, TableName newName, String spelling) {
    lakehouse.tableToWrite(name);
    var move = new FolderMove(table, folder(newName, spelling), "rename");
    move.checkReadableElsewhere();
    checkFree(table, newName, move, "rename");
    announce(Optional.of(name), Optional.of(newName), table);
    Map<String, String> names = Map.of("oldName", name.toString(), "newName", newName.toString());
    return move.in(Operation.RENAME_TABLE, author.noting(names).notes());
  }

  /** Brings back the table that was last dropped under that name. */
  public void undrop(TableName name) {
    lakehouse.tableToWrite(name);
    DroppedTables.Dropped dropped =
        lakehouse.dropped(name).latest(name).orElseThrow(() -> noneDropped(name));
    TableSnapshot table = dropped.table().latest().orElseThrow(() -> noneDropped(name));
    undrop(table, name, dropped.spelling());
  }

  /** Gives a dropped table a name, whose folder is to have that spelling. */
  public void undrop(TableSnapshot table, TableName name, String spelling) {
    var move = new FolderMove(table, folder(name, spelling), "undrop");
    move.check();
    checkFree(table, name, move, "undrop");
    announce(Optional.empty(), Optional.of(name), table);
    if (!move.in(Operation.UNDROP_TABLE, author.notes())) {
      throw noneDropped(name);
    }
  }

  public static TableNotFoundException noneDropped(TableName name) {
    return new TableNotFoundException(
        "There is no dropped table " + name + ". SHOW TABLES DROPPED lists those that there are.");
  }

  private DeltaTable folder(TableName name, String spelling) {
    DeltaTable found = lakehouse.tableToWrite(name);
    return found.location().name().equals(spelling)
        ? found
        : new DeltaTable(found.name(), found.location().resolve("../" + spelling));
  }

  /** A folder that spells the name in another case takes it too. */
  private void checkFree(TableSnapshot table, TableName name, FolderMove move, String verb) {
    new FolderMove(table, lakehouse.table(name), verb).checkDestination();
    move.checkDestination();
  }

  private void announce(Optional<TableName> from, Optional<TableName> to, TableSnapshot table) {
    author.supervisor().beforeMove(new TableMove(from, to, table.id()), table);
    author.reads().ifPresent(ReadSet::noteCommit);
  }
}
