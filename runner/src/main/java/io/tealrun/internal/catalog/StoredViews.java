package io.tealrun.internal.catalog;

import io.tealrun.QueryException;
import io.tealrun.StorageException;
import io.tealrun.internal.storage.FilesFolder;
import io.tealrun.internal.storage.Location;
import io.tealrun.internal.util.Failures;
import io.tealrun.internal.util.Parallel;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.stream.Stream;

/**
 * The stored views of a connection's lakehouses. Each is a {@link ViewLog} in {@code
 * Files/.tealrun/views/schema/name}, since Fabric takes any folder under {@code Tables} for a
 * table.
 */
public record StoredViews(Lakehouse lakehouse) {
  /** The log of the view of that name, whether or not it exists; empty if it could not. */
  public Optional<ViewLog> log(TableName name) {
    return lakehouse
        .name(name.parts())
        .flatMap(this::folderOfViews)
        .map(views -> new ViewLog(name, views.resolve(name.schema() + "/" + name.table())));
  }

  public Optional<StoredView> current(TableName name) {
    return log(name).flatMap(ViewLog::current);
  }

  /** The schemas that have or had views, in the lakehouse of a name. */
  public List<String> schemasBeside(TableName name) {
    return lakehouse
        .name(name.parts())
        .flatMap(this::folderOfViews)
        .map(StoredViews::folders)
        .orElse(List.of());
  }

  /** The names that are or were views, in the schema of a name. None is read. */
  public List<String> namesBeside(TableName name) {
    return lakehouse
        .name(name.parts())
        .flatMap(this::folderOfViews)
        .map(views -> folders(views.resolve(name.schema())))
        .orElse(List.of());
  }

  /** The schemas that have or had views, in the connection's own lakehouse. */
  List<String> schemas() {
    return schemasBeside(new TableName(lakehouse.schema(), "any"));
  }

  /** The views of {@code schema} or {@code lakehouse.schema}, in order. */
  List<String> in(List<String> schema) {
    TableName any = lakehouse.name(Lakehouse.anyTableIn(schema)).orElse(null);
    if (any == null) {
      return List.of();
    }
    Set<String> views = new ConcurrentSkipListSet<>();
    try {
      Parallel.forEach(
          namesBeside(any),
          name -> {
            if (mayExist(new TableName(any.lakehouse(), any.schema(), name))) {
              views.add(name);
            }
          });
    } catch (IOException e) {
      throw Failures.ofIo("Cannot list the views of " + String.join(".", schema) + ": " + e, e);
    }
    return List.copyOf(views);
  }

  /** A schema's tables and views. A table hides a view of its name. */
  List<String> withTables(List<String> schema) {
    List<String> tables = lakehouse.tables(schema);
    return Stream.concat(tables.stream(), without(in(schema), tables).stream()).toList();
  }

  /** The schemas that have tables or views. */
  List<String> allSchemas() {
    List<String> ofTables = lakehouse.schemas();
    return Stream.concat(ofTables.stream(), without(schemas(), ofTables).stream()).toList();
  }

  static List<String> without(List<String> lowerCase, List<String> others) {
    List<String> left = new ArrayList<>(lowerCase);
    others.forEach(name -> left.remove(name.toLowerCase(Locale.ROOT)));
    return left;
  }

  private boolean mayExist(TableName name) {
    try {
      return current(name).isPresent();
    } catch (StorageException reportedWhenItIsUsed) {
      return true;
    }
  }

  /** How a view records a table or view that it reads. */
  StoredView.Source source(TableName view, List<String> spelling, TableName table) {
    String url = urlOf(table.lakehouse());
    return new StoredView.Source(
        spelling,
        url.equals(urlOf(view.lakehouse())) ? Optional.empty() : Optional.of(url),
        table.schema(),
        table.table());
  }

  /** What this connection calls a source of a view. */
  public TableName nameOf(TableName view, StoredView.Source source) {
    if (source.lakehouse().isEmpty()) {
      return new TableName(view.lakehouse(), source.schema(), source.table());
    }
    String url = source.lakehouse().get();
    List<Optional<String>> known = new ArrayList<>();
    if (lakehouse.exists()) {
      known.add(Optional.empty());
    }
    lakehouse.attachments().keySet().stream().sorted().map(Optional::of).forEach(known::add);
    for (Optional<String> candidate : known) {
      if (urlOf(candidate).equals(url)) {
        return new TableName(candidate, source.schema(), source.table());
      }
    }
    throw new QueryException(
        "View %s reads %s.%s in the lakehouse at %s. Attach that lakehouse, under any name."
            .formatted(view, source.schema(), source.table(), url));
  }

  /** The error for treating a view as a table. */
  public static QueryException notATable(TableName view) {
    return new QueryException(
        "%s is a view, which has no rows or history of its own. Use the tables that it reads, replace it with CREATE OR REPLACE VIEW %s, or free its name with DROP VIEW %s."
            .formatted(view, view, view));
  }

  private String urlOf(Optional<String> attachedAs) {
    return lakehouse
        .folderOf(new TableName(attachedAs, "any", "any"))
        .files()
        .url()
        .replaceFirst("/Files/?$", "");
  }

  private Optional<Location> folderOfViews(TableName name) {
    LakehouseFolder folder = lakehouse.folderOf(name);
    Location views = folder.files().resolve(FilesFolder.OWN_FOLDER + "/views");
    return !folder.address().isLakehouse()
        ? Optional.empty()
        : Optional.of(lakehouse.draft().<Location>map(draft -> draft.over(views)).orElse(views));
  }

  private static List<String> folders(Location parent) {
    try {
      return parent.list().stream()
          .filter(Location.Entry::isFolder)
          .map(entry -> entry.location().name())
          .filter(TableName::isFit)
          .toList();
    } catch (IOException e) {
      throw Failures.ofIo("Cannot list the views in " + parent.url() + ": " + e, e);
    }
  }
}
