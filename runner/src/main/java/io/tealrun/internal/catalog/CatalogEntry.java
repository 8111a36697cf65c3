package io.tealrun.internal.catalog;

import io.tealrun.internal.sql.ParsedStatement.Create;
import java.util.Set;

/** What a name can stand for. Names are in lower case. */
public sealed interface CatalogEntry {
  /** The layer that holds it. Lakehouse tables lie beneath the connection's. */
  Catalog.Layer layer();

  /** The Delta table of that name, which need not exist. */
  record LakehouseTable(TableName name) implements CatalogEntry {
    @Override
    public Catalog.Layer layer() {
      return Catalog.Layer.CONNECTION;
    }
  }

  /** An object kept as SQL, which reads whatever its names mean where it is used. */
  sealed interface Definition extends CatalogEntry {
    Create definition();
  }

  /** An object that holds values, and so remembers where they came from. */
  sealed interface Materialized extends CatalogEntry {
    String name();

    /** The lakehouse tables that it will be made from, in a layer that is only being planned. */
    Set<TableName> sources();

    /** The table versions that it was made from, in a layer that runs. */
    ReadSet reads();
  }

  record View(Catalog.Layer layer, Create definition) implements Definition {}

  record Macro(Catalog.Layer layer, Create definition) implements Definition {}

  /** It may share its name with a scalar macro. */
  record TableMacro(Catalog.Layer layer, Create definition) implements Definition {}

  record TemporaryTable(Catalog.Layer layer, String name, Set<TableName> sources, ReadSet reads)
      implements Materialized {}

  record Variable(Catalog.Layer layer, String name, Set<TableName> sources, ReadSet reads)
      implements Materialized {}

  /** An ENUM whose values a query gave, or a type that is built on one. */
  record DerivedType(Catalog.Layer layer, String name, Set<TableName> sources, ReadSet reads)
      implements Materialized {}

  /** A database that ATTACH opened. */
  record AttachedDatabase(Catalog.Layer layer, String name, boolean inMemory)
      implements CatalogEntry {}
}
