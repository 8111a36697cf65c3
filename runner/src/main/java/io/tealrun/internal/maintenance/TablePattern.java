package io.tealrun.internal.maintenance;

import io.tealrun.TealrunException;
import io.tealrun.internal.catalog.Lakehouse;
import io.tealrun.internal.catalog.TableListing;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.storage.Location;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * The tables that upkeep is asked for: one by its name, a schema's as {@code schema.*}, or all as
 * {@code *}.
 */
public record TablePattern(Optional<String> schema, Optional<TableName> table) {
  public static TablePattern parse(String text, String defaultSchema) {
    if (text.equals("*")) {
      return new TablePattern(Optional.empty(), Optional.empty());
    } else if (text.matches("[^.*]+\\.\\*")) {
      return new TablePattern(
          Optional.of(new TableName(text.substring(0, text.length() - 2), "any").schema()),
          Optional.empty());
    } else if (text.contains("*")) {
      throw new TealrunException(
          "'" + text + "' names no tables. Write a table's name, schema.* or *.");
    }
    return new TablePattern(Optional.empty(), Optional.of(TableName.parse(text, defaultSchema)));
  }

  /** Throws unless its table, schema or lakehouse is there. */
  public void requireIn(Lakehouse lakehouse) {
    var listing = new TableListing(lakehouse);
    if (table.isEmpty()) {
      listing.requireSchema(schema.orElse("dbo"));
    } else if (!lakehouse.table(table.get()).exists()) {
      throw listing.noSuchTable(table.get());
    }
  }

  /** The folders that a wildcard stands for now, each as its schema and name. None is opened. */
  public List<List<String>> folders(Lakehouse lakehouse) {
    return schema.map(List::of).orElseGet(lakehouse::schemas).stream()
        .sorted()
        .flatMap(each -> lakehouse.tables(each).stream().sorted().map(name -> List.of(each, name)))
        .toList();
  }

  /**
   * Whether a table, its log or its schema is a link or a shortcut, and so someone else's to keep.
   */
  public static boolean isLinked(DeltaTable table) {
    Location folder = table.location();
    return table.reading(
        () ->
            isLinked(folder)
                || isLinked(folder.resolve(TableFolder.LOG))
                || isLinked(folder.parent()));
  }

  /** In a store that moves folders, only a link or a shortcut cannot be moved. */
  private static boolean isLinked(Location folder) throws IOException {
    return folder.whyUnmovable().filter(why -> !why.equals(Location.NO_ATOMIC_MOVE)).isPresent();
  }

  /** As users write it. */
  public String text() {
    return table
        .map(name -> String.join(".", name.parts()))
        .orElseGet(() -> schema.map(name -> name + ".").orElse("") + "*");
  }
}
