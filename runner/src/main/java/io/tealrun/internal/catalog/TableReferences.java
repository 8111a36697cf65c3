package io.tealrun.internal.catalog;

import io.tealrun.TealrunException;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.delta.TimeTravel;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.scan.TableViews;
import io.tealrun.internal.sql.Edits;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.sql.TableReference;
import io.tealrun.internal.sql.TableReference.Moment;
import io.tealrun.internal.storage.Location;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;

/** Replaces time travel, three-part names and {@code delta_scan} with the names of views. */
final class TableReferences {
  private final Session session;
  private final Lakehouse lakehouse;
  private final Snapshots snapshots;
  private final TableViews views;
  private final Optional<Path> baseFolder;

  TableReferences(
      Session session,
      Lakehouse lakehouse,
      Snapshots snapshots,
      TableViews views,
      Optional<Path> baseFolder) {
    this.session = session;
    this.lakehouse = lakehouse;
    this.snapshots = snapshots;
    this.views = views;
    this.baseFolder = baseFolder;
  }

  Statement bind(Statement statement) {
    var edits = new Edits(statement);
    for (TableReference reference : TableReference.find(statement)) {
      try {
        snapshot(reference)
            .ifPresent(
                snapshot -> {
                  reference
                      .moment()
                      .ifPresent(moment -> edits.replace(moment.start(), moment.end(), ""));
                  // The view keeps the table's name, so that the query can still qualify columns by
                  // it.
                  String name =
                      reference.name().isEmpty()
                          ? "delta_scan"
                          : reference.name().get(reference.name().size() - 1);
                  edits.replace(
                      reference.start(),
                      reference.end(),
                      views.addApart(name, snapshot, snapshots.files(snapshot)));
                });
      } catch (TealrunException e) {
        throw new TealrunException(statement.place(reference.start()) + ": " + e.getMessage(), e);
      }
    }
    return edits.apply();
  }

  private Optional<TableSnapshot> snapshot(TableReference reference) {
    Optional<DeltaTable> table =
        reference
            .path()
            .map(this::tableAt)
            .or(() -> lakehouse.name(reference.name()).map(lakehouse::table));
    Optional<TableSnapshot> latest = table.flatMap(snapshots::read);
    if (latest.isEmpty() && reference.path().isPresent()) {
      throw new TealrunException(
          "There is no Delta table at " + table.orElseThrow().location().url() + ".");
    } else if (latest.isEmpty() && reference.moment().isPresent()) {
      throw new TealrunException(
          "AT needs a lakehouse table, and " + String.join(".", reference.name()) + " is not one.");
    }
    return latest.map(
        snapshot -> reference.moment().map(moment -> travel(snapshot, moment)).orElse(snapshot));
  }

  private DeltaTable tableAt(String expression) {
    Location folder =
        lakehouse.locate(
            constant("(" + expression + ")::VARCHAR", "The path of delta_scan"), baseFolder);
    return new DeltaTable(folder.name(), folder);
  }

  private TableSnapshot travel(TableSnapshot latest, Moment moment) {
    String value = "(" + moment.expression() + ")";
    return switch (moment.unit()) {
      case VERSION ->
          TimeTravel.toVersion(
              latest,
              Long.parseLong(
                  constant(
                      "CASE WHEN " + value + "::DOUBLE % 1 = 0 THEN " + value + "::BIGINT END",
                      "VERSION")));
      case TIMESTAMP ->
          TimeTravel.toTime(
              latest,
              Instant.ofEpochMilli(
                  Long.parseLong(constant("epoch_ms(" + value + "::TIMESTAMPTZ)", "TIMESTAMP"))));
    };
  }

  private String constant(String expression, String what) {
    return Optional.ofNullable(session.strings("SELECT " + expression).get(0))
        .orElseThrow(() -> new TealrunException(what + " is NULL, or is not a whole value."));
  }
}
