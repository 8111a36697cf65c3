package io.tealrun.internal.catalog;

import io.tealrun.internal.duckdb.Database;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.files.RelativePaths;
import io.tealrun.internal.scan.Footers;
import io.tealrun.internal.scan.ScanProbe;
import java.nio.file.Path;
import java.util.Optional;
import java.util.OptionalInt;

/** Opens the sessions of one connection, and holds what they share. Threads may share it. */
public record Sessions(
    Database database,
    Lakehouse lakehouse,
    Catalog catalog,
    ScanProbe probe,
    Footers footers,
    OptionalInt compactAfter) {
  public static Sessions start(
      Database.Settings settings, Lakehouse lakehouse, OptionalInt compactAfter) {
    return start(settings, lakehouse, new Catalog(lakehouse), compactAfter);
  }

  /** The same sessions, for a run whose writes go to a draft. */
  public Sessions writingTo(Draft draft) {
    return new Sessions(
        database, lakehouse.writingTo(draft), catalog, probe, footers, compactAfter);
  }

  /** The same sessions, with the objects that they have now, for another default schema. */
  public Sessions inSchema(String schema) {
    Lakehouse other = lakehouse.inSchema(schema);
    return new Sessions(database, other, catalog.copyFor(other), probe, footers, compactAfter);
  }

  /** Sessions whose tables have no rows, in a new database, which the caller closes. */
  public Sessions forPlan() {
    Sessions plan = start(database.settings(), lakehouse, catalog.forPlan(), compactAfter);
    plan.database.functions().copyFrom(database.functions());
    return plan;
  }

  private static Sessions start(
      Database.Settings settings, Lakehouse lakehouse, Catalog catalog, OptionalInt compactAfter) {
    var database = new Database(settings);
    try (Session session = database.session()) {
      session.execute(RelativePaths.CREATE_MACRO);
    } catch (RuntimeException e) {
      database.close();
      throw e;
    }
    return new Sessions(
        database,
        lakehouse,
        catalog,
        new ScanProbe(database.scratch()),
        new Footers(),
        compactAfter);
  }

  /** Opens a session, which the caller closes. Relative paths start at {@code baseFolder}. */
  public LakehouseSession open(Optional<Path> baseFolder) {
    Session session = database.session(catalog.settings());
    try {
      return new LakehouseSession(this, session, baseFolder);
    } catch (RuntimeException e) {
      session.close();
      throw e;
    }
  }
}
