package io.tealrun.internal.catalog;

import io.tealrun.internal.catalog.CatalogEntry.DerivedType;
import io.tealrun.internal.catalog.CatalogEntry.TemporaryTable;
import io.tealrun.internal.sql.Names;
import io.tealrun.internal.sql.ParsedStatement.CreateObject;
import io.tealrun.internal.sql.Statement;
import java.util.List;
import java.util.Map;

/**
 * Finds the entries that SQL may use under names which only DuckDB resolves. It errs towards more.
 */
public record PossibleUses(Catalog catalog) {
  /** The derived types that a statement may use. A type can stand almost anywhere, strings too. */
  public List<DerivedType> typesUsedBy(Statement statement) {
    Map<String, DerivedType> types = catalog.all(DerivedType.class);
    if (statement.parsed() instanceof CreateObject create) {
      create.definedName().map(Names::fold).ifPresent(types::remove);
    }
    if (!types.isEmpty()) {
      types.keySet().retainAll(statement.words());
    }
    return List.copyOf(types.values());
  }

  /** The connection's tables in other schemas and databases that a dotted name may mean. */
  List<TemporaryTable> tablesElsewhere(List<String> name) {
    if (name.size() < 2) {
      return List.of();
    }
    String ending = "." + Names.fold(name.get(name.size() - 1));
    return catalog.all(TemporaryTable.class).values().stream()
        .filter(table -> table.layer() != Catalog.Layer.TASK && table.name().endsWith(ending))
        .toList();
  }
}
