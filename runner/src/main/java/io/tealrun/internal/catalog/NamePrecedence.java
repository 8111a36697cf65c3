package io.tealrun.internal.catalog;

import io.tealrun.internal.catalog.Catalog.Layer;
import io.tealrun.internal.catalog.CatalogEntry.LakehouseTable;
import io.tealrun.internal.catalog.CatalogEntry.TemporaryTable;
import io.tealrun.internal.catalog.CatalogEntry.View;
import io.tealrun.internal.sql.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Decides which comes first when a lakehouse table, a temporary table and a view share a name. */
record NamePrecedence(Catalog catalog, Layer layer, Lakehouse lakehouse) {
  List<CatalogEntry> candidates(List<String> name) {
    if (name.isEmpty()) {
      return List.of();
    }
    String last = Names.fold(name.get(name.size() - 1));
    boolean qualified = name.size() > 1;
    boolean local = Catalog.isLocal(name);
    List<CatalogEntry> found = new ArrayList<>();
    lakehouse.qualify(name).map(LakehouseTable::new).ifPresent(found::add);

    boolean tableFirst;
    List<? extends CatalogEntry> others;
    Optional<TemporaryTable> temporary = catalog.find(TemporaryTable.class, last);
    if (!taskRelations(Names.key(name)).isEmpty()) {
      others = taskRelations(Names.key(name));
      tableFirst = false;
    } else if (local && !taskRelations(last).isEmpty()) {
      others = taskRelations(last);
      tableFirst = Names.fold(name.get(0)).equals("main");
    } else if (local && temporary.isPresent()) {
      others = List.of(temporary.get());
      tableFirst = qualified;
    } else {
      Optional<View> view =
          (layer == Layer.TASK ? catalog.beneath() : catalog).find(View.class, last);
      others = view.stream().toList();
      tableFirst = view.isEmpty() || qualified || mayBeHidden(view.get(), name);
    }
    if (!tableFirst) {
      found.clear();
    }
    found.addAll(others);
    return found;
  }

  /**
   * A view is refused if its name is a table's, but it may stand in for one, or be older than it.
   */
  private boolean mayBeHidden(View view, List<String> name) {
    return view.layer() == Layer.CONNECTION
        || view.definition().ifNotExists()
        || lakehouse.qualify(name).filter(catalog::isWritten).isPresent();
  }

  private List<CatalogEntry> taskRelations(String name) {
    return Stream.<CatalogEntry>concat(
            catalog.find(TemporaryTable.class, name).stream(),
            catalog.find(View.class, name).stream())
        .filter(entry -> entry.layer() == Layer.TASK)
        .toList();
  }
}
