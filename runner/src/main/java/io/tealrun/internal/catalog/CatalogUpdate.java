package io.tealrun.internal.catalog;

import io.tealrun.internal.catalog.Catalog.Layer;
import io.tealrun.internal.catalog.CatalogEntry.AttachedDatabase;
import io.tealrun.internal.catalog.CatalogEntry.DerivedType;
import io.tealrun.internal.catalog.CatalogEntry.Macro;
import io.tealrun.internal.catalog.CatalogEntry.TableMacro;
import io.tealrun.internal.catalog.CatalogEntry.TemporaryTable;
import io.tealrun.internal.catalog.CatalogEntry.Variable;
import io.tealrun.internal.catalog.CatalogEntry.View;
import io.tealrun.internal.sql.Names;
import io.tealrun.internal.sql.ParsedStatement;
import io.tealrun.internal.sql.ParsedStatement.Alter;
import io.tealrun.internal.sql.ParsedStatement.Attach;
import io.tealrun.internal.sql.ParsedStatement.Change;
import io.tealrun.internal.sql.ParsedStatement.Create;
import io.tealrun.internal.sql.ParsedStatement.CreateMacro;
import io.tealrun.internal.sql.ParsedStatement.CreateObject;
import io.tealrun.internal.sql.ParsedStatement.CreateTable;
import io.tealrun.internal.sql.ParsedStatement.CreateView;
import io.tealrun.internal.sql.ParsedStatement.Delete;
import io.tealrun.internal.sql.ParsedStatement.Detach;
import io.tealrun.internal.sql.ParsedStatement.Drop;
import io.tealrun.internal.sql.ParsedStatement.DropObject;
import io.tealrun.internal.sql.ParsedStatement.ObjectType;
import io.tealrun.internal.sql.ParsedStatement.ResetVariable;
import io.tealrun.internal.sql.ParsedStatement.SetVariable;
import io.tealrun.internal.sql.ParsedStatement.Setting;
import io.tealrun.internal.sql.ParsedStatement.Truncate;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Works out what a statement makes, changes or drops in one layer of a {@link Catalog}. */
record CatalogUpdate(Catalog catalog, Layer layer) {
  void apply(ParsedStatement written, Set<TableName> sources, ReadSet reads) {
    ParsedStatement statement = written.executed();
    String name = Names.key(statement.target());
    if (statement instanceof CreateTable create) {
      create(create, temporaryTable(name, sources, reads));
    } else if (statement instanceof CreateView create) {
      create(create, new View(layer, create));
    } else if (statement instanceof CreateMacro create) {
      create(
          create, create.returnsTable() ? new TableMacro(layer, create) : new Macro(layer, create));
    } else if (statement instanceof Change change) {
      change(change, sources);
    } else if (statement instanceof Drop drop) {
      // DROP MACRO takes a table macro if there is no other.
      boolean other =
          drop.type() == ObjectType.MACRO && catalog.find(Macro.class, drop.targetName()).isEmpty();
      catalog.remove(other ? TableMacro.class : typeOf(drop.type()), drop.target());
    } else if (statement instanceof SetVariable
        || (statement instanceof ResetVariable && layer == Layer.TASK)) {
      catalog.put(name, new Variable(layer, name, sources, readSet("SET VARIABLE " + name, reads)));
    } else if (statement instanceof ResetVariable) {
      catalog.remove(Variable.class, statement.target());
    } else if (statement instanceof Attach attach) {
      catalog.put(
          attach.database(), new AttachedDatabase(layer, attach.database(), attach.inMemory()));
    } else if (statement instanceof Detach detach) {
      catalog.remove(AttachedDatabase.class, List.of(detach.database()));
    } else if (statement instanceof Setting && layer != Layer.TASK) {
      catalog.putSetting(statement.targetName(), statement.statement().text());
    } else if (statement instanceof CreateObject create) {
      createObject(create, sources, reads);
    } else if (statement instanceof DropObject drop && drop.type().equals("TYPE")) {
      catalog.remove(DerivedType.class, drop.name());
    }
  }

  private void createObject(CreateObject statement, Set<TableName> sources, ReadSet reads) {
    if (layer == Layer.SCRIPT) {
      catalog.putSetting(statement.statement().text(), statement.statement().text());
    }
    String name = Names.fold(statement.definedName().orElse(""));
    if (!statement.type().equals("TYPE")
        || (statement.ifNotExists() && catalog.find(DerivedType.class, name).isPresent())) {
      return;
    } else if (statement.query().isPresent()
        || !new PossibleUses(catalog).typesUsedBy(statement.statement()).isEmpty()) {
      catalog.put(name, new DerivedType(layer, name, sources, readSet("type " + name, reads)));
    } else {
      catalog.remove(DerivedType.class, statement.name());
    }
  }

  private void create(Create statement, CatalogEntry entry) {
    String name = Names.key(statement.target());
    // What a task makes goes to a schema of its own, where the connection's objects are not.
    boolean taken =
        catalog
            .find(entry.getClass(), name)
            .filter(old -> layer != Layer.TASK || old.layer() == layer)
            .isPresent();
    taken |= statement.makesRelation() && catalog.isShared(statement.target());
    if (!taken || !statement.ifNotExists()) {
      catalog.put(name, entry);
    }
  }

  private void change(Change statement, Set<TableName> sources) {
    Class<? extends CatalogEntry> type =
        statement instanceof Alter alter ? typeOf(alter.type()) : TemporaryTable.class;
    String name = catalog.storedName(type, statement.target());
    CatalogEntry entry = catalog.find(type, name).orElse(null);
    if (entry == null) {
      return;
    } else if (statement instanceof Alter alter && alter.newName().isPresent()) {
      catalog.remove(type, statement.target());
      String newName = alter.newName().get();
      catalog.put(
          newName,
          entry instanceof TemporaryTable table
              ? temporaryTable(newName, table.sources(), table.reads())
              : entry);
    } else if (entry instanceof TemporaryTable table && table.layer() == layer) {
      Set<TableName> all = new HashSet<>(table.sources());
      all.addAll(sources);
      boolean emptied =
          statement instanceof Truncate
              || (statement instanceof Delete delete && delete.removesEveryRow());
      catalog.put(
          name,
          emptied
              ? temporaryTable(name, all, new ReadSet("no rows"))
              : new TemporaryTable(layer, name, all, table.reads()));
    }
  }

  private TemporaryTable temporaryTable(String name, Set<TableName> sources, ReadSet reads) {
    return new TemporaryTable(layer, name, sources, readSet("temporary table " + name, reads));
  }

  private static ReadSet readSet(String holder, ReadSet reads) {
    var copy = new ReadSet(holder);
    copy.noteAll(reads);
    return copy;
  }

  private static Class<? extends CatalogEntry> typeOf(ObjectType type) {
    return switch (type) {
      case TABLE -> TemporaryTable.class;
      case VIEW -> View.class;
      case MACRO -> Macro.class;
      case TABLE_MACRO -> TableMacro.class;
    };
  }
}
